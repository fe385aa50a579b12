// A folder of named files, on disk or in memory. Readers reach files through nothing else.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/load_options.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/mapped_file.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct File : FileBytes {
  std::string name;  ///< Within its folder.
  std::string path;  ///< As the user would write it.

  /// `error`, led by this file's path.
  [[nodiscard]] Error blame(const Error& error) const { return in_file(path, error); }
  /// The content of a text file.
  [[nodiscard]] std::string_view text() const {
    return bytes.substr(starts_with(bytes, utf8::kByteOrderMark) ? utf8::kByteOrderMark.size() : 0);
  }
  [[nodiscard]] TOKLOAD_COLD Status check_size() const {
    if (file_size == bytes.size()) return {};
    return fail(ErrorCode::LimitExceeded,
                {"has ", file_size, " bytes, and the limit is ", limits::kFileBytes});
  }
};

class Folder {
 public:
  explicit Folder(std::filesystem::path path) : path_(std::move(path)), on_disk_(true) {}
  explicit Folder(Span<const MemoryFile> files) : files_(files) {}

  /// `error`, led by this folder's path.
  [[nodiscard]] Error blame(const Error& error) const {
    return on_disk_ ? in_file(path_to_utf8(path_), error) : within("the files in memory", error);
  }

  /// A link counts even if its target is gone, so that opening it reports the fault.
  [[nodiscard]] TOKLOAD_COLD bool has(std::string_view name) const {
    if (!on_disk_) return in_memory(name) != nullptr;
    std::error_code ignored;
    return exists(std::filesystem::symlink_status(path_ / path_from_utf8(name), ignored));
  }

  [[nodiscard]] TOKLOAD_COLD Result<File> open(std::string_view name) const {
    File file;
    file.path = file.name = name;
    if (on_disk_) {
      const std::filesystem::path path = path_ / path_from_utf8(name);
      file.path = path_to_utf8(path);
      Result<FileBytes> mapped = map_file(path);
      if (!mapped) return file.blame(mapped.error());
      static_cast<FileBytes&>(file) = std::move(*mapped);
    } else {
      const MemoryFile* found = in_memory(name);
      if (found == nullptr) return file.blame(fail(ErrorCode::Io, {"is not among the files"}));
      static_cast<FileBytes&>(file) = FileBytes::borrow(found->bytes);
    }
    return file;
  }

  /// The sorted names, for `open`, of the files in the folder or in a subfolder such as "a/".
  [[nodiscard]] TOKLOAD_COLD std::vector<std::string> list(std::string_view subfolder = {}) const {
    std::vector<std::string> names;
    for (const MemoryFile& file : files_) {
      if (starts_with(file.name, subfolder)) names.emplace_back(file.name);
    }
    if (on_disk_) {
      std::error_code error, ignored;
      std::filesystem::directory_iterator at(path_ / path_from_utf8(subfolder) / ".", error), end;
      for (; !error && at != end; at.increment(error)) {
        if (at->is_directory(ignored)) continue;
        names.push_back(concat({subfolder, path_to_utf8(at->path().filename())}));
      }
    }
    std::sort(names.begin(), names.end());
    return names;
  }

 private:
  [[nodiscard]] const MemoryFile* in_memory(std::string_view name) const {
    for (const MemoryFile& file : files_) {
      if (file.name == name) return &file;
    }
    return nullptr;
  }

  std::filesystem::path path_;
  Span<const MemoryFile> files_;
  bool on_disk_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
