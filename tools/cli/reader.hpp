// Reading files and standard input as they arrive. Failures throw Error.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/json_value.hpp"

namespace tokload::cli {

inline constexpr const char* kStandardInput = "-";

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
  /// Lasts until the next `read`.
  [[nodiscard]] std::string_view window() const { return view(buffer_).substr(start_); }

  /// Adds what has arrived, waiting if nothing has. False at the end of the file.
  bool read();
  void consume(std::size_t size) {
    start_ += size;
    position_ += size;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const {
      if (file != stdin) std::fclose(file);
    }
  };

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  detail::Buffer<char> buffer_;
  std::size_t start_ = 0;
  std::uint64_t position_ = 0, total_bytes_ = 0;
  bool ended_ = false;
};

/// A JSON value on each line. Blank lines are passed over.
class JsonLines {
 public:
  explicit JsonLines(Reader& reader) : reader_(reader) {}

  /// Moves to the next value. False at the end.
  bool next();
  [[nodiscard]] const detail::Json& value() const { return document_.root(); }
  /// Whether `next` would return without waiting for the writer.
  [[nodiscard]] bool ready() const;

  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// The file and the lines from `first_line` to this one, for messages.
  [[nodiscard]] std::string place(std::uint64_t first_line) const;
  [[nodiscard]] std::string place() const { return place(line_); }

 private:
  /// With its line end; empty at the end of the file.
  std::string_view next_line();

  Reader& reader_;
  detail::JsonDocument document_;
  std::uint64_t line_ = 0;
};

}  // namespace tokload::cli
