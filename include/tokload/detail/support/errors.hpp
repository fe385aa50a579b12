// Making and passing on errors inside the library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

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

namespace tokload::TOKLOAD_BASICS {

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

/// A line for each item, to end a reason with.
inline std::string as_list(const std::vector<std::string>& items) {
  std::string lines;
  for (const std::string& item : items) (lines += "\n  - ") += item;
  return lines;
}

/// A remedy with its words, which name options as the C++ interface does.
struct Advice {
  Remedy remedy = Remedy::None;
  std::string_view words = {};
};

/// Advice as it stands alone.
inline std::string as_sentence(std::string_view words) {
  std::string sentence = concat({words, "."});
  if (sentence[0] >= 'a' && sentence[0] <= 'z')
    sentence[0] = static_cast<char>(sentence[0] - 'a' + 'A');
  return sentence;
}

/// An Error taken apart, to change and to join again. This alone knows the form of a message.
struct ErrorParts {
  ErrorCode code;
  std::string file, field, reason;
  bool field_is_subject = false;  ///< The reason goes on from it, as in "model is missing".
  Advice advice;

  /// The advice views `error`.
  explicit ErrorParts(const Error& error)
      : code(error.code()),
        file(error.file()),
        field(error.field()),
        reason(error.reason()),
        field_is_subject(error.field_is_subject_),
        advice{error.remedy(), error.advice()} {}

  /// Puts `place`, and any file, before the field.
  void nest_in(std::string_view place) {
    for (const std::string_view outer : {std::string_view(file), place}) {
      if (!outer.empty()) field = concat({outer, field.empty() ? "" : ": ", field});
    }
    file.clear();
  }

  [[nodiscard]] Error join() const {
    std::string message;
    const auto add = [&message](std::string_view text, std::string_view after) {
      const Error::Part part{message.size(), text.size()};
      if (!text.empty()) (message += text) += after;
      return part;
    };
    const bool is_list = reason.find('\n') != reason.npos;
    const Error::Part file_part = add(file, ": ");
    const Error::Part field_part = add(field, field_is_subject ? " " : ": ");
    const Error::Part reason_part = add(reason, advice.words.empty() ? "" : is_list ? "\n" : "; ");
    const Error::Part advice_part = add(advice.words, "");

    Error error(code, message);
    error.remedy_ = advice.remedy;
    error.field_is_subject_ = field_is_subject;
    error.file_ = file_part;
    error.field_ = field_part;
    error.reason_ = reason_part;
    error.advice_ = advice_part;
    return error;
  }
};

TOKLOAD_COLD TOKLOAD_NOINLINE inline Error fail(ErrorCode code,
                                                std::initializer_list<MessagePart> reason) {
  return {code, concat(reason)};
}

/// `error` with `advice` in place of any that it had.
inline Error advised(const Error& error, Advice advice) {
  ErrorParts parts(error);
  parts.advice = advice;
  return parts.join();
}

inline Error fail(ErrorCode code, std::initializer_list<MessagePart> reason, Advice advice) {
  return advised(fail(code, reason), advice);
}

/// For a reason that goes on from the field's name, such as "is missing".
inline Error fail_field(ErrorCode code, std::string_view field,
                        std::initializer_list<MessagePart> reason, Advice advice = {}) {
  ErrorParts parts(fail(code, reason));
  parts.field = field;
  parts.field_is_subject = true;
  parts.advice = advice;
  return parts.join();
}

/// `error`, led by the field in which it arose.
TOKLOAD_COLD TOKLOAD_NOINLINE inline Error within(std::string_view place, const Error& error) {
  ErrorParts parts(error);
  parts.nest_in(place);
  return parts.join();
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

/// `error`, led by the file in which it arose. Another file that it names becomes a field.
TOKLOAD_COLD inline Error in_file(std::string_view path, const Error& error) {
  ErrorParts parts(error);
  std::string file = printable(path);
  if (parts.file != file) parts.nest_in({});
  parts.file = std::move(file);
  return parts.join();
}

/// Text from a file or a user as it goes into a message: printable, quoted and of bounded length.
TOKLOAD_NOINLINE inline std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() <= kLongest) return concat({"\"", printable(text), "\""});
  return concat({"\"", printable(text.substr(0, utf8::char_start(text, kLongest))), "...\""});
}

}  // namespace tokload::TOKLOAD_BASICS
