// The escapes in a JSON string. simdjson 3.0 refuses half of a surrogate pair, which JavaScript
// writes whenever a string was cut in the middle of an emoji.
#pragma once

#include <cstring>
#include <optional>
#include <string_view>

#include "tokload/detail/support/hex.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_BASICS {

struct Unescaped {
  char* end = nullptr;  ///< Null if an escape is not JSON's.
  bool has_half_pair = false;
};

/// The UTF-16 unit of the \uXXXX that `text` starts with.
inline std::optional<char32_t> escaped_unit(std::string_view text) {
  if (text.size() < 6 || text[0] != '\\' || text[1] != 'u') return std::nullopt;
  char32_t unit = 0;
  for (std::size_t at = 2; at < 6; ++at) {
    const std::optional<unsigned> digit = hex_value(text[at]);
    if (!digit) return std::nullopt;
    unit = unit << 4 | *digit;
  }
  return unit;
}

/// Writes what `text` stands for, which is no longer than it. Half of a pair becomes U+FFFD.
inline Unescaped unescape_json(std::string_view text, char* out) {
  constexpr std::string_view kLetters = "n\"\\tr/bf", kMeanings = "\n\"\\\t\r/\b\f";
  constexpr char32_t kHigh = 0xD800, kLow = 0xDC00, kEach = 0x400;
  bool has_half_pair = false;
  while (!text.empty()) {
    if (text[0] != '\\') {
      const std::string_view plain = text.substr(0, text.find('\\'));
      std::memcpy(out, plain.data(), plain.size());
      out += plain.size();
      text.remove_prefix(plain.size());
    } else if (std::optional<char32_t> code = escaped_unit(text)) {
      text.remove_prefix(6);
      if (*code - kHigh < 2 * kEach) {
        const char32_t low = escaped_unit(text).value_or(0);
        const bool is_pair = *code < kLow && low - kLow < kEach;
        code = is_pair ? 0x10000 + (*code - kHigh) * kEach + (low - kLow) : 0xFFFD;
        text.remove_prefix(is_pair ? 6 : 0);
        has_half_pair |= !is_pair;
      }
      out += utf8::encode(*code, out);
    } else {
      const std::size_t letter = text.size() > 1 ? kLetters.find(text[1]) : kLetters.npos;
      if (letter == kLetters.npos) return {};
      *out++ = kMeanings[letter];
      text.remove_prefix(2);
    }
  }
  return {out, has_half_pair};
}

}  // namespace tokload::TOKLOAD_BASICS
