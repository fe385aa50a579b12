// What the types for a block of 64 bytes have in common.
//
// Each block type has:
//   Block(const void*)      loads 64 bytes
//   store(void*)
//   bit<N>()                a mask with bit i set where byte i has bit N set
//   planes()                all eight of those masks
//   equal(byte), in(set)    a mask of the bytes that are equal to `byte`, or in `set`
//   translate(AsciiTable)   replaces each ASCII byte from a table, and the others with 0
//   translate(LeadTable)    replaces each byte from a table, by its low six bits
//   take_if_less(a, b, c)   takes the byte of block `c` wherever a's is less than b's, as signed
//   Lanes                   a register of 64-bit numbers, for masks.hpp, and if it has several:
//   any(lanes)              static: whether any bit of one is set
//   move_up(a, b, to)       static: the last number of `a`, and then all but the last of `b`
//   least(numbers, count)   static: the least 32-bit number in `count` blocks, which is not 0
//   place_in_seven(...)     static: as `find_in_seven`
//   lowest(uint64_t)        static: the position of the lowest set bit, or anything for 0
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/detail/support/bits.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#define TOKLOAD_HAS_AVX2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define TOKLOAD_HAS_NEON 1
#endif

namespace tokload::TOKLOAD_DETAIL {

/// A set of byte values, laid out for a shuffle: a row for each top bit and low nibble.
class ByteSet {
 public:
  constexpr ByteSet() = default;
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char byte : bytes) add(byte_of(byte));
  }
  constexpr void add(std::uint8_t byte) { rows_[row_of(byte)] |= bit_of(byte); }
  constexpr void add(std::uint8_t first, std::uint8_t last) {
    for (unsigned byte = first; byte <= last; ++byte) add(static_cast<std::uint8_t>(byte));
  }
  [[nodiscard]] constexpr bool contains(std::uint8_t byte) const {
    return (rows_[row_of(byte)] & bit_of(byte)) != 0;
  }
  [[nodiscard]] const std::uint8_t* rows() const { return rows_.data(); }

 private:
  static constexpr unsigned row_of(unsigned byte) { return (byte >> 7 << 4) | (byte & 15); }
  static constexpr std::uint8_t bit_of(unsigned byte) {
    return static_cast<std::uint8_t>(1U << (byte >> 4 & 7));
  }
  std::array<std::uint8_t, 32> rows_{};
};

/// The first place of `wanted` among seven of eight numbers, or 7. It uses only instructions that
/// every CPU of the target has.
TOKLOAD_ALWAYS_INLINE unsigned find_in_seven(const std::uint32_t* numbers, std::uint32_t wanted) {
#if defined(TOKLOAD_HAS_AVX2)
  const __m128i all = _mm_set1_epi32(static_cast<int>(wanted));
  const __m128i equal = _mm_packs_epi32(_mm_cmpeq_epi32(load<__m128i>(numbers), all),
                                        _mm_cmpeq_epi32(load<__m128i>(numbers + 4), all));
  return lowest_bit(to_u32(_mm_movemask_epi8(equal)) | 1U << 14) / 2;
#elif defined(TOKLOAD_HAS_NEON)
  const uint32x4_t all = vdupq_n_u32(wanted);
  const uint16x8_t equal = vcombine_u16(vmovn_u32(vceqq_u32(vld1q_u32(numbers), all)),
                                        vmovn_u32(vceqq_u32(vld1q_u32(numbers + 4), all)));
  const std::uint64_t bytes = vget_lane_u64(vreinterpret_u64_u8(vmovn_u16(equal)), 0);
  return lowest_bit(bytes | std::uint64_t{1} << 56) / 8;
#else
  unsigned equal = 1U << 7;
  for (unsigned at = 0; at < 7; ++at) equal |= unsigned{numbers[at] == wanted} << at;
  return lowest_bit(equal);
#endif
}

namespace simd {

inline constexpr std::size_t kBlock = 64;
inline constexpr std::size_t kMostLanes = 8;

// Only GCC and Clang have operators for registers.
#if defined(__GNUC__)
#define TOKLOAD_LANES(count) std::uint64_t __attribute__((vector_size(8 * (count))))
#else
#define TOKLOAD_LANES(count) std::uint64_t
#endif

/// What `translate` looks bytes up in.
template <std::size_t Size>
class ByteTable {
 public:
  ByteTable() = default;
  explicit ByteTable(const std::uint8_t* values) {
    for (std::size_t at = 0; at < Size; ++at) {
      values_[at] = values[at];
      steps_[at] = static_cast<std::uint8_t>(values[at] ^ (at < 16 ? 0 : values[at - 16]));
    }
  }
  [[nodiscard]] const std::uint8_t* values() const { return values_.data(); }
  /// Each row of 16 XORed with the row before, for CPUs that shuffle only 16 bytes.
  [[nodiscard]] const std::uint8_t* steps() const { return steps_.data(); }

 private:
  std::array<std::uint8_t, Size> values_{}, steps_{};
};
using AsciiTable = ByteTable<128>;
using LeadTable = ByteTable<64>;  ///< Has a place for each first byte of a longer character.

/// For each bit of a byte, the mask of the bytes that have it.
using Planes = std::array<std::uint64_t, 8>;

template <class Block>
TOKLOAD_ALWAYS_INLINE Planes planes_one_by_one(const Block& block) {
  return {block.template bit<0>(), block.template bit<1>(), block.template bit<2>(),
          block.template bit<3>(), block.template bit<4>(), block.template bit<5>(),
          block.template bit<6>(), block.template bit<7>()};
}

}  // namespace simd
}  // namespace tokload::TOKLOAD_DETAIL
