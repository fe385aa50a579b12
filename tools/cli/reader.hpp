// Reading files and standard input as they arrive. Failures throw Error.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "tokload/detail/support/buffer.hpp"

namespace tokload::cli {

inline constexpr const char* kStandardInput = "-";

std::uint64_t count_line_ends(std::string_view text);

/// A window that moves over a file: `read` adds to its end, and `consume` drops its start.
class Reader {
 public:
  explicit Reader(const std::string& path);

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// 0 if it is not known.
  [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }
  /// Where in the file the window starts.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  /// And on which line, from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// Whether the window reaches the end of the file.
  [[nodiscard]] bool has_ended() const { return ended_; }
  /// Lasts until the next `read`.
  [[nodiscard]] std::string_view window() const { return view(buffer_).substr(start_); }

  /// Adds what has arrived, waiting if nothing has. False at the end of the file.
  bool read();
  void consume(std::size_t size);
  /// Drops a byte order mark that the window starts with.
  void skip_byte_order_mark();
  /// `call` runs whenever `read` finds the writer slow, before it waits on.
  void before_waiting(std::function<void()> call) { before_waiting_ = std::move(call); }

 private:
  struct Close {
    void operator()(std::FILE* file) const {
      if (file != stdin) std::fclose(file);
    }
  };

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  detail::Buffer<char> buffer_;
  std::function<void()> before_waiting_;
  std::size_t start_ = 0;
  std::uint64_t position_ = 0, line_ = 1, total_bytes_ = 0;
  bool ended_ = false;
};

}  // namespace tokload::cli
