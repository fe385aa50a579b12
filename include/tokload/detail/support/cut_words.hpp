// Turns masks of the places where a text is cut into the ranges of its words.
#pragma once

#include <array>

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
  if constexpr (simd::kIsAvx512<Block>)
    return Block::write_positions_twice(cuts, base, &first->end);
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

/// For each value of a byte, the positions of its set bits: one in each byte, the lowest first.
inline constexpr std::array<std::uint64_t, 256> kSetBits = [] {
  std::array<std::uint64_t, 256> positions{};
  for (std::size_t byte = 1; byte < positions.size(); ++byte) {
    std::uint64_t lowest = 0;
    while ((byte >> lowest & 1) == 0) ++lowest;
    positions[byte] = positions[byte & (byte - 1)] << 8 | lowest;
  }
  return positions;
}();

/// Cuts a whole text of `size` bytes into words, with a mask of `cuts` for each of its blocks.
template <class Block>
TOKLOAD_ALWAYS_INLINE void cut_all_words(Buffer<Range>& words, const std::uint64_t* cuts,
                                         std::uint32_t size) {
  std::uint32_t start = 0;
  constexpr std::uint32_t kSpan = 256, kRun = 16;
  if (simd::kIsAvx512<Block> || size <= kSpan) {
    for (std::uint32_t base = 0; base < size; base += simd::kBlock)
      cut_words<Block>(words, start, base, *cuts++);
    return words.push_back({start, size});
  }
  // Without an instruction for it, a span's cuts are quickest listed as bytes, eight bits at a time
  // from a table, and then widened in fixed runs.
  std::uint8_t listed[kSpan + kRun] = {};
  for (std::uint32_t base = 0; base < size; base += kSpan) {
    std::size_t count = 0;
    for (std::uint32_t at = 0; at < lesser(kSpan, size - base); at += simd::kBlock) {
      const std::uint64_t bits = *cuts++;
      // The product sums the counts: each byte holds the number of cuts up to its own end.
      const std::uint64_t counts_up_to = count_bits_of_bytes(bits) * in_each_byte(1);
      std::uint64_t offsets = in_each_byte(1) * at;
      TOKLOAD_UNROLL
      for (unsigned shift = 0; shift < 64; shift += 8, offsets += in_each_byte(8))
        store(listed + count + (counts_up_to << 8 >> shift & 0xFF),
              kSetBits[bits >> shift & 0xFF] + offsets);
      count += to_u32(counts_up_to >> 56);
    }
    Range* const first = words.room(kSpan + kRun);
    first->begin = start;
    for (std::size_t done = 0; done < count; done += kRun) {
      std::uint32_t twice[2 * kRun];
      for (std::size_t i = 0; i < kRun; ++i)
        twice[2 * i] = twice[2 * i + 1] = base + listed[done + i];
      std::memcpy(reinterpret_cast<char*>(first + done) + sizeof start, twice, sizeof twice);
    }
    words.set_end(first + count);
    if (count != 0) start = base + listed[count - 1];
  }
  words.push_back({start, size});
}

}  // namespace tokload::TOKLOAD_DETAIL
