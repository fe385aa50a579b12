// Making and passing on errors inside the library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "tokload/api/result.hpp"
#include "tokload/detail/support/hex.hpp"
#include "tokload/detail/support/utf8.hpp"

/// Returns the error of a failed Status or Result from the enclosing function.
#define TOKLOAD_TRY(...)                                                        \
  do {                                                                          \
    if (auto&& tokload_tried = (__VA_ARGS__); TOKLOAD_UNLIKELY(!tokload_tried)) \
      return tokload_tried.error();                                             \
  } while (false)

/// `TOKLOAD_ASSIGN(auto x, f());` takes the value of a Result, or returns its error.
#define TOKLOAD_ASSIGN(target, ...) \
  TOKLOAD_ASSIGN_VIA(TOKLOAD_JOIN(tokload_result_, __LINE__), target, __VA_ARGS__)
#define TOKLOAD_ASSIGN_VIA(result, target, ...)         \
  auto result = (__VA_ARGS__);                          \
  if (TOKLOAD_UNLIKELY(!result)) return result.error(); \
  target = std::move(*result)

namespace tokload::TOKLOAD_DETAIL {

/// Text or an integer, as one part of a message.
class MessagePart {
 public:
  MessagePart(std::string_view text) : text_(text) {}
  MessagePart(const char* text) : text_(text) {}
  MessagePart(const std::string& text) : text_(text) {}
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  MessagePart(Integer number)
      : number_(static_cast<std::uint64_t>(number)),
        kind_(std::is_signed_v<Integer> ? Kind::Signed : Kind::Unsigned) {}

  void append_to(std::string& message) const {
    switch (kind_) {
      case Kind::Text: message += text_; break;
      case Kind::Signed: message += std::to_string(static_cast<std::int64_t>(number_)); break;
      case Kind::Unsigned: message += std::to_string(number_); break;
    }
  }

 private:
  enum class Kind : std::uint8_t { Text, Signed, Unsigned };
  std::string_view text_;
  std::uint64_t number_ = 0;
  Kind kind_ = Kind::Text;
};

TOKLOAD_NOINLINE inline std::string concat(std::initializer_list<MessagePart> parts) {
  std::string message;
  for (const MessagePart& part : parts) part.append_to(message);
  return message;
}

TOKLOAD_COLD TOKLOAD_NOINLINE inline Error fail(ErrorCode code,
                                                std::initializer_list<MessagePart> parts) {
  return {code, concat(parts)};
}

/// `error`, led by the field in which it arose.
TOKLOAD_COLD TOKLOAD_NOINLINE inline Error within(std::string_view place, const Error& error) {
  return fail(error.code(), {place, ": ", error.what()});
}

/// `text` with controls and bytes that are not UTF-8 escaped, so that a terminal only shows it.
TOKLOAD_COLD inline std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const utf8::Char next = utf8::decode_checked(text);
    const bool control = next.code < 0x20 || (next.code >= 0x7F && next.code < 0xA0);
    if (next.code == '\n' || next.code == '\r' || next.code == '\t') {
      shown += next.code == '\n' ? "\\n" : next.code == '\r' ? "\\r" : "\\t";
    } else if (control || next.code == utf8::kInvalid) {
      for (const char byte : text.substr(0, next.size)) {
        shown += "\\x" + hex_digits(byte_of(byte), 2, LetterCase::Upper);
      }
    } else {
      shown += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return shown;
}

/// `error`, led by the file in which it arose.
TOKLOAD_COLD inline Error in_file(std::string_view path, const Error& error) {
  return within(printable(path), error);
}

/// Text from a file or a user as it goes into a message: printable, quoted and of bounded length.
TOKLOAD_COLD TOKLOAD_NOINLINE inline std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() <= kLongest) return concat({"\"", printable(text), "\""});
  return concat({"\"", printable(text.substr(0, utf8::char_start(text, kLongest))), "...\""});
}

}  // namespace tokload::TOKLOAD_DETAIL
