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
  [[nodiscard]] TOKLOAD_COLD Error blame(const Error& error) const { return in_file(path, error); }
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

inline bool is_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

class Folder {
 public:
  using Pipes = InputFile::Pipes;
  /// A file that is kept on disk under another name than its own.
  struct Alias {
    std::string name, stored_as;
  };

  /// With any `aliases`, the folder has no other files.
  explicit Folder(std::filesystem::path path, bool maps_files = false,
                  std::vector<Alias> aliases = {})
      : path_(std::move(path)),
        aliases_(std::move(aliases)),
        on_disk_(true),
        maps_files_(maps_files) {}
  /// A name such as "a/b" is that of a file in a subfolder.
  explicit Folder(Span<const MemoryFile> files) : files_(files) {}

  /// A subfolder such as "a/".
  [[nodiscard]] TOKLOAD_COLD Folder below(std::string_view subfolder) const {
    Folder inner = *this;
    inner.prefix_ += subfolder;
    return inner;
  }

  /// `error`, led by this folder's path.
  [[nodiscard]] TOKLOAD_COLD Error blame(const Error& error) const {
    if (on_disk_)
      return in_file(path_to_utf8(prefix_.empty() ? path_ : path_ / path_from_utf8(prefix_)),
                     error);
    return prefix_.empty() ? within("the files in memory", error) : in_file(prefix_, error);
  }

  /// A link counts even if its target is gone, so that opening it reports the fault.
  [[nodiscard]] TOKLOAD_COLD bool has(std::string_view name) const {
    if (!on_disk_) return find(files_, name) != nullptr;
    if (!aliases_.empty()) return find<Alias>(aliases_, name) != nullptr;
    std::error_code ignored;
    return exists(std::filesystem::symlink_status(path_of(name), ignored));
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
  [[nodiscard]] std::vector<std::string> list(std::string_view subfolder = {}) const {
    return entries(subfolder, false);
  }
  /// The same for its folders, whose names end in a slash.
  [[nodiscard]] std::vector<std::string> subfolders(std::string_view subfolder = {}) const {
    return entries(subfolder, true);
  }

 private:
  [[nodiscard]] TOKLOAD_COLD std::vector<std::string> entries(std::string_view subfolder,
                                                              bool of_folders) const {
    std::vector<std::string> names;
    const std::string start = concat({prefix_, subfolder});
    const auto add = [&](std::string_view name) {
      if (!starts_with(name, start)) return;
      const std::size_t slash = name.find('/', start.size());
      if (of_folders != (slash != name.npos)) return;
      names.emplace_back(name.substr(0, of_folders ? slash + 1 : slash).substr(prefix_.size()));
    };
    for (const MemoryFile& file : files_) add(file.name);
    for (const Alias& alias : aliases_) add(alias.name);
    if (on_disk_ && aliases_.empty()) {
      std::error_code error, ignored;
      std::filesystem::directory_iterator at(path_of(subfolder) / ".", error), end;
      for (; !error && at != end; at.increment(error)) {
        const char* const ending = at->is_directory(ignored) ? "/" : "";
        add(concat({start, path_to_utf8(at->path().filename()), ending}));
      }
    }
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
  }

  [[nodiscard]] TOKLOAD_COLD std::filesystem::path path_of(std::string_view name) const {
    const Alias* alias = find<Alias>(aliases_, name);
    return path_ / path_from_utf8(alias != nullptr ? alias->stored_as : concat({prefix_, name}));
  }

  [[nodiscard]] TOKLOAD_COLD Result<File> get(std::string_view name, Pipes pipes,
                                              bool peeks) const {
    File file;
    file.name = name;
    file.path = on_disk_ ? path_to_utf8(path_of(name)) : prefix_ + file.name;
    Result<FileBytes> content = on_disk_ ? read(name, pipes, peeks) : borrow(name, peeks);
    if (!content) return file.blame(content.error());
    static_cast<FileBytes&>(file) = std::move(*content);
    return file;
  }

  [[nodiscard]] Result<FileBytes> read(std::string_view name, Pipes pipes, bool peeks) const {
    InputFile input;
    TOKLOAD_TRY(input.open(path_of(name), pipes));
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
    const MemoryFile* found = find(files_, name);
    if (found == nullptr) return fail(ErrorCode::Io, {"is not among the files"});
    FileBytes content = FileBytes::borrow(found->bytes);
    if (peeks) content.bytes = content.bytes.substr(0, kSniffedBytes);
    return content;
  }

  template <class Entry>
  [[nodiscard]] const Entry* find(Span<const Entry> among, std::string_view name) const {
    const std::string whole = concat({prefix_, name});
    for (const Entry& entry : among) {
      if (entry.name == whole) return &entry;
    }
    return nullptr;
  }

  std::filesystem::path path_;
  Span<const MemoryFile> files_;
  std::vector<Alias> aliases_;
  std::string prefix_;  // The subfolder of all those that this stands for.
  bool on_disk_ = false, maps_files_ = false;
};

/// The deepest folder, such as "a/b/", that all of `files` lie in.
inline std::string_view common_folder(Span<const MemoryFile> files) {
  std::string_view start = files.empty() ? "" : files[0].name;
  for (const MemoryFile& file : files) start = start.substr(0, common_size(start, file.name));
  return start.substr(0, start.rfind('/') + 1);
}

}  // namespace tokload::TOKLOAD_DETAIL
