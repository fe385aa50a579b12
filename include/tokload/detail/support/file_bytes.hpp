// The bytes of files, and how they are mapped into memory on POSIX systems and Windows.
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
#include "tokload/detail/support/win32.hpp"

#if !defined(_WIN32)
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace tokload::TOKLOAD_DETAIL {

/// The content of a file or its start, up to limits::kFileBytes of it.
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

#if defined(_WIN32)
using FileHandle = win32::Handle;
#else
using FileHandle = int;
#endif

TOKLOAD_COLD inline Error last_read_error() {
#if defined(_WIN32)
  const int code = static_cast<int>(win32::GetLastError());
#else
  const int code = errno;
#endif
  return fail(ErrorCode::Io, {"cannot be read: ", std::system_category().message(code)});
}

/// Only the pages that are touched are read. The file must not change while it is mapped.
inline Result<FileBytes> map_file(FileHandle file, std::uint64_t file_size) {
  if (file_size == 0) return FileBytes{};
  const auto size =
      static_cast<std::size_t>(std::min<std::uint64_t>(file_size, limits::kFileBytes));
  const std::size_t zeros = (0 - size) % kSmallestPage;  // They fill the rest of the last page.
#if defined(_WIN32)
  const FileHandle section =
      win32::CreateFileMappingW(file, nullptr, win32::kPageReadonly, 0, 0, nullptr);
  if (section == nullptr) return last_read_error();
  const std::unique_ptr<void, decltype(&win32::CloseHandle)> closer(section, &win32::CloseHandle);
  void* start = win32::MapViewOfFile(section, win32::kFileMapRead, 0, 0, size);
  if (start == nullptr) return last_read_error();
  const auto unmap = [](void* at) { win32::UnmapViewOfFile(at); };
#else
  // Whole pages, so that sanitizers know that the padding belongs to the mapping.
  void* start = ::mmap(nullptr, size + zeros, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) return last_read_error();
  const auto unmap = [length = size + zeros](void* at) { ::munmap(at, length); };
#endif
  return FileBytes{{static_cast<const char*>(start), size},
                   file_size,
                   size == file_size && zeros >= kPadding,
                   {start, unmap}};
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
