// RWKV's tokens are bytes, which its files write as the insides of Python's literals.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tokload/detail/spec/byte_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL::rwkv {

/// The characters that have an escape of one letter, and those letters.
inline constexpr std::string_view kEscaped = "\t\n\r\\'\"", kEscapeLetters = "tnr\\'\"";

/// What the number in an escape such as \xe9 stands for.
enum class Literal : std::uint8_t { Bytes, Text };

/// Appends the byte-alphabet spelling of what `escaped` stands for. False for a bad escape.
inline bool spell_escaped(std::string_view escaped, Literal literal, Buffer<char>& out) {
  for (std::size_t at = 0; (at = escaped.find('\\')) != escaped.npos;) {
    spell_bytes(escaped.substr(0, at), out);
    if (at + 1 == escaped.size()) return false;
    const char letter = escaped[at + 1];
    escaped.remove_prefix(at + 2);
    if (const std::size_t place = kEscapeLetters.find(letter); place != escaped.npos) {
      spell_bytes(kEscaped.substr(place, 1), out);
      continue;
    }
    const bool is_text = literal == Literal::Text;
    const std::size_t digits = letter == 'x'              ? 2
                               : is_text && letter == 'u' ? 4
                               : is_text && letter == 'U' ? 8
                                                          : 0;
    if (digits == 0 || digits > escaped.size()) return false;
    char32_t code = 0;
    for (const char digit : escaped.substr(0, digits)) {
      if (!hex_value(digit)) return false;
      code = code * 16 + *hex_value(digit);
    }
    if (code > utf8::kLastCode) return false;
    char bytes[4] = {static_cast<char>(code)};
    spell_bytes({bytes, is_text ? utf8::encode(code, bytes) : 1}, out);
    escaped.remove_prefix(digits);
  }
  spell_bytes(escaped, out);
  return true;
}

/// The way back, to the inside of a literal of bytes.
inline std::string escape_spelling(std::string_view spelling) {
  Buffer<char> bytes;
  unspell_bytes(spelling, bytes);
  std::string escaped;
  for (const char byte : bytes) {
    if (const std::size_t place = kEscaped.find(byte);
        place != kEscaped.npos && byte != '\'' && byte != '"') {
      escaped += {'\\', kEscapeLetters[place]};
    } else if (byte_of(byte) < ' ' || byte_of(byte) > '~') {
      escaped += "\\x" + hex_digits(byte_of(byte), 2, LetterCase::Lower);
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

}  // namespace tokload::TOKLOAD_DETAIL::rwkv
