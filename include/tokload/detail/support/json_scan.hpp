// Looks into JSON text without parsing it, where a file is large and a hint is enough.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline std::string_view skip_json_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

/// Whether some key, at any depth, ends in `tail`, closing quote included, and has a value that
/// starts with the characters of `value_start`, whatever space lies between those.
inline bool has_json_key(std::string_view json, std::string_view tail,
                         std::string_view value_start = {}) {
  for (std::size_t at = 0; (at = json.find(tail, at)) != json.npos;) {
    std::string_view rest = json.substr(at += tail.size());
    const auto takes = [&rest](char wanted) {
      rest = skip_json_space(rest);
      if (rest.empty() || rest[0] != wanted) return false;
      rest.remove_prefix(1);
      return true;
    };
    if (takes(':') && std::all_of(value_start.begin(), value_start.end(), takes)) return true;
  }
  return false;
}

}  // namespace tokload::TOKLOAD_DETAIL
