// A folder of named files, on disk or in memory. Readers reach files through nothing else.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/load_options.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/load/discover/explain.hpp"
#include "tokload/detail/load/discover/needed_bytes.hpp"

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
  /// Fails unless `bytes` is all of the file.
  [[nodiscard]] Status check_size() const {
    if (file_size == bytes.size()) return {};
    if (file_size <= limits::kFileBytes) return explain(sniff(bytes), bytes);
    return fail(ErrorCode::LimitExceeded, {"is past the limit of ", limits::kFileBytes, " bytes"});
  }
};

class Folder {
 public:
  using Pipes = InputFile::Pipes;

  explicit Folder(std::filesystem::path path, bool maps_files = false)
      : path_(std::move(path)), on_disk_(true), maps_files_(maps_files) {}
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

  /// Holds all of the file, or of weights the header; see `read_needed_bytes`.
  [[nodiscard]] Result<File> open(std::string_view name, Pipes pipes = Pipes::Refuse) const {
    return get(name, pipes, false);
  }
  /// Holds no more than kSniffedBytes, even in memory, so that a folder is the same in either
  /// place.
  [[nodiscard]] Result<File> peek(std::string_view name) const {
    return get(name, Pipes::Refuse, true);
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
  [[nodiscard]] TOKLOAD_COLD Result<File> get(std::string_view name, Pipes pipes,
                                              bool peeks) const {
    File file;
    file.name = name;
    file.path = on_disk_ ? path_to_utf8(path_ / path_from_utf8(name)) : file.name;
    Result<FileBytes> content = on_disk_ ? read(name, pipes, peeks) : borrow(name, peeks);
    if (!content) return file.blame(content.error());
    static_cast<FileBytes&>(file) = std::move(*content);
    return file;
  }

  [[nodiscard]] Result<FileBytes> read(std::string_view name, Pipes pipes, bool peeks) const {
    InputFile input;
    TOKLOAD_TRY(input.open(path_ / path_from_utf8(name), pipes));
    if (peeks) {
      input.read_to(kSniffedBytes);
    } else if (!maps_files_) {
      read_needed_bytes(input, name);
    } else if (input.size()) {
      TOKLOAD_ASSIGN(FileBytes mapped, input.map());
      if (starts_with(mapped.bytes, kCompiledMagic)) map_all_pages(mapped);
      return mapped;
    } else {
      return refuse_option("map_files", "a pipe cannot be mapped");
    }
    return std::move(input).finish();
  }

  [[nodiscard]] Result<FileBytes> borrow(std::string_view name, bool peeks) const {
    const MemoryFile* found = in_memory(name);
    if (found == nullptr) return fail(ErrorCode::Io, {"is not among the files"});
    FileBytes content = FileBytes::borrow(found->bytes);
    if (peeks) content.bytes = content.bytes.substr(0, kSniffedBytes);
    return content;
  }

  [[nodiscard]] const MemoryFile* in_memory(std::string_view name) const {
    for (const MemoryFile& file : files_) {
      if (file.name == name) return &file;
    }
    return nullptr;
  }

  std::filesystem::path path_;
  Span<const MemoryFile> files_;
  bool on_disk_ = false, maps_files_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
