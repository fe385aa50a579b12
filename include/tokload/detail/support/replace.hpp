// Replacing each occurrence of one string with another, in any bytes.
#pragma once

#include <string>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Appends `text` with `content` in place of each `pattern`. An empty pattern matches around
/// every character. Stops early once `out` is past limits::kTextBytes, for the caller to report.
inline void append_replacing(std::string_view text, std::string_view pattern,
                             std::string_view content, Buffer<char>& out) {
  while (out.size() <= limits::kTextBytes) {
    const std::size_t at = text.find(pattern);
    append(out, text.substr(0, at));
    if (at == text.npos) return;
    append(out, content);
    text.remove_prefix(at + pattern.size());
    if (pattern.empty()) {
      if (text.empty()) return;
      const std::size_t size = utf8::decode_checked(text).size;
      append(out, text.substr(0, size));
      text.remove_prefix(size);
    }
  }
}

/// The same as a new string.
inline std::string replace_all(std::string_view text, std::string_view pattern,
                               std::string_view content) {
  Buffer<char> out;
  append_replacing(text, pattern, content, out);
  return std::string(view(out));
}

}  // namespace tokload::TOKLOAD_DETAIL
