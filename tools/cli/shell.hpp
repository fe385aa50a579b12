// Words for a command that someone will paste into a shell.
#pragma once

#include <string>
#include <string_view>

#include "command.hpp"

namespace tokload::cli {

/// `text` as one word, which is printable and in which no shell finds anything to run or expand.
inline std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-";
  if (!text.empty() && text.find_first_not_of(kPlain) == text.npos) return std::string(text);
  const bool is_printable = printable(text) == text;
  std::string word = is_printable ? "'" : "$'";
  for (const char byte : text) {
    if (is_printable && (byte == '\'' || byte == '\\')) {
      word += {'\'', '\\', byte, '\''};  // Within quotes, fish would take a backslash to escape.
    } else if (is_printable || kPlain.find(byte) != kPlain.npos) {
      word += byte;
    } else {
      // In octal, so that the word is still inert in a shell that lacks $'...'.
      word += '\\';
      for (const int shift : {6, 3, 0})
        word += static_cast<char>('0' + (detail::byte_of(byte) >> shift & 7));
    }
  }
  return word + "'";
}

/// The same for a path, which must not read as an option.
inline std::string shell_path(std::string_view path) {
  return shell_word(concat({detail::starts_with(path, "-") ? "./" : "", path}));
}

}  // namespace tokload::cli
