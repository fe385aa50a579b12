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
  TOKLOAD_UNROLL
  for (unsigned i = 0; i < kFirstRun; ++i, cuts &= cuts - 1)
    first[i].end = first[i + 1].begin = base + Block::lowest(cuts);
  for (Range* run = first + kFirstRun; cuts != 0; run += kRun) {
    TOKLOAD_UNROLL
    for (unsigned i = 0; i < kRun; ++i, cuts &= cuts - 1)
      run[i].end = run[i + 1].begin = base + Block::lowest(cuts);
  }
}

}  // namespace tokload::TOKLOAD_DETAIL
