// Files mapped into memory, on POSIX systems and Windows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/errors.hpp"

#if defined(_WIN32)
#if !defined(NOMINMAX)
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace tokload::TOKLOAD_DETAIL {

/// The content of a file, up to limits::kFileBytes of it.
struct FileBytes {
  std::string_view bytes;
  std::uint64_t file_size = 0;
  bool padded = false;                ///< kPadding zero bytes follow `bytes`.
  std::shared_ptr<const void> owner;  ///< Null if the caller keeps the bytes alive.

  static FileBytes borrow(std::string_view bytes) {
    return {bytes.substr(0, limits::kFileBytes), bytes.size(), false, nullptr};
  }

  /// The same content, copied if that is the only way to pad it.
  [[nodiscard]] TOKLOAD_NOINLINE FileBytes with_padding() const {
    if (padded) return *this;
    auto copy = std::make_shared<Buffer<char>>();
    append(*copy, bytes);
    std::memset(copy->end(), 0, kPadding);
    return {view(*copy), file_size, true, copy};
  }
};

inline std::string path_to_utf8(const std::filesystem::path& path) {
  const auto text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path path_from_utf8(std::string_view text) {
#if defined(__cpp_lib_char8_t)
  return std::u8string(text.begin(), text.end());
#else
  return std::filesystem::u8path(text);
#endif
}

namespace mapping {

inline std::size_t rest_of_page(std::size_t size) {
  constexpr std::size_t kSmallestPage = 4096;
  return (0 - size) % kSmallestPage;
}

/// The system fills the rest of a mapping's last page with zeros.
inline FileBytes describe(std::shared_ptr<const void> start, std::size_t size,
                          std::uint64_t file_size) {
  const std::string_view bytes(static_cast<const char*>(start.get()), size);
  return {bytes, file_size, size == file_size && rest_of_page(size) >= kPadding, std::move(start)};
}

inline std::size_t size_to_map(std::uint64_t file_size) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(file_size, limits::kFileBytes));
}

TOKLOAD_COLD inline Error last_error() {
#if defined(_WIN32)
  const int code = static_cast<int>(::GetLastError());
#else
  const int code = errno;
#endif
  return fail(ErrorCode::Io, {"cannot be read: ", std::system_category().message(code)});
}

#if defined(_WIN32)
inline Result<FileBytes> map(HANDLE file) {
  LARGE_INTEGER length;
  if (!::GetFileSizeEx(file, &length)) return last_error();
  const auto file_size = static_cast<std::uint64_t>(length.QuadPart);
  if (file_size == 0) return FileBytes{};
  const HANDLE section = ::CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (section == nullptr) return last_error();
  const std::unique_ptr<void, decltype(&::CloseHandle)> closer(section, &::CloseHandle);
  const std::size_t size = size_to_map(file_size);
  const void* start = ::MapViewOfFile(section, FILE_MAP_READ, 0, 0, size);
  if (start == nullptr) return last_error();
  return describe({start, [](const void* at) { ::UnmapViewOfFile(at); }}, size, file_size);
}
#else
inline Result<FileBytes> map(int file) {
  struct stat status{};
  if (::fstat(file, &status) != 0) return last_error();
  if (!S_ISREG(status.st_mode)) return fail(ErrorCode::Io, {"is not a regular file"});
  const auto file_size = static_cast<std::uint64_t>(status.st_size);
  if (file_size == 0) return FileBytes{};
  const std::size_t size = size_to_map(file_size);
  // Whole pages, so that sanitizers know that the padding belongs to the mapping.
  const std::size_t length = size + rest_of_page(size);
  void* start = ::mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) return last_error();
  return describe({start, [length](void* at) { ::munmap(at, length); }}, size, file_size);
}
#endif

}  // namespace mapping

/// Only the pages that are touched are read. The file must not shrink while it is mapped.
TOKLOAD_COLD inline Result<FileBytes> map_file(const std::filesystem::path& path) {
#if defined(_WIN32)
  const HANDLE file = ::CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                    nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return mapping::last_error();
  Result<FileBytes> mapped = mapping::map(file);
  ::CloseHandle(file);
#else
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return mapping::last_error();
  Result<FileBytes> mapped = mapping::map(file);
  ::close(file);
#endif
  return mapped;
}

/// Asks for all of a mapped file at once, which is far faster than a fault for each few pages.
inline void map_all_pages([[maybe_unused]] const FileBytes& file) {
#if defined(MADV_POPULATE_READ)
  ::madvise(const_cast<char*>(file.bytes.data()), file.bytes.size(), MADV_POPULATE_READ);
#elif defined(MADV_WILLNEED)
  ::madvise(const_cast<char*>(file.bytes.data()), file.bytes.size(), MADV_WILLNEED);
#endif
}

}  // namespace tokload::TOKLOAD_DETAIL
