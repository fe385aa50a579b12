// Writes JSON strings.
#pragma once

#include <string>
#include <string_view>

#include "tokload/detail/support/hex.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Appends `text` in quotes, escaping what JSON requires, and the codes from DEL to `last_escaped`.
/// Bytes that are not UTF-8 become U+FFFD.
inline void append_json_escaping(std::string& json, std::string_view text, char32_t last_escaped) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t", kLetters = "\"\\bfnrt";
  const auto append_unit = [&json](char32_t unit) {
    json += "\\u" + hex_digits(unit, 4, LetterCase::Lower);
  };
  json += '"';
  const auto is_literal = [](char c) { return c >= 0x20 && c < 0x7F && c != '"' && c != '\\'; };
  while (!text.empty()) {
    std::size_t literal = 0;
    while (literal < text.size() && is_literal(text[literal])) ++literal;
    json.append(text.data(), literal);
    text.remove_prefix(literal);
    if (text.empty()) break;
    const utf8::Char next = utf8::decode_checked(text);
    const char32_t code = next.code == utf8::kInvalid ? 0xFFFD : next.code;
    if (code >= 0x20 && code != '"' && code != '\\' && (code < 0x7F || code > last_escaped)) {
      utf8::append(json, code);
    } else if (const std::size_t at = kEscaped.find(text[0]); at != kEscaped.npos) {
      json += {'\\', kLetters[at]};
    } else if (code < 0x10000) {
      append_unit(code);
    } else {
      append_unit(0xD800 + ((code - 0x10000) >> 10));
      append_unit(0xDC00 + (code & 0x3FF));
    }
    text.remove_prefix(next.size);
  }
  json += '"';
}

/// Escapes exactly as Python's json.dumps does.
inline void append_json_string(std::string& json, std::string_view text, bool ascii_only = false) {
  append_json_escaping(json, text, ascii_only ? utf8::kLastCode : 0);
}

}  // namespace tokload::TOKLOAD_DETAIL
