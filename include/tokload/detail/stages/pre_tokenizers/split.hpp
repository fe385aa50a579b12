#pragma once

#include "tokload/detail/regex/regex.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Splits at the matches of any pattern.
class Split final : public PreTokenizer {
 public:
  Split(Regex regex, spec::Behavior behavior, bool invert)
      : regex_(std::move(regex)), behavior_(behavior), invert_(invert) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    // After an earlier stage most pieces hold no match, and one search passes over many of them.
    const bool keeps_gaps = behavior_ != spec::Behavior::Removed || !invert_;
    const Range* const end = pieces.ranges.end();
    for (const Range* next = pieces.ranges.begin(); next != end;) {
      if (keeps_gaps && end - next > 1) {
        const std::size_t first_match = regex_.earliest_match(pieces.text.bytes, next->begin);
        Range* to = out.room(static_cast<std::size_t>(end - next));
        while (next != end && next->end <= first_match) *to++ = *next++;
        out.set_end(to);
        if (next == end) break;
      }
      const Range piece = *next++;
      pieces.matches.clear();
      TOKLOAD_TRY(regex_.find_all(pieces.text[piece], pieces.matches,
                                  pieces.continues && piece.begin == 0));
      divide(piece, pieces.matches, out);
    }
    return {};
  }

  /// Whether a part stays with the one before it. A delimiter is a match or, inverted, a gap.
  static bool joins(spec::Behavior behavior, bool after_delimiter, bool is_delimiter) {
    switch (behavior) {
      case spec::Behavior::MergedWithPrevious: return is_delimiter && !after_delimiter;
      case spec::Behavior::MergedWithNext: return after_delimiter && !is_delimiter;
      case spec::Behavior::Contiguous: return is_delimiter == after_delimiter;
      default: return false;
    }
  }

 private:
  void divide(Range piece, const Buffer<Range>& matches, Buffer<Range>& out) const {
    Range* next = out.room(2 * matches.size() + 1);
    Range open{piece.begin, piece.begin};
    bool after_delimiter = false;
    const auto take = [&](std::uint32_t end, bool is_delimiter) {
      if (!joins(behavior_, after_delimiter, is_delimiter)) {
        if (!open.empty()) *next++ = open;
        open.begin = open.end;
      }
      open.end = end;
      if (is_delimiter && behavior_ == spec::Behavior::Removed) open.begin = end;
      after_delimiter = is_delimiter;
    };
    for (const Range match : matches) {
      if (piece.begin + match.begin != open.end) take(piece.begin + match.begin, invert_);
      take(piece.begin + match.end, !invert_);
    }
    if (open.end != piece.end) take(piece.end, invert_);
    if (!open.empty()) *next++ = open;
    out.set_end(next);
  }

  Regex regex_;
  spec::Behavior behavior_;
  bool invert_;
};

}  // namespace tokload::TOKLOAD_DETAIL
