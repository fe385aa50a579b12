// Reads the start of a file or a pipe into memory, on POSIX systems and Windows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::TOKLOAD_DETAIL {

class InputFile {
 public:
  /// A pipe can keep its reader waiting for ever, so one is opened only if it was asked for.
  enum class Pipes : std::uint8_t { Refuse, WaitFor };

  InputFile() = default;
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  Status open(const std::filesystem::path& path, Pipes pipes);

  /// As it was on opening. A pipe has none.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  /// What has been read. Reading more may move it.
  [[nodiscard]] std::string_view bytes() const { return view(buffer_); }

  /// Makes room, so that reading up to `count` bytes in steps moves nothing.
  void reserve(std::size_t count) { buffer_.room(missing(count)); }

  /// Reads on until `count` bytes are held, or the file ends or fails. A failure is kept for
  /// `finish`. It holds one byte more than limits::kFileBytes at most.
  void read_to(std::uint64_t count) {
    constexpr std::size_t kPipeStep = std::size_t{1} << 16;
    while (missing(count) > 0 && !has_ended_) {
      const std::size_t step = size_ ? missing(count) : std::min(missing(count), kPipeStep);
      char* const to = buffer_.room(step);
      if (size_) prefault(to, step);
      const std::size_t got = read_at(buffer_.size(), to, step);
      buffer_.set_end(buffer_.end() + got);
      has_ended_ = got == 0;
    }
  }

  /// What was read, padded. Fails if it may be a mix of two contents that the file had.
  Result<FileBytes> finish() && {
    const bool has_changed = size_ && (has_ended_ || (may_have_changed() && !reads_the_same()));
    TOKLOAD_TRY(status_);
    if (has_changed) {
      return fail(ErrorCode::Io, {"changed while it was read; load it again once it is written"});
    }
    std::memset(buffer_.room(0), 0, kPadding);
    const auto owner = std::make_shared<Buffer<char>>(std::move(buffer_));
    return FileBytes{view(*owner).substr(0, limits::kFileBytes), size_.value_or(owner->size()),
                     owner->size() <= limits::kFileBytes, owner};
  }

  /// In place of reading. Requires a size.
  [[nodiscard]] Result<FileBytes> map() const { return map_file(handle_, *size_); }

 private:
  [[nodiscard]] std::size_t missing(std::uint64_t count) const {
    count = std::min({count, size_.value_or(count), std::uint64_t{limits::kFileBytes} + 1});
    return std::max(static_cast<std::size_t>(count), buffer_.size()) - buffer_.size();
  }

  bool reads_the_same() {
    Buffer<char> block;
    block.resize(std::min(buffer_.size(), std::size_t{1} << 16));
    for (std::size_t at = 0, got = 0; at < buffer_.size(); at += got) {
      got = read_at(at, block.data(), std::min(block.size(), buffer_.size() - at));
      if (got == 0 || std::memcmp(block.data(), &buffer_[at], got) != 0) return false;
    }
    char beyond = 0;
    return buffer_.size() < *size_ || read_at(buffer_.size(), &beyond, 1) == 0;
  }

  /// The number of bytes read; 0 at the end, and on a failure.
  std::size_t read_at(std::size_t offset, char* to, std::size_t count);
  [[nodiscard]] bool may_have_changed() const;

#if defined(_WIN32)
  FileHandle handle_ = win32::invalid_handle_value();
#else
  FileHandle handle_ = -1;
  std::time_t opened_at_ = 0, changed_at_ = 0;
#endif
  std::optional<std::uint64_t> size_;
  Buffer<char> buffer_;
  bool has_ended_ = false;
  Status status_;
};

inline Error no_regular_file() { return fail(ErrorCode::Io, {"is not a regular file"}); }

#if defined(_WIN32)

inline InputFile::~InputFile() {
  if (handle_ != win32::invalid_handle_value()) win32::CloseHandle(handle_);
}

inline Status InputFile::open(const std::filesystem::path& path, Pipes pipes) {
  handle_ = win32::CreateFileW(path.c_str(), win32::kGenericRead,
                               win32::kFileShareRead | win32::kFileShareDelete, nullptr,
                               win32::kOpenExisting, win32::kFileAttributeNormal, nullptr);
  if (handle_ == win32::invalid_handle_value()) return last_read_error();
  const win32::Dword type = win32::GetFileType(handle_);
  if (type == win32::kFileTypePipe && pipes == Pipes::WaitFor) return {};
  if (type != win32::kFileTypeDisk) return no_regular_file();
  std::uint64_t length = 0;
  if (!win32::GetFileSizeEx(handle_, reinterpret_cast<::_LARGE_INTEGER*>(&length)))
    return last_read_error();
  size_ = length;
  return {};
}

/// Nothing is read twice here, so the offset is always the handle's own.
inline std::size_t InputFile::read_at(std::size_t /*offset*/, char* to, std::size_t count) {
  win32::Dword got = 0;
  if (!win32::ReadFile(handle_, to, static_cast<win32::Dword>(count), &got, nullptr) &&
      win32::GetLastError() != win32::kErrorBrokenPipe) {
    status_ = last_read_error();
  }
  return got;
}

/// The file is not shared with writers.
inline bool InputFile::may_have_changed() const { return false; }

#else

inline InputFile::~InputFile() {
  if (handle_ >= 0) ::close(handle_);
}

inline Status InputFile::open(const std::filesystem::path& path, Pipes pipes) {
  // Merely opening a device or a pipe has effects, so the path is looked at first.
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return last_read_error();
  const bool is_pipe = S_ISFIFO(status.st_mode) && pipes == Pipes::WaitFor;
  if (!is_pipe && !S_ISREG(status.st_mode)) return no_regular_file();
  do {
    handle_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | (is_pipe ? 0 : O_NONBLOCK));
  } while (handle_ < 0 && errno == EINTR);
  if (handle_ < 0 || ::fstat(handle_, &status) != 0) return last_read_error();
  if (is_pipe) return {};
  size_ = static_cast<std::uint64_t>(status.st_size);
  opened_at_ = std::time(nullptr);
  changed_at_ = status.st_ctime;
  return {};
}

inline std::size_t InputFile::read_at(std::size_t offset, char* to, std::size_t count) {
  ssize_t got = 0;
  do {
    got = size_ ? ::pread(handle_, to, count, static_cast<off_t>(offset))
                : ::read(handle_, to, count);
  } while (got < 0 && errno == EINTR);
  if (got < 0) status_ = last_read_error();
  return got < 0 ? 0 : static_cast<std::size_t>(got);
}

/// File systems keep coarse times, so a file that is fresh can change and keep its time.
inline bool InputFile::may_have_changed() const {
  constexpr std::time_t kCoarsestSeconds = 2;
  struct stat status{};
  return ::fstat(handle_, &status) != 0 || status.st_ctime != changed_at_ ||
         changed_at_ + kCoarsestSeconds >= opened_at_;
}

#endif

}  // namespace tokload::TOKLOAD_DETAIL
