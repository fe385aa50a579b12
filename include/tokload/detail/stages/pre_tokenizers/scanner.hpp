// Splits as a SplitFamily's regular expression would, in three passes over a bit for each byte.
//
//   1. Mark: block_rules.hpp finds the starts of words, at a fixed stride.
//   2. Mend: the few places that it has marked are settled, from left to right.
//   3. Cut: word_bounds.hpp turns the bits into ranges.
//
// Mending a doubt reads words one by one with WordRules, which is exact from any true start, since
// no pattern looks behind. It begins two starts back: all earlier marks are settled by then, so at
// most the last start is a wrong guess. It stops at the first true start after the doubt that the
// masks have too, because at a start the masks remember nothing that could make them go wrong.
// It never goes back over what is settled, so any text takes linear time.
#pragma once

#include "tokload/detail/stages/pre_tokenizers/block_rules.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The second pass.
class StartMender {
 public:
  StartMender(const WordRules& rules, const WordBounds& bounds, const Range* first_piece)
      : rules_(rules), bounds_(bounds), starts_(bounds.starts), piece_(first_piece) {}

  TOKLOAD_NOINLINE void mend() {
    for (std::uint32_t base = 0; base < bounds_.text.size(); base += simd::kBlock) {
      std::uint64_t left = bounds_.fixes.block_of(base) | bounds_.doubts.block_of(base);
      for (; left != 0; left &= left - 1) {
        const std::uint32_t at = base + lowest_bit(left);
        if (at < settled_) continue;
        while (at >= piece_->end) ++piece_;
        settled_ = greater(settled_, piece_->begin);
        if (bounds_.doubts.has(at)) {
          read_again(at);
        } else if (bounds_.text[at] == '\'') {
          add_contraction(at);
        } else if (is_ascii_digit(at)) {
          add_digit_groups(at);
        } else if (const std::uint32_t guess = start_before(at); guess != settled_) {
          starts_.clear(guess);
        }
      }
    }
  }

 private:
  [[nodiscard]] std::string_view rest(std::uint32_t at) const {
    return {&bounds_.text[at], piece_->end - at};
  }

  /// The last start before `at`, but no further back than what is settled.
  [[nodiscard]] std::uint32_t start_before(std::uint32_t at) const {
    if (at == settled_) return at;
    std::size_t block = at / simd::kBlock;
    std::uint64_t earlier = starts_.blocks[block] & (BitRow::bit(at) - 1);
    while (earlier == 0) earlier = starts_.blocks[--block];
    return to_u32(block * simd::kBlock) + highest_bit(earlier);
  }

  [[nodiscard]] bool is_ascii_digit(std::uint32_t at) const {
    return bounds_.text[at] >= '0' && bounds_.text[at] <= '9';
  }

  void add_digit_groups(std::uint32_t at) {
    const std::uint32_t end = piece_->end;
    for (starts_.set(at); end - at > 3 && is_ascii_digit(at + 1) && is_ascii_digit(at + 2) &&
                          is_ascii_digit(at + 3);)
      starts_.set(at += 3);
    settled_ = at;
  }

  void add_contraction(std::uint32_t at) {
    const bool is_ending = rules_.cased();
    if (is_ending && at == settled_) return;  // The word before it has had its ending.
    const std::string_view text = rest(at);
    const std::uint32_t size = rules_.contraction(text);
    if (size == 0) return;
    // The masks take letters after it for more of the same word, which matters for cases and marks.
    const bool matters = is_ending || rules_.family().words == SplitFamily::Words::Phrases;
    if (matters && size < text.size() && rules_.starts_with_letter(text.substr(size)))
      return read_again(at);
    if (is_ending) starts_.clear(at);
    starts_.clear(at + 1);
    starts_.clear(at + size - 1);
    settled_ = at + size;
    if (size < text.size()) starts_.set(settled_);
  }

  TOKLOAD_NOINLINE void read_again(std::uint32_t doubt) {
    for (settled_ = start_before(start_before(doubt));;) {
      const std::uint32_t end = settled_ + rules_.first_word(rest(settled_));
      while (++settled_ < end) starts_.clear(settled_);
      if (end == piece_->end || (end > doubt && starts_.has(end))) return;
      starts_.set(end);
    }
  }

  const WordRules& rules_;
  const WordBounds& bounds_;
  BitRow starts_;
  const Range* piece_;         ///< The one that holds the mark in hand.
  std::uint32_t settled_ = 0;  ///< A true start, up to which all is right.
};

class Scanner final : public PreTokenizer {
 public:
  explicit Scanner(SplitFamily family) : rules_(std::move(family)) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    const SplitOptions& options = rules_.family();
    WordBounds bounds(pieces, options.drops_spaces);
    bool is_unsettled = bounds.mark<BlockRules>(rules_.flags(), options);
    if (options.last_space_whole) {
      for (const Range piece : pieces.ranges) {
        if (!rules_.ends_with_space(pieces.text[piece])) continue;
        bounds.doubts.set(piece.end - 1);
        is_unsettled = true;
      }
    }
    if (is_unsettled) StartMender(rules_, bounds, pieces.ranges.data()).mend();
    bounds.append_words(out);
    return {};
  }

 private:
  WordRules rules_;
};

}  // namespace tokload::TOKLOAD_DETAIL
