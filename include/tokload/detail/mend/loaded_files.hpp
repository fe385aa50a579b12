// The ways from a loaded tokenizer back to its Spec and its files.
#pragma once

#include <filesystem>

#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/load/discover/sidecars.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Of a tokenizer from `load_whole`.
inline const Spec& spec_of(const Tokenizer& tokenizer) {
  return Access::pipeline(tokenizer).spec();
}

inline Result<File> open_file(const std::filesystem::path& path) {
  return Folder(path.parent_path()).open(path_to_utf8(path.filename()));
}

/// The folder of the file that defines a tokenizer.
inline Folder folder_of(const Info& info) {
  return Folder(path_from_utf8(info.files[0]).parent_path());
}

inline Result<Sidecars> sidecars_of(const Info& info) {
  if (info.format == Format::Gguf || info.format == Format::Compiled) return Sidecars{};
  return read_sidecars(folder_of(info));
}

}  // namespace tokload::TOKLOAD_DETAIL
