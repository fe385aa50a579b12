// Text for a terminal, which must show it and take none of it as a command.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "command.hpp"

namespace tokload::cli {

inline constexpr char32_t kLastControl = 0x9F;

/// `text` with its controls escaped, but for newlines and tabs. So are the bytes of a character
/// that is not whole, and so no control can be put together from two texts.
inline std::string for_terminal(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\n\t"), text.size());
    (shown += printable(text.substr(0, end))) += text.substr(end, 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return shown;
}

}  // namespace tokload::cli
