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

#include "tokload/detail/support/mapped_file.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

/// Null on failure, with errno set. Unbuffered, as callers move large blocks.
inline Stream open_stream(const std::filesystem::path& path, std::string_view mode) {
#if defined(_WIN32)
  Stream stream(::_wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str()));
#else
  Stream stream(std::fopen(path.c_str(), std::string(mode).c_str()));
#endif
  if (stream) std::setvbuf(stream.get(), nullptr, _IONBF, 0);
  return stream;
}

inline std::error_code last_stream_error() { return {errno, std::generic_category()}; }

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
  }

  Status open() {
    TOKLOAD_TRY(check_place());
    auto number = to_u32(std::chrono::system_clock::now().time_since_epoch().count());
    do {
      const std::filesystem::path temporary =
          path_.parent_path() / concat({"tokload-", number++, ".partial"});
      stream_ = open_stream(temporary, "wbx");
      if (stream_) temporary_ = temporary;
    } while (!stream_ && errno == EEXIST);
    return stream_ ? Status() : cannot_write(last_stream_error());
  }

  Status write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size()) return {};
    return cannot_write(last_stream_error());
  }

  Status commit() {
    if (std::fclose(stream_.release()) != 0) return cannot_write(last_stream_error());
    TOKLOAD_TRY(check_place());
    std::error_code error;
    std::filesystem::rename(temporary_, path_, error);
    if (error) return cannot_write(error);
    temporary_.clear();
    return {};
  }

 private:
  /// A link is replaced, and not followed.
  [[nodiscard]] Status check_place() const {
    std::error_code ignored;
    if (path_.empty()) return fail(ErrorCode::InvalidArgument, {"the output's path is empty"});
    const std::filesystem::file_status target = std::filesystem::status(path_, ignored);
    if (exists(target) && !is_regular_file(target)) return refuse("is not a regular file");
    if (replaces_ || !exists(std::filesystem::symlink_status(path_, ignored))) return {};
    return refuse("exists already", {Remedy::Force, "WriteOptions::force replaces it"});
  }

  [[nodiscard]] Error cannot_write(std::error_code error) const {
    return refuse("cannot be written: " + error.message());
  }
  [[nodiscard]] Error refuse(std::string_view reason, Advice advice = {}) const {
    return in_file(path_to_utf8(path_), fail(ErrorCode::Io, {reason}, advice));
  }

  std::filesystem::path path_, temporary_;
  bool replaces_;
  Stream stream_;
};

}  // namespace tokload::TOKLOAD_DETAIL
