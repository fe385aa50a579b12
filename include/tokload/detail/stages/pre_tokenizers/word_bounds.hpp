// Splitting by a bit for each byte, as the scanner and the split by classes both do it.
//
// The pieces that earlier stages made become bits: a fence where each begins or ends. A stage's
// rules then go over the whole text once, at a fixed stride, however small the pieces are, and
// add a bit where each word starts. Last, the bits become ranges again.
#pragma once

#include <algorithm>

#include "tokload/detail/stages/pre_tokenizers/char_flags.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/support/cut_words.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A bit for each byte of a text.
struct BitRow {
  std::uint64_t* blocks;

  static std::uint64_t bit(std::size_t at) { return std::uint64_t{1} << at % simd::kBlock; }
  [[nodiscard]] std::uint64_t& block_of(std::size_t at) const { return blocks[at / simd::kBlock]; }
  [[nodiscard]] bool has(std::size_t at) const { return (block_of(at) & bit(at)) != 0; }
  void set(std::size_t at) const { block_of(at) |= bit(at); }
  void clear(std::size_t at) const { block_of(at) &= ~bit(at); }
  void flip(std::size_t at) const { block_of(at) ^= bit(at); }
};

/// What a stage's rules find in a part of the text.
template <class Block>
struct Marks {
  Masks<Block> starts;  ///< With the fences.
  Masks<Block> led;     ///< A word starts at the character before each of these.
  Masks<Block> joined;  ///< None starts at the byte before each of these, after all.
  Masks<Block> dropped, fixes, doubts;
};

/// The rows of bits for one run of a stage, in the memory of its pieces.
class WordBounds {
 public:
  /// `drops` says that the stage leaves some text out.
  WordBounds(Pieces& pieces, bool drops) : text(pieces.text.bytes) {
    // A row has a block before the text, and room for a whole register from its last block.
    const std::size_t row = 1 + text.size() / simd::kBlock + simd::kMostLanes;
    pieces.bits.resize(5 * row);
    std::uint64_t* const first = pieces.bits.data() + 1;
    starts = {first};
    kept = {first + row};
    fixes = {first + 2 * row};
    doubts = {first + 3 * row};
    wide_led_ = {first + 4 * row};
    is_fenced_ = pieces.ranges.size() != 1 || pieces.ranges[0].size() != text.size();
    if (is_fenced_) add_fences(pieces.ranges, row);
    has_gaps_ = had_gaps_ || drops;
  }

  /// Runs `Rules<Block>(options)` over the text, and returns whether any fix or doubt came of it.
  template <template <class> class Rules, class Options>
  bool mark(const CharFlags& flags, const Options& options) {
    using Kernel = MarkKernel<Rules, Options>;
    // One lane at a time has less to set up. It still classifies with the CPU's best.
    constexpr std::size_t kShort = 3 * simd::kBlock;
    return text.size() <= kShort ? simd::run_portable<Kernel>(*this, flags, options)
                                 : simd::run_widest<Kernel>(*this, flags, options);
  }

  void append_words(Buffer<Range>& out) const { simd::run_widest<CutKernel>(*this, out); }

  std::string_view text;
  BitRow starts{};
  BitRow kept{};             ///< The bytes that are in a word. Only set if some are not.
  BitRow fixes{}, doubts{};  ///< What the rules leave to be settled; see scanner.hpp.

 private:
  TOKLOAD_NOINLINE void add_fences(const Buffer<Range>& pieces, std::size_t row) {
    std::fill_n(starts.blocks, 2 * row - 1, 0);
    std::uint32_t end = 0;
    const auto add_gap = [&](std::size_t gap_end) {
      had_gaps_ = true;
      starts.set(end);
      kept.flip(end);
      kept.flip(gap_end);
    };
    for (const Range piece : pieces) {
      if (piece.begin != end) add_gap(piece.begin);
      starts.set(piece.begin);
      end = piece.end;
    }
    if (end != text.size()) add_gap(text.size());
    // So far `kept` has the places where it changes. Each bit becomes the XOR of those up to it.
    std::uint64_t before = ~std::uint64_t{0};
    for (std::size_t at = 0; had_gaps_ && at < text.size(); at += simd::kBlock) {
      std::uint64_t& block = kept.block_of(at);
      for (unsigned shift = 1; shift < simd::kBlock; shift *= 2) block ^= block << shift;
      block ^= before;
      before = 0 - (block >> 63);
    }
  }

  template <template <class> class Rules, class Options>
  struct MarkKernel {
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE bool run(const WordBounds& self, const CharFlags& flags,
                                          const Options& options) {
      using Mask = Masks<Block>;
      CharFlags::Stripe stripe;
      CharFlags::Reader<Block> reader;
      Rules<Block> rules(options);
      Mask unsettled, any_wide, starts_before;
      for (std::size_t at = 0; at < self.text.size(); at += Mask::kBlocks * simd::kBlock) {
        const std::size_t block = at / simd::kBlock;
        const Classified<Block>& part = reader.next(flags, self.text, at, stripe);
        std::uint64_t* const starts = self.starts.blocks + block;
        const Marks<Block>& marks = rules.next(part, self.is_fenced_ ? Mask::from(starts) : Mask());
        Mask kept = part.inside & ~marks.dropped;
        if (self.had_gaps_) kept &= Mask::from(self.kept.blocks + block);
        if (self.has_gaps_) kept.store(self.kept.blocks + block);
        (marks.fixes & kept).store(self.fixes.blocks + block);
        (marks.doubts & kept).store(self.doubts.blocks + block);
        unsettled |= (marks.fixes | marks.doubts) & kept;

        // One byte back from the first of a block is in the block before, so the second store
        // writes the starts again, a block further back.
        const Mask led = marks.led & kept, wide = led & part.continuations.next;
        const Mask narrow = led ^ wide, joined = marks.joined & kept;
        const Mask found = ((marks.starts & part.inside) | narrow >> 1) & ~(joined >> 1);
        found.store(starts);
        ((found.moved_up(starts_before) | narrow << 63) & ~(joined << 63)).store(starts - 1);
        starts_before = found;
        wide.store(self.wide_led_.blocks + block);
        any_wide |= wide;
      }
      if (any_wide.any()) self.add_wide_leaders();
      return unsettled.any();
    }
  };

  TOKLOAD_NOINLINE void add_wide_leaders() const {
    for (std::size_t base = 0; base < text.size(); base += simd::kBlock) {
      for (std::uint64_t left = wide_led_.block_of(base); left != 0; left &= left - 1)
        starts.set(utf8::char_start(text, base + lowest_bit(left) - 1));
    }
  }

  struct CutKernel {
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE void run(const WordBounds& self, Buffer<Range>& out) {
      const std::uint32_t size = to_u32(self.text.size());
      const std::uint64_t *starts = self.starts.blocks, *kept = self.kept.blocks;
      std::uint32_t open = 0;  // The start of the word that has not ended yet.
      if (!self.has_gaps_) {
        self.starts.clear(0);  // No word ends there.
        return cut_all_words<Block>(out, starts, size);
      }
      std::uint64_t is_open = 0;
      for (std::uint32_t base = 0; base < size; base += simd::kBlock, ++starts, ++kept) {
        const std::uint64_t after_kept = *kept << 1 | is_open;
        const std::uint64_t begins = *kept & (*starts | ~after_kept),
                            ends = after_kept & (*starts | ~*kept);
        Range* const words = out.room(2 * simd::kBlock);
        words->begin = open;
        write<Block>(begins, base, words + is_open, &Range::begin);
        write<Block>(ends, base, words, &Range::end);
        out.set_end(words + count_bits(ends));
        open = out.end()->begin;
        is_open = *kept >> 63;
      }
      if (is_open != 0) out.push_back({open, size});
    }

    /// Writes the position of each set bit, and a few more, to one field of `words`.
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE void write(std::uint64_t bits, std::uint32_t base, Range* words,
                                            std::uint32_t Range::* field) {
      constexpr unsigned kRun = 16;
      for (; bits != 0; words += kRun) {
        TOKLOAD_UNROLL
        for (unsigned i = 0; i < kRun; ++i, bits &= bits - 1)
          words[i].*field = base + Block::lowest(bits);
      }
    }
  };

  BitRow wide_led_{};       ///< The bytes that are led by a character of several bytes.
  bool is_fenced_ = false;  ///< Whether the pieces are other than the whole text.
  bool had_gaps_ = false, has_gaps_ = false;  ///< Before this stage, and after it.
};

}  // namespace tokload::TOKLOAD_DETAIL
