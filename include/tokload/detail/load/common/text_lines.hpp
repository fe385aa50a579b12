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

/// Takes the first word off `list`, in which single spaces separate words.
inline std::string_view take_word(std::string_view& list) {
  const std::string_view word = list.substr(0, list.find(' '));
  list.remove_prefix(word.size() == list.size() ? word.size() : word.size() + 1);
  return word;
}

TOKLOAD_NOINLINE inline bool is_listed(std::string_view list, std::string_view word) {
  while (!list.empty()) {
    if (take_word(list) == word) return true;
  }
  return false;
}

}  // namespace tokload::TOKLOAD_DETAIL
