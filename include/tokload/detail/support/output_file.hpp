// Files that appear whole or not at all.
#pragma once

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "tokload/detail/support/file_bytes.hpp"

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

namespace tokload::TOKLOAD_DETAIL {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

/// Callers move large blocks, so a buffer would only cost a copy.
inline Stream unbuffered(std::FILE* file) {
  if (file != nullptr) std::setvbuf(file, nullptr, _IONBF, 0);
  return Stream(file);
}

/// For reading. Null on failure, with errno set.
inline Stream open_stream(const std::filesystem::path& path) {
#if defined(_WIN32)
  return unbuffered(::_wfopen(path.c_str(), L"rb"));
#else
  return unbuffered(std::fopen(path.c_str(), "rb"));
#endif
}

/// For writing a new file. Null if the name is taken or on any other failure, with errno set.
inline Stream create_stream(const std::filesystem::path& path) {
#if defined(_WIN32)  // The msvcrt that MinGW links has no mode "x".
  const int descriptor =
      ::_wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  if (descriptor < 0) return {};
  std::FILE* const file = ::_fdopen(descriptor, "wb");
  if (file == nullptr) {  // Too many streams are open, which errno does not always say.
    ::_close(descriptor);
    ::_wremove(path.c_str());
    errno = EMFILE;
  }
  return unbuffered(file);
#else
  return unbuffered(std::fopen(path.c_str(), "wbx"));
#endif
}

inline std::error_code last_stream_error() { return {errno, std::generic_category()}; }

/// Calls `create` with names in `folder` until it finds one free. Empty if that fails otherwise.
template <class Create>
std::filesystem::path create_temporary(const std::filesystem::path& folder, std::error_code& error,
                                       const Create& create) {
  auto number = to_u32(std::chrono::system_clock::now().time_since_epoch().count());
  while (true) {
    std::filesystem::path path = folder / concat({"tokload-", number++, ".partial"});
    error = create(path);
    if (!error) return path;
    if (error != std::errc::file_exists) return {};
  }
}

/// For file systems without hard links: takes the name with an empty file, which only one caller
/// can create, and renames over that.
inline std::error_code claim_and_rename(const std::filesystem::path& from,
                                        const std::filesystem::path& to) {
  if (!create_stream(to)) return last_stream_error();
  std::error_code error, ignored;
  std::filesystem::rename(from, to, error);
  if (error) std::filesystem::remove(to, ignored);
  return error;
}

/// Renames unless `to` exists. The system decides that in the same step, so no file is lost that
/// another process creates meanwhile.
inline std::error_code rename_if_absent(const std::filesystem::path& from,
                                        const std::filesystem::path& to) {
#if defined(_WIN32)
  if (win32::MoveFileExW(from.c_str(), to.c_str(), 0)) return {};
  const win32::Dword code = win32::GetLastError();
  if (code == win32::kErrorAlreadyExists || code == win32::kErrorFileExists)
    return std::make_error_code(std::errc::file_exists);
  return {static_cast<int>(code), std::system_category()};
#else
  std::error_code error, ignored;
  std::filesystem::create_hard_link(from, to, error);
  if (!error) std::filesystem::remove(from, ignored);
  return !error || error == std::errc::file_exists ? error : claim_and_rename(from, to);
#endif
}

/// Is written under another name in the same folder, and takes its own in `commit`. So a reader
/// never sees a part of it, and one that has mapped the file that it replaces keeps the old bytes.
class OutputFile {
 public:
  OutputFile(std::filesystem::path path, bool replaces)
      : path_(std::move(path)), replaces_(replaces) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() {
    stream_.reset();
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
    if (!backup_.empty()) std::filesystem::remove(backup_, ignored);
  }

  Status open() {
    TOKLOAD_TRY(check_place());
    std::error_code error;
    temporary_ = create_temporary(path_.parent_path(), error, [this](const auto& path) {
      stream_ = create_stream(path);
      return stream_ ? std::error_code() : last_stream_error();
    });
    return error ? cannot_write(error) : Status();
  }

  Status write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size()) return {};
    return cannot_write(last_stream_error());
  }

  /// Drops what was written after the first `size` bytes.
  Status shrink_to(std::uintmax_t size) {
    std::error_code error;
    std::filesystem::resize_file(temporary_, size, error);
    return error ? cannot_write(error) : move_to(SEEK_END);
  }

  /// Writes `bytes` over as many at the start.
  Status rewrite_start(std::string_view bytes) {
    TOKLOAD_TRY(move_to(SEEK_SET));
    TOKLOAD_TRY(write(bytes));
    return move_to(SEEK_END);
  }

  /// Its name until `commit`.
  [[nodiscard]] const std::filesystem::path& temporary_path() const { return temporary_; }

  Status commit() {
    if (std::fclose(stream_.release()) != 0) return cannot_write(last_stream_error());
    std::error_code error;
    if (replaces_) {
      std::filesystem::rename(temporary_, path_, error);
    } else {
      error = rename_if_absent(temporary_, path_);
      if (error == std::errc::file_exists) return exists_already();
    }
    if (error) return cannot_write(error);
    temporary_.clear();
    return {};
  }

  /// Keeps the file that `commit` will replace, if there is one, for `undo`.
  Status back_up() {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status old = fs::symlink_status(path_, error);
    if (!replaces_ || !exists(old)) return {};
    backup_ = create_temporary(path_.parent_path(), error, [&](const fs::path& backup) {
      std::error_code failure, ignored;
      is_symlink(old) ? fs::copy_symlink(path_, backup, failure)
                      : fs::create_hard_link(path_, backup, failure);
      if (!failure || failure == std::errc::file_exists) return failure;
      fs::copy_file(path_, backup, failure);
      if (failure && failure != std::errc::file_exists) fs::remove(backup, ignored);
      return failure;
    });
    return error ? cannot_write(error) : Status();
  }

  /// Takes back a `commit` that followed `back_up`. If that fails, the backup stays on the disk.
  void undo() {
    std::error_code ignored;
    if (backup_.empty()) std::filesystem::remove(path_, ignored);
    if (!backup_.empty()) std::filesystem::rename(std::exchange(backup_, {}), path_, ignored);
  }

 private:
  Status move_to(int which_end) {
    return std::fseek(stream_.get(), 0, which_end) == 0 ? Status()
                                                        : cannot_write(last_stream_error());
  }

  /// Spares the writing of a file that `commit` would refuse. A link is replaced, and not followed.
  [[nodiscard]] Status check_place() const {
    std::error_code ignored;
    if (path_.empty()) return fail(ErrorCode::InvalidArgument, {"the output's path is empty"});
    const std::filesystem::file_status target = std::filesystem::status(path_, ignored);
    if (exists(target) && !is_regular_file(target)) return refuse("is not a regular file");
    if (replaces_ || !exists(std::filesystem::symlink_status(path_, ignored))) return {};
    return exists_already();
  }

  [[nodiscard]] Error exists_already() const {
    return refuse("exists already", {Remedy::Force, "WriteOptions::force replaces it"});
  }
  [[nodiscard]] Error cannot_write(std::error_code error) const {
    return refuse("cannot be written: " + error.message());
  }
  [[nodiscard]] Error refuse(std::string_view reason, Advice advice = {}) const {
    return in_file(path_to_utf8(path_), fail(ErrorCode::Io, {reason}, advice));
  }

  std::filesystem::path path_, temporary_, backup_;
  bool replaces_;
  Stream stream_;
};

}  // namespace tokload::TOKLOAD_DETAIL
