// Whole lines of a file, a block at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "command.hpp"
#include "reader.hpp"
#include "tokload/api/limits.hpp"
#include "tokload/detail/support/json_scan.hpp"

namespace tokload::cli {

/// A copy of some lines, and where they came from.
struct Lines {
  std::string file;
  std::uint64_t first = 1;  ///< The number of the first line.
  std::string text;

  /// Takes the whole lines that have arrived, waiting only if there is none. False at the end of
  /// the file, or before a line that has gone on for more than `longest` bytes.
  bool take(Reader& reader, std::size_t longest) {
    std::size_t searched = 0;
    for (bool more = true; more && reader.window().find('\n', searched) == text.npos;) {
      searched = reader.window().size();
      if (searched > longest) return false;
      more = reader.read();
    }
    const std::string_view window = reader.window();
    file = reader.name();
    first = reader.line();
    text = reader.has_ended() ? window : window.substr(0, window.rfind('\n') + 1);
    reader.consume(text.size());
    return !text.empty();
  }

  /// The same for JSON that is held whole, of which too long a line is an error.
  bool take(Reader& reader) {
    if (take(reader, limits::kFileBytes)) return true;
    if (reader.has_ended()) return false;
    throw within(place(reader.name(), reader.line()),
                 fail(ErrorCode::LimitExceeded, {"more than ", limits::kFileBytes, " bytes"}));
  }

  /// Calls `visit(line, number)` for those that are not blank, without line end or byte order mark.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::uint64_t number = first;
    for (std::string_view rest = text; !rest.empty(); ++number) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (detail::ends_with(line, "\r")) line.remove_suffix(1);
      if (detail::starts_with(line, detail::utf8::kByteOrderMark))
        line.remove_prefix(detail::utf8::kByteOrderMark.size());
      if (!detail::skip_json_space(line).empty()) visit(line, number);
    }
  }

  static std::string place(std::string_view file, std::uint64_t line) {
    return concat({file, ", line ", line});
  }
};

}  // namespace tokload::cli
