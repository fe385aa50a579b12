// The folder that a conversion writes to, whose old files will be loaded along with the new ones.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/load_spec.hpp"
#include "tokload/detail/mend/inputs.hpp"
#include "tokload/detail/mend/loaded_files.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Loads the first of `files` as a path to it would, if they were a folder.
inline Result<Tokenizer> load_first(const std::vector<MemoryFile>& files) {
  const Folder folder{Span<const MemoryFile>(files)};
  return build_tokenizer(load_file(folder, files[0].name, {}), Keep::WholeSpec);
}

class Destination {
 public:
  explicit Destination(std::filesystem::path path) : path_(std::move(path)), folder_(path_) {}

  /// Reads the files that loading a file of `format` would look at.
  void read(Format format) {
    if (format == Format::Compiled) return;
    std::vector<std::string> names = folder_.list("additional_chat_templates/");
    names.insert(names.end(), std::begin(kSidecarNames), std::end(kSidecarNames));
    if (format == Format::Gguf) names.emplace_back("tokenizer.json");
    for (const std::string& name : names) {
      if (!folder_.has(name)) continue;
      const Result<File> file = folder_.open(name);
      File& old = old_.emplace_back(file ? *file : File());
      old.name = name;
      if (!file) old.bytes = "\xFF";  // Loading treats a damaged file as it does an unreadable one.
    }
  }

  [[nodiscard]] std::filesystem::path path_of(std::string_view name) const {
    return path_ / path_from_utf8(name);
  }
  [[nodiscard]] bool has_sidecars() const { return !old_.empty(); }

  /// Empty if the file is absent or damaged.
  [[nodiscard]] JsonDocument json(std::string_view name) const {
    return read_object(folder_, name);
  }

  /// Loads the first of `written`, as it would load once they are all in the folder.
  [[nodiscard]] Result<Tokenizer> load_with(std::vector<MemoryFile> written) const {
    for (const File& file : old_) {
      const auto replaces = [&file](const MemoryFile& it) { return it.name == file.name; };
      if (std::none_of(written.begin(), written.end(), replaces))
        written.push_back({file.name, file.bytes});
    }
    return load_first(written);
  }

  /// The name of a tokenizer that reads the folder's sidecars, other than `own` and `inputs`.
  [[nodiscard]] std::optional<std::string> other_tokenizer(
      std::string_view own, const std::vector<std::string>& inputs) const {
    for (const std::string& name : folder_.list()) {
      if (name == own || starts_with(name, "._") || is_among(path_of(name), inputs)) continue;
      if (!is_tokenizer(likely_kind(folder_, name))) continue;
      const Result<File> file = folder_.open(name);
      if (file && classify(*file) < FileKind::Gguf) return name;
    }
    return std::nullopt;
  }

 private:
  std::filesystem::path path_;
  Folder folder_;
  std::vector<File> old_;
};

}  // namespace tokload::TOKLOAD_DETAIL
