// A review opens its source's files one by one, and so needs the path that a load would end at.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tokload/detail/load/load_spec.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The file or folder that `source` stands for: itself, a cached model, or a subfolder of either.
inline Result<std::filesystem::path> path_to_review(const std::filesystem::path& source) {
  // A file that could not be read would pass for a damaged one, or its evidence would be missed.
  if (!kBuildsAll) {
    return fail(ErrorCode::Unsupported, {"check and repair compare files of every format, but this "
                                         "build's TOKLOAD_FORMATS is not all"});
  }
  TOKLOAD_ASSIGN(const Location found, locate_source(source));
  if (!found.aliases.empty()) {
    return in_file(
        path_to_utf8(source),
        fail(ErrorCode::Unsupported, {"is neither a GGUF nor a folder in Ollama's store"},
             {Remedy::OtherSource, "give the folder that it was made from"}));
  }
  // Where the cache lacks the files, loading says which download brings them, if any can.
  if (found.snapshot && !locating::is_present(found.path)) TOKLOAD_TRY(load_spec(source, {}));
  const Folder folder(found.path);
  if (!is_folder(found.path) || choose_file(folder)) return found.path;
  const Result<Spec> own = load_folder(folder, {});
  if (own || !says_no_tokenizer(own.error())) return found.path;
  const std::vector<std::string> names = subfolders_with_tokenizers(folder);
  // Even if they load alike, each may have faults of its own.
  if (names.size() > 1) return ask_for_subfolder(folder, "several tokenizers", names);
  if (names.size() == 1) return (found.path / path_from_utf8(names[0])).parent_path();
  if (found.snapshot) TOKLOAD_TRY(load_spec(source, {}));
  return found.path;
}

}  // namespace tokload::TOKLOAD_DETAIL
