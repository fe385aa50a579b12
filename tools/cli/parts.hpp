// Reading a text of any size in parts that encode to the ids of the whole.
#pragma once

#include <algorithm>

#include "command.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::cli {

/// Reads at least `least` bytes of `text`, which moves as a Reader does, and gives the last safe
/// cut in its window; at the end of the text, the size of that. Fails if `most` bytes have no cut.
template <class Text>
Result<std::size_t> read_to_safe_cut(Text& text, const Tokenizer& tokenizer, std::size_t least,
                                     std::size_t most, bool is_target = false) {
  Carry carry;
  EncodeOptions options;
  options.carry = &carry;
  options.target = is_target;  // Such text may have a model of its own.
  // What has no cut is searched again only once it has doubled, which keeps the time linear.
  for (std::size_t size = least;; size = std::min(2 * text.window().size(), most)) {
    while (text.window().size() < size && !text.has_ended()) text.read();
    if (text.has_ended()) return text.window().size();
    if (const std::size_t cut = tokenizer.last_safe_cut(text.window(), options)) return cut;
    if (text.window().size() >= most) {
      return fail(ErrorCode::LimitExceeded,
                  {"this tokenizer has no safe place to cut within ", most, " bytes"});
    }
  }
}

}  // namespace tokload::cli
