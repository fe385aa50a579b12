// Numbers to and from text, as Python has them and whatever the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "tokload/detail/support/hex.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }

inline std::uint64_t magnitude(std::int64_t number) {
  return number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
}

/// With zeros in front, up to `width`.
inline std::string digits_of(std::uint64_t number, unsigned base, std::size_t width = 1) {
  std::string digits;
  for (; number != 0 || digits.size() < width; number /= base)
    digits += hex_digit(number % base, LetterCase::Lower);
  return {digits.rbegin(), digits.rend()};
}

/// printf's %f, %e or %g.
inline std::string spell_float(double number, char style, std::size_t precision) {
  if (std::isnan(number)) return "nan";
  std::string text(precision + 320, '\0');
  const std::chars_format format = style == 'f'   ? std::chars_format::fixed
                                   : style == 'e' ? std::chars_format::scientific
                                                  : std::chars_format::general;
  const char* end =
      std::to_chars(&text[0], &text[text.size()], number, format, static_cast<int>(precision)).ptr;
  text.resize(static_cast<std::size_t>(end - text.data()));
  return text;
}

/// Python's repr: the fewest digits that read back as `number`.
inline std::string spell_float(double number) {
  if (std::isnan(number)) return "nan";
  const double size = std::fabs(number);
  const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  char bytes[32];
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(bytes, std::to_chars(bytes, bytes + sizeof bytes, number, format).ptr);
  if (fixed && text.find('.') == std::string::npos) text += ".0";
  return text;
}

/// Removes a sign, and returns whether it was a minus.
inline bool take_sign(std::string_view& text) {
  const bool negative = !text.empty() && text[0] == '-';
  if (negative || (!text.empty() && text[0] == '+')) text.remove_prefix(1);
  return negative;
}

/// Removes and returns the leading digits, without the single underscores that may part them.
inline std::string take_digits(std::string_view& text, int base = 10) {
  const auto is_digit = [&](std::size_t at) {
    const char c = at < text.size() ? ascii_lower(text[at]) : ' ';
    return is_ascii_digit(c) ? c - '0' < base : c >= 'a' && c - 'a' + 10 < base;
  };
  std::string digits;
  while (is_digit(0)) {
    digits += text[0];
    text.remove_prefix(text.size() > 1 && text[1] == '_' && is_digit(2) ? 2 : 1);
  }
  return digits;
}

/// Python's int(text, base), within 64 bits. With base 0 a prefix such as "0x" decides.
inline std::optional<std::int64_t> read_integer(std::string_view text, int base) {
  const bool negative = take_sign(text);
  const char letter = text.size() > 2 && text[0] == '0' ? ascii_lower(text[1]) : ' ';
  const int named = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
  if (named != 0 && (base == 0 || base == named)) text.remove_prefix(2);
  if (base == 0) base = named != 0 ? named : 10;
  const std::string digits = (negative ? "-" : "") + take_digits(text, base);
  std::int64_t number = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  if (!text.empty() || read.ec != std::errc()) return std::nullopt;
  return number;
}

/// Python's float(text).
inline std::optional<double> read_float(std::string_view text) {
  const double sign = take_sign(text) ? -1 : 1;
  std::string word(text.substr(0, 9));
  for (char& c : word) c = ascii_lower(c);
  if (word == "inf" || word == "infinity") return sign * HUGE_VAL;
  if (word == "nan") return std::nan("");

  std::string digits = take_digits(text);
  std::int64_t exponent = 0;
  if (!text.empty() && text[0] == '.') {
    text.remove_prefix(1);
    const std::string fraction = take_digits(text);
    digits += fraction;
    exponent = -static_cast<std::int64_t>(fraction.size());
  }
  if (digits.empty()) return std::nullopt;
  if (!text.empty()) {
    const std::optional<std::int64_t> power = read_integer(text.substr(1), 10);
    if (ascii_lower(text[0]) != 'e' || !power) return std::nullopt;
    exponent += std::clamp<std::int64_t>(*power, INT32_MIN, INT32_MAX);
  }
  // With no decimal point, strtod does not depend on the locale.
  return sign * std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
