// A block in four registers of NEON.
#pragma once

#include "tokload/detail/support/simd/portable.hpp"

#if defined(TOKLOAD_HAS_NEON)

namespace tokload::TOKLOAD_DETAIL::simd {

class Neon {
 public:
  using Lanes = TOKLOAD_LANES(2);

  explicit Neon(const void* from) : bytes_(vld1q_u8_x4(static_cast<const std::uint8_t*>(from))) {}
  void store(void* to) const { vst1q_u8_x4(static_cast<std::uint8_t*>(to), bytes_); }

  template <int N>
  [[nodiscard]] std::uint64_t bit() const {
    return gather([](uint8x16_t bytes) { return vtstq_u8(bytes, vdupq_n_u8(1U << N)); });
  }
  /// Transposes the bits in three rounds, for a third of the work of eight calls of `bit`.
  [[nodiscard]] Planes planes() const {
    const uint8x16x2_t front = trade<1>(bytes_.val[0], bytes_.val[1]),
                       back = trade<1>(bytes_.val[2], bytes_.val[3]);
    const uint8x16x2_t even = trade<2>(front.val[0], back.val[0]),
                       odd = trade<2>(front.val[1], back.val[1]);
    const uint8x16x2_t low = trade<4>(even.val[0], odd.val[0]),
                       high = trade<4>(even.val[1], odd.val[1]);
    Planes planes;
    const auto take = [&planes](std::size_t first, uint8x16_t two) {
      planes[first] = vgetq_lane_u64(vreinterpretq_u64_u8(two), 0);
      planes[first + 1] = vgetq_lane_u64(vreinterpretq_u64_u8(two), 1);
    };
    take(0, low.val[0]);
    take(2, high.val[0]);
    take(4, low.val[1]);
    take(6, high.val[1]);
    return planes;
  }
  [[nodiscard]] std::uint64_t equal(std::uint8_t byte) const {
    return gather([byte](uint8x16_t bytes) { return vceqq_u8(bytes, vdupq_n_u8(byte)); });
  }
  [[nodiscard]] std::uint64_t in(const ByteSet& set) const {
    const uint8x16x2_t rows = vld1q_u8_x2(set.rows());
    return gather([&rows](uint8x16_t bytes) {
      const uint8x16_t row = vqtbl2q_u8(rows, vsliq_n_u8(bytes, vshrq_n_u8(bytes, 7), 4));
      return vtstq_u8(row, vqtbl1q_u8(powers(), vshrq_n_u8(bytes, 4)));
    });
  }
  void translate(const AsciiTable& table) {
    const uint8x16x4_t low = vld1q_u8_x4(table.values());
    const uint8x16x4_t high = vld1q_u8_x4(table.values() + 64);
    TOKLOAD_UNROLL
    for (uint8x16_t& bytes : bytes_.val) {
      bytes = vqtbx4q_u8(vqtbl4q_u8(low, bytes), high, vsubq_u8(bytes, vdupq_n_u8(64)));
    }
  }
  void translate(const LeadTable& table) {
    const uint8x16x4_t values = vld1q_u8_x4(table.values());
    TOKLOAD_UNROLL
    for (uint8x16_t& bytes : bytes_.val)
      bytes = vqtbl4q_u8(values, vandq_u8(bytes, vdupq_n_u8(63)));
  }
  void take_if_less(const Neon& a, const Neon& b, const Neon& from) {
    TOKLOAD_UNROLL
    for (int at = 0; at < 4; ++at) {
      const uint8x16_t less =
          vcltq_s8(vreinterpretq_s8_u8(a.bytes_.val[at]), vreinterpretq_s8_u8(b.bytes_.val[at]));
      bytes_.val[at] = vbslq_u8(less, from.bytes_.val[at], bytes_.val[at]);
    }
  }
  static bool any(const void* lanes) { return vmaxvq_u32(load<uint32x4_t>(lanes)) != 0; }
  static void move_up(const void* a, const void* b, void* to) {
    const uint64x2_t moved = vextq_u64(load<uint64x2_t>(a), load<uint64x2_t>(b), 1);
    std::memcpy(to, &moved, sizeof moved);
  }
  static unsigned lowest(std::uint64_t bits) { return Portable::lowest(bits); }
  static std::uint32_t least(const std::uint32_t* numbers, std::size_t count) {
    const auto four_of = [](const std::uint32_t* block) {
      const uint32x4x4_t part = vld1q_u32_x4(block);
      return vminq_u32(vminq_u32(part.val[0], part.val[1]), vminq_u32(part.val[2], part.val[3]));
    };
    uint32x4_t four = four_of(numbers);
    while (--count != 0) four = vminq_u32(four, four_of(numbers += 16));
    return vminvq_u32(four);
  }
  static unsigned place_in_seven(const std::uint32_t* numbers, std::uint32_t wanted) {
    return find_in_seven(numbers, wanted);
  }

 private:
  static uint8x16_t powers() { return vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)); }

  /// Of 32 bytes, each pair of neighbours trades groups of `Bits` bits: the first result gets the
  /// even groups of both, and the second the odd ones.
  template <int Bits>
  static uint8x16x2_t trade(uint8x16_t front, uint8x16_t back) {
    const uint8x16_t first = vuzp1q_u8(front, back), second = vuzp2q_u8(front, back);
    const uint8x16_t even = vdupq_n_u8(Bits == 1 ? 0x55 : Bits == 2 ? 0x33 : 0x0F);
    return {{vbslq_u8(even, first, vshlq_n_u8(second, Bits)),
             vbslq_u8(even, vshrq_n_u8(first, Bits), second)}};
  }

  /// Collects one bit from each byte of `test(bytes)`, which is all ones or all zeros.
  template <class Test>
  [[nodiscard]] std::uint64_t gather(const Test& test) const {
    const auto part = [&](int at) { return vandq_u8(test(bytes_.val[at]), powers()); };
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(part(0), part(1)), vpaddq_u8(part(2), part(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }

  uint8x16x4_t bytes_;
};

}  // namespace tokload::TOKLOAD_DETAIL::simd

#endif
