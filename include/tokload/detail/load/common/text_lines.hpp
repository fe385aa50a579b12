// What the readers of text files share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Takes the first line off `text`, and returns it without its LF or CRLF.
inline std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() == text.size() ? line.size() : line.size() + 1);
  if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
  return line;
}

/// `line` without the ASCII white space at its end.
inline std::string_view trim_end(std::string_view line) {
  while (!line.empty() && (line.back() == ' ' || (line.back() >= '\t' && line.back() <= '\r'))) {
    line.remove_suffix(1);
  }
  return line;
}

/// The value of one to eighteen decimal digits.
inline std::optional<std::int64_t> parse_digits(std::string_view digits) {
  if (digits.empty() || digits.size() > 18) return std::nullopt;
  std::int64_t value = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = value * 10 + (digit - '0');
  }
  return value;
}

}  // namespace tokload::TOKLOAD_DETAIL
