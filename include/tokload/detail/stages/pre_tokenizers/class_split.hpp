#pragma once

#include "tokload/detail/stages/pre_tokenizers/char_flags.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Splits by the class of each character: Whitespace, WhitespaceSplit, BertPreTokenizer, Digits,
/// Punctuation and CharDelimiterSplit. Characters in no class stay together.
class ClassSplit final : public PreTokenizer {
 public:
  struct Classes {
    CharSet dropped;
    CharSet alone;    ///< Each is a piece.
    CharSet grouped;  ///< Each run is a piece.
  };

  explicit ClassSplit(const Classes& classes)
      : flags_({classes.dropped, classes.alone, classes.grouped}) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    simd::run<ClassSplit>(flags_, pieces, out);
    return {};
  }

  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(const CharFlags& flags, const Pieces& pieces,
                                        Buffer<Range>& out) {
    for (const Range piece : pieces.ranges) {
      // The classes of the byte before the block; `kept` also says that a piece is open.
      std::uint64_t kept_before = 0, alone_before = 0, grouped_before = 0;
      std::uint32_t open = 0;
      for (std::uint32_t base = piece.begin; base < piece.end;) {
        const auto block = flags.classify<Block>(pieces.text[{base, piece.end}]);
        const unsigned size =
            piece.end - base < simd::kBlock ? piece.end - base : highest_bit(~block.continuations);
        const std::uint64_t kept = ~block.template in_set<0>();
        const std::uint64_t alone = block.template in_set<1>(),
                            grouped = block.template in_set<2>();
        const std::uint64_t after_kept = kept << 1 | kept_before;
        const std::uint64_t borders = low_bits(size) & ~block.continuations &
                                      ((kept ^ after_kept) | alone | alone << 1 | alone_before |
                                       (grouped ^ (grouped << 1 | grouped_before)));

        Range* const ranges = out.room(2 * simd::kBlock);
        ranges->begin = open;
        write<Block>(borders & kept, base, ranges + kept_before, &Range::begin);
        const unsigned ended = write<Block>(borders & after_kept, base, ranges, &Range::end);
        out.set_end(ranges + ended);
        open = ranges[ended].begin;

        kept_before = kept >> (size - 1) & 1;
        alone_before = alone >> (size - 1) & 1;
        grouped_before = grouped >> (size - 1) & 1;
        base += size;
      }
      if (kept_before != 0) out.push_back({open, piece.end});
    }
  }

 private:
  /// Writes the position of each set bit, and a few more, to one field of `ranges`.
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE unsigned write(std::uint64_t bits, std::uint32_t base, Range* ranges,
                                              std::uint32_t Range::* field) {
    constexpr unsigned kRun = 16;
    const unsigned count = count_bits(bits);
    for (unsigned done = 0; done < count; done += kRun) {
      TOKLOAD_UNROLL
      for (unsigned i = 0; i < kRun; ++i, bits &= bits - 1) {
        ranges[done + i].*field = base + Block::lowest(bits);
      }
    }
    return count;
  }

  CharFlags flags_;
};

}  // namespace tokload::TOKLOAD_DETAIL
