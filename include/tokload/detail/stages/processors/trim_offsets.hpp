#pragma once

#include <string_view>

#include "tokload/api/encoding.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The white space, in characters, at each end of a token's spelling.
struct TokenSpaces {
  std::uint32_t leading = 0, trailing = 0;

  /// The spelling may be the caller's own text, so any bytes.
  explicit TokenSpaces(std::string_view spelling) {
    bool only_spaces = true;
    while (!spelling.empty()) {
      const utf8::Char next = utf8::decode_checked(spelling);
      const bool space =
          next.code == kByteAlphabet.char_of[' '] || unicode::is_white_space(next.code);
      only_spaces = only_spaces && space;
      leading += only_spaces ? 1 : 0;
      trailing = space ? trailing + 1 : 0;
      spelling.remove_prefix(next.size);
    }
  }
};

/// What ByteLevel's `trim_offsets` does: takes as many characters off a token's offsets in `text`
/// as it has spaces, but for one that may be the prefix space.
inline Offset trim_offset(Offset offset, std::string_view text, TokenSpaces spaces, bool is_first,
                          const spec::ByteLevel& processor) {
  if ((is_first || offset.begin == 0) && processor.add_prefix_space && spaces.leading == 1)
    spaces.leading = 0;
  for (; spaces.leading != 0 && offset.begin < offset.end; --spaces.leading) {
    offset.begin =
        std::min(offset.end, offset.begin + utf8::decode_checked(text.substr(offset.begin)).size);
  }
  // `tokenizers` leaves the end alone if there are fewer characters before it than it would take.
  std::size_t end = offset.end;
  for (; spaces.trailing != 0; --spaces.trailing) {
    if (end == 0) return offset;
    end = utf8::char_start(text, end - 1);
  }
  return {offset.begin, std::max(to_u32(end), offset.begin)};
}

}  // namespace tokload::TOKLOAD_DETAIL
