#pragma once

#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// For each set bit `i` of `cuts`, ends the word that began at `start` at `base + i`, and starts
/// the next there.
template <class Block>
TOKLOAD_ALWAYS_INLINE void cut_words(Buffer<Range>& words, std::uint32_t& start, std::uint32_t base,
                                     std::uint64_t cuts) {
  // Writing in fixed runs, past the last cut, spares a branch that depends on the text.
  constexpr unsigned kFirstRun = 4, kRun = 10;
  Range* const first = words.room(64 + kRun);
  const unsigned count = count_bits(cuts);
  first->begin = start;
  TOKLOAD_UNROLL
  for (unsigned i = 0; i < kFirstRun; ++i, cuts &= cuts - 1)
    first[i].end = first[i + 1].begin = base + Block::lowest(cuts);
  for (Range* run = first + kFirstRun; cuts != 0; run += kRun) {
    TOKLOAD_UNROLL
    for (unsigned i = 0; i < kRun; ++i, cuts &= cuts - 1)
      run[i].end = run[i + 1].begin = base + Block::lowest(cuts);
  }
  start = first[count].begin;
  words.set_end(first + count);
}

}  // namespace tokload::TOKLOAD_DETAIL
