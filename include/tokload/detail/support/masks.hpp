// Arithmetic on masks that have a bit for each byte of a text, the first byte lowest.
//
// The masks of a text act as one long number, which is worked on a register at a time: 64 bytes to
// a lane, and as many lanes as the CPU has. "The byte after one of these" is then a shift, and
// "from here to the end of the run" an addition. Both carry one bit from each lane to the next.
#pragma once

#include <cstdint>
#include <utility>

#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The masks of a few blocks in a row. Like a block, it is only for TOKLOAD_ALWAYS_INLINE
/// functions.
template <class Block>
struct Masks {
  using Lanes = typename Block::Lanes;
  Lanes lanes;

  // Spelled out, or GCC fills and copies these piecemeal through memory.
  // NOLINTBEGIN(modernize-use-equals-default)
  TOKLOAD_ALWAYS_INLINE Masks() : lanes{} {}
  TOKLOAD_ALWAYS_INLINE Masks(const Lanes& all) : lanes(all) {}
  TOKLOAD_ALWAYS_INLINE Masks(const Masks& other) : lanes(other.lanes) {}
  TOKLOAD_ALWAYS_INLINE Masks& operator=(const Masks& other) {
    lanes = other.lanes;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default)

  static constexpr std::size_t kBlocks = sizeof(Lanes) * 8 / simd::kBlock;

  static TOKLOAD_ALWAYS_INLINE Masks from(const std::uint64_t* masks) {
    Masks loaded;
    std::memcpy(&loaded.lanes, masks, sizeof lanes);
    return loaded;
  }
  TOKLOAD_ALWAYS_INLINE void store(std::uint64_t* masks) const {
    std::memcpy(masks, &lanes, sizeof lanes);
  }

  TOKLOAD_ALWAYS_INLINE Masks operator~() const { return {~lanes}; }
  TOKLOAD_ALWAYS_INLINE Masks operator&(const Masks& other) const { return {lanes & other.lanes}; }
  TOKLOAD_ALWAYS_INLINE Masks operator|(const Masks& other) const { return {lanes | other.lanes}; }
  TOKLOAD_ALWAYS_INLINE Masks operator^(const Masks& other) const { return {lanes ^ other.lanes}; }
  TOKLOAD_ALWAYS_INLINE void operator&=(const Masks& other) { lanes &= other.lanes; }
  TOKLOAD_ALWAYS_INLINE void operator|=(const Masks& other) { lanes |= other.lanes; }
  // These carry nothing from lane to lane.
  TOKLOAD_ALWAYS_INLINE Masks operator+(const Masks& other) const { return {lanes + other.lanes}; }
  TOKLOAD_ALWAYS_INLINE Masks operator<<(int bits) const { return {lanes << bits}; }
  TOKLOAD_ALWAYS_INLINE Masks operator>>(int bits) const { return {lanes >> bits}; }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE bool any() const {
    if constexpr (kBlocks == 1) {
      return lanes != 0;
    } else {
      return Block::any(&lanes);
    }
  }

  /// In each lane, the lane before it. The first one's is the last of `before`.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Masks moved_up(const Masks& before) const {
    if constexpr (kBlocks == 1) {
      return before;
    } else {
      Masks moved;
      Block::move_up(&before.lanes, &lanes, &moved.lanes);
      return moved;
    }
  }
  /// The bytes that come `count` after one of these, or of those `before` them.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Masks advanced(int count, const Masks& before) const {
    return (*this << count) + (moved_up(before) >> (64 - count));
  }
  /// What advancing by one byte brings into each lane.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Masks carries(const Masks& before) const {
    return moved_up(before) >> 63;
  }
};

/// Some bytes of a text, and the bytes that come next after one of them.
template <class Block>
struct ByteRuns {
  Masks<Block> bytes, next;

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Masks<Block> firsts() const { return bytes & ~next; }
  /// The byte just past each run.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Masks<Block> ends() const { return next & ~bytes; }
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Masks<Block> borders() const { return bytes ^ next; }
};

/// Follows one kind of byte through a text, and must be given each part of it once, in order.
/// Nothing is seen across a fence: a byte in `fences` comes after no other.
template <class Block>
class RunTracker {
 public:
  using Mask = Masks<Block>;

  TOKLOAD_ALWAYS_INLINE ByteRuns<Block> track(const Mask& bytes, const Mask& fences) {
    const Mask next = bytes.advanced(1, before_) & ~fences;
    before_ = bytes;
    return {bytes, next};
  }

  /// The runs that start at `seeds` and go on over the bytes of `over`.
  TOKLOAD_ALWAYS_INLINE ByteRuns<Block> spread(const Mask& seeds, const Mask& over,
                                               const Mask& fences) {
    // Adding a seed to the path carries up to the end of its stretch, and clears it on the way.
    const Mask path = (over & ~fences) | seeds;
    Mask runs = seeds | (path & ~(path + seeds));
    // Each round takes the runs one lane further. Only one that fills a lane needs a second.
    while (true) {
      const Mask carries = runs.carries(before_), added = path & ~(path + carries) & ~runs;
      runs |= added;
      if (TOKLOAD_LIKELY(!(added >> 63).any())) {
        before_ = runs;
        return {runs, (runs << 1 | carries) & ~fences};
      }
    }
  }

 private:
  Mask before_;
};

}  // namespace tokload::TOKLOAD_DETAIL
