#pragma once

#include "tokload/detail/stages/pre_tokenizers/word_bounds.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Splits by the class of each character: Whitespace, WhitespaceSplit, BertPreTokenizer, Digits,
/// Punctuation, CharDelimiterSplit, and patterns such as " ?[a-z]+". Characters in no class stay
/// together.
class ClassSplit final : public PreTokenizer {
 public:
  static constexpr std::size_t kMostGroups = 8;

  struct Classes {
    CharSet dropped;
    CharSet alone;                ///< Each is a piece.
    std::vector<CharSet> groups;  ///< They do not overlap, and each run of one is a piece.
    CharSet leaders;              ///< One of these, if in no group, goes with a run after it.
  };

  explicit ClassSplit(const Classes& classes)
      : flags_(sets_of(classes)), drops_(!classes.dropped.empty()) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    WordBounds bounds(pieces, drops_);
    bounds.mark<Rules>(flags_, NoOptions{});
    bounds.append_words(out);
    return {};
  }

 private:
  /// The sets from kGroupBits on spell the number of a character's group.
  enum Set : std::uint8_t { kKept, kAlone, kGrouped, kLeader, kGroupBits, kSets = kGroupBits + 3 };
  struct NoOptions {};

  TOKLOAD_COLD static std::vector<CharSet> sets_of(const Classes& classes) {
    std::vector<CharSet> sets(kSets);
    for (std::size_t group = 0; group < classes.groups.size(); ++group) {
      sets[kGrouped] = sets[kGrouped] | classes.groups[group];
      for (std::size_t set = kGroupBits, bits = group; bits != 0; ++set, bits /= 2) {
        if (bits % 2 != 0) sets[set] = sets[set] | classes.groups[group];
      }
    }
    sets[kKept] = ~classes.dropped;
    sets[kAlone] = classes.alone;
    sets[kLeader] = classes.leaders - sets[kGrouped];
    return sets;
  }

  template <class Block>
  class Rules {
   public:
    explicit Rules(NoOptions /*options*/) {}

    TOKLOAD_ALWAYS_INLINE Marks<Block> next(const Classified<Block>& text,
                                            const Masks<Block>& fences) {
      const ByteRuns<Block> alone = last_[kAlone].track(text.sets[kAlone], fences);
      Masks<Block> borders = last_[kGrouped].track(text.sets[kGrouped], fences).borders();
      TOKLOAD_UNROLL
      for (std::size_t set = kGroupBits; set < kSets; ++set)
        borders |= last_[set].track(text.sets[set], fences).borders();
      Marks<Block> marks;
      marks.dropped = ~text.sets[kKept];
      marks.led = text.sets[kGrouped] & last_[kLeader].track(text.sets[kLeader], fences).next;
      marks.starts = fences | ((alone.bytes | alone.next | (borders & ~marks.led)) &
                               ~text.continuations.bytes);
      return marks;
    }

   private:
    std::array<RunTracker<Block>, kSets> last_;
  };

  CharFlags flags_;
  bool drops_;
};

}  // namespace tokload::TOKLOAD_DETAIL
