// Writing standard output.
#pragma once

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "command.hpp"
#include "platform.hpp"
#include "terminal.hpp"
#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace tokload::cli {

/// Standard output, in large writes. A write that fails throws Error.
class Output {
 public:
  enum class Writes { AsItFills, OnFlush };

  explicit Output(Writes writes = Writes::AsItFills) : writes_(writes) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// What came before a failure is still written.
  ~Output() {
    if (writes_ == Writes::AsItFills) write();
  }

  /// A pipe or a file gets exactly `text`, and a terminal gets it with its controls escaped.
  Output& operator<<(std::string_view text) {
    return is_terminal_ ? styled(for_terminal(text)) : styled(text);
  }

  /// Writes `text` as it is. Any controls in it must be the command's own, such as its colours.
  Output& styled(std::string_view text) {
    append(buffer_, text);
    if (buffer_.size() >= kWriteBytes && writes_ == Writes::AsItFills) flush();
    return *this;
  }

  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Output& operator<<(Integer number) {
    static_assert(sizeof(Integer) > 1, "write a character or a truth value as text");
    char* const at = buffer_.room(kMostDigits);
    buffer_.set_end(std::to_chars(at, at + kMostDigits, number).ptr);
    return *this;
  }

  /// Writes `text` as a JSON string, which is valid UTF-8 without controls whatever `text` is.
  Output& json_string(std::string_view text) {
    std::string json;
    detail::append_json_escaping(json, text, kLastControl);
    return *this << json;
  }

  /// Writes a JSON array, calling `write_item` for each item.
  template <class Items, class WriteItem>
  Output& json_array(const Items& items, const WriteItem& write_item) {
    std::string_view separator;
    *this << "[";
    for (const auto& item : items) {
      *this << separator;
      write_item(item);
      separator = ", ";
    }
    return *this << "]";
  }

  template <class Numbers>
  Output& json_array(const Numbers& numbers) {
    return json_array(numbers, [this](auto number) { *this << number; });
  }

  void flush() {
    if (!write()) throw fail(ErrorCode::Io, {"cannot write the output: ", std::strerror(errno)});
  }

 private:
  static constexpr std::size_t kWriteBytes = std::size_t{1} << 16, kMostDigits = 20;

  bool write() noexcept {
    const std::size_t size = buffer_.size();
    const bool written = size == 0 || std::fwrite(buffer_.data(), 1, size, stdout) == size;
    buffer_.clear();
    return written && std::fflush(stdout) == 0;
  }

  Writes writes_;
  detail::Buffer<char> buffer_;
  bool is_terminal_ = is_terminal(stdout);
};

}  // namespace tokload::cli
