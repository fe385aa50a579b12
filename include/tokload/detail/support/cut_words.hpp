#pragma once

#include <type_traits>

#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// For each set bit `i` of `cuts`, ends the word that began at `start` at `base + i`, and starts
/// the next there.
template <class Block>
TOKLOAD_ALWAYS_INLINE void cut_words(Buffer<Range>& words, std::uint32_t& start, std::uint32_t base,
                                     std::uint64_t cuts) {
  // Writing in fixed runs, past the last cut, spares a branch that depends on the text.
  constexpr unsigned kFirstRun = 4, kRun = 14, kMostBeyond = 24;
  Range* const first = words.room(simd::kBlock + kMostBeyond);
  words.set_end(first + count_bits(cuts));
  first->begin = start;
  start = cuts == 0 ? start : base + highest_bit(cuts | 1);
#if defined(TOKLOAD_HAS_AVX2)
  if constexpr (std::is_same_v<Block, simd::Avx512>) {
    return Block::write_positions_twice(cuts, base, &first->end);
  }
#endif
  // One store has the end of a word and the start of the next, which are the same number.
  constexpr std::uint64_t kTwice = 0x100000001;
  const std::uint64_t bases = base * kTwice;
  char* to = reinterpret_cast<char*>(first) + sizeof first->begin;
  TOKLOAD_UNROLL
  for (unsigned i = 0; i < kFirstRun; ++i, cuts &= cuts - 1, to += sizeof(Range))
    store(to, bases + Block::lowest(cuts) * kTwice);
  while (cuts != 0) {
    TOKLOAD_UNROLL
    for (unsigned i = 0; i < kRun; ++i, cuts &= cuts - 1, to += sizeof(Range))
      store(to, bases + Block::lowest(cuts) * kTwice);
  }
}

}  // namespace tokload::TOKLOAD_DETAIL
