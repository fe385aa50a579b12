#pragma once

#include <string>

#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Runs spec::JoinWords.
class JoinWords final : public PreTokenizer {
 public:
  explicit JoinWords(std::string mark) : mark_(std::move(mark)) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    const std::string_view text = pieces.text.bytes;
    Rewriter joined = pieces.rewrite();
    std::uint32_t shift = 0;  // How far the output is ahead of the input, modulo 2^32.
    for (const Range piece : pieces.ranges) {
      const std::uint32_t begin = piece.begin + shift;
      for (std::uint32_t at = piece.begin; (at = skip(text, {at, piece.end}, false)) < piece.end;) {
        const std::uint32_t word = skip(text, {at, piece.end}, true);
        joined.remove(at, word);
        shift -= word - at;
        const bool follows_word = at != piece.begin || (pieces.continues && at == 0);
        if (follows_word && word < piece.end && !starts_with(text.substr(word), mark_)) {
          joined.write(mark_, word);
          shift += to_u32(mark_.size());
        }
        at = word;
      }
      if (piece.end + shift != begin) out.push_back({begin, piece.end + shift});
    }
    pieces.text = joined.finish();
    return {};
  }

 private:
  /// The end of the white space, or of the word, with which `range` starts.
  static std::uint32_t skip(std::string_view text, Range range, bool white_space) {
    while (!range.empty()) {
      const utf8::Char next = utf8::decode(&text[range.begin]);
      if (unicode::is_white_space(next.code) != white_space) break;
      range.begin += next.size;
    }
    return range.begin;
  }

  std::string mark_;
};

}  // namespace tokload::TOKLOAD_DETAIL
