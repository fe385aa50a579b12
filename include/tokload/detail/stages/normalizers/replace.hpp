#pragma once

#include <string>
#include <utility>

#include "tokload/detail/regex/regex.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/stages/normalizers/scratch.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Replaces each match with fixed content, whose origin is that of the character before the end of
/// the match.
class Replace final : public Normalizer {
 public:
  /// `seen` holds each character that the pattern can take, look at or match beside.
  Replace(Regex pattern, CharSet seen, std::string content)
      : pattern_(std::move(pattern)), seen_(std::move(seen)), content_(std::move(content)) {}

  [[nodiscard]] bool is_tied(std::string_view text, std::string_view /*next*/) const override {
    return !(CharSet::of(text) & seen_).empty();
  }

  Status apply(Rewriter& text, bool continues) const override {
    const Text& input = text.input();
    const Borrowed<RangeList> borrowed;
    Buffer<Range>& matches = *borrowed;
    matches.clear();
    TOKLOAD_TRY(pattern_.find_all(input.bytes, matches, continues));
    if (std::uint64_t{matches.size()} * content_.size() > most_grown(input.size())) {
      return normalized_text_too_long();
    }
    for (const Range match : matches) {
      text.remove(match.begin, match.end);
      if (match.end == 0) {
        text.write(content_, Range{input.base, input.base});
      } else {
        text.write(content_, match.end - 1);
      }
    }
    return {};
  }

 private:
  Regex pattern_;
  CharSet seen_;
  std::string content_;
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
