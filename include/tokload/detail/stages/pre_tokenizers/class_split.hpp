#pragma once

#include "tokload/detail/stages/pre_tokenizers/word_bounds.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Splits by the class of each character: Whitespace, WhitespaceSplit, BertPreTokenizer, Digits,
/// Punctuation, CharDelimiterSplit, and patterns such as " ?[a-z]+". Characters in no class stay
/// together.
class ClassSplit final : public PreTokenizer {
 public:
  struct Classes {
    CharSet dropped;
    CharSet alone;    ///< Each is a piece.
    CharSet grouped;  ///< Each run is a piece.
    CharSet leaders;  ///< One of these, if not grouped itself, goes with a run that follows it.
  };

  explicit ClassSplit(const Classes& classes)
      : flags_(
            {~classes.dropped, classes.alone, classes.grouped, classes.leaders - classes.grouped}),
        drops_(!classes.dropped.empty()) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    WordBounds bounds(pieces, drops_);
    bounds.mark<Rules>(flags_, NoOptions{});
    bounds.append_words(out);
    return {};
  }

 private:
  enum Set : std::uint8_t { kKept, kAlone, kGrouped, kLeader };
  struct NoOptions {};

  template <class Block>
  class Rules {
   public:
    explicit Rules(NoOptions /*options*/) {}

    TOKLOAD_ALWAYS_INLINE Marks<Block> next(const Classified<Block>& text,
                                            const Masks<Block>& fences) {
      const ByteRuns<Block> alone = alone_.track(text.sets[kAlone], fences),
                            grouped = grouped_.track(text.sets[kGrouped], fences);
      Marks<Block> marks;
      marks.dropped = ~text.sets[kKept];
      marks.led = grouped.bytes & leader_.track(text.sets[kLeader], fences).next;
      marks.starts = fences | ((alone.bytes | alone.next | (grouped.borders() & ~marks.led)) &
                               ~text.continuations.bytes);
      return marks;
    }

   private:
    RunTracker<Block> alone_, grouped_, leader_;
  };

  CharFlags flags_;
  bool drops_;
};

}  // namespace tokload::TOKLOAD_DETAIL
