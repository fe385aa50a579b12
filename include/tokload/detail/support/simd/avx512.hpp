// A block in one register of AVX-512.
#pragma once

#include "tokload/detail/support/simd/avx2.hpp"

#if defined(TOKLOAD_HAS_AVX2)

#if defined(__GNUC__)
#define TOKLOAD_AVX512 \
  __attribute__((      \
      target("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2")))
#else
#define TOKLOAD_AVX512
#endif

namespace tokload::TOKLOAD_DETAIL::simd {

/// AVX-512 with VBMI2: Ice Lake, Zen 4 and later, which do not slow their clocks for it.
class Avx512 {
 public:
  using Lanes = TOKLOAD_LANES(kMostLanes);

  TOKLOAD_AVX512 explicit Avx512(const void* from) : bytes_(_mm512_loadu_si512(from)) {}
  TOKLOAD_AVX512 void store(void* to) const { _mm512_storeu_si512(to, bytes_); }

  template <int N>
  [[nodiscard]] TOKLOAD_AVX512 std::uint64_t bit() const {
    return N == 7 ? _mm512_movepi8_mask(bytes_) : _mm512_test_epi8_mask(bytes_, all(1U << N));
  }
  [[nodiscard]] TOKLOAD_AVX512 Planes planes() const { return planes_one_by_one(*this); }
  [[nodiscard]] TOKLOAD_AVX512 std::uint64_t equal(std::uint8_t byte) const {
    return _mm512_cmpeq_epi8_mask(bytes_, all(byte));
  }
  [[nodiscard]] TOKLOAD_AVX512 std::uint64_t in(const ByteSet& set) const {
    const __m512i row = _mm512_or_si512(
        shuffle(set.rows(), bytes_), shuffle(set.rows() + 16, _mm512_xor_si512(bytes_, all(0x80))));
    const __m512i powers = _mm512_set1_epi64(static_cast<long long>(0x8040201008040201));
    return _mm512_test_epi8_mask(
        row, _mm512_shuffle_epi8(powers, _mm512_and_si512(_mm512_srli_epi16(bytes_, 4), all(7))));
  }
  TOKLOAD_AVX512 void translate(const AsciiTable& table) {
    bytes_ = _mm512_maskz_permutex2var_epi8(~bit<7>(), _mm512_loadu_si512(table.values()), bytes_,
                                            _mm512_loadu_si512(table.values() + 64));
  }
  TOKLOAD_AVX512 void translate(const LeadTable& table) {
    bytes_ = _mm512_maskz_permutexvar_epi8(kEveryByte, bytes_, _mm512_loadu_si512(table.values()));
  }
  TOKLOAD_AVX512 void take_if_less(const Avx512& a, const Avx512& b, const Avx512& from) {
    bytes_ = _mm512_mask_mov_epi8(bytes_, _mm512_cmplt_epi8_mask(a.bytes_, b.bytes_), from.bytes_);
  }
  TOKLOAD_AVX512 static bool any(const void* lanes) {
    const __m512i bits = _mm512_loadu_si512(lanes);
    return _mm512_test_epi32_mask(bits, bits) != 0;
  }
  TOKLOAD_AVX512 static void move_up(const void* a, const void* b, void* to) {
    _mm512_storeu_si512(
        to, _mm512_maskz_alignr_epi64(0xFF, _mm512_loadu_si512(b), _mm512_loadu_si512(a), 7));
  }
  TOKLOAD_AVX512 static unsigned lowest(std::uint64_t bits) { return Avx2::lowest(bits); }
  TOKLOAD_AVX512 static std::uint32_t least(const std::uint32_t* numbers, std::size_t count) {
    return Avx2::least(numbers, count);
  }

  /// Only this type has it: writes `base` plus the position of each set bit, twice over, as 32-bit
  /// numbers. Up to 24 pairs more are overwritten.
  TOKLOAD_AVX512 static void write_positions_twice(std::uint64_t bits, std::uint32_t base,
                                                   void* to) {
    const __m512i each_byte = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    const __m512i positions = _mm512_mask_compress_epi8(each_byte, bits, each_byte);
    const __m512i bases = _mm512_set1_epi32(static_cast<int>(base));
    __m512i picks = _mm512_set_epi32(7, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1, 0, 0);
    auto* eights = static_cast<char*>(to);
    // Three rounds hold the words of nearly every block, so the loop's branch is predictable.
    for (int left = static_cast<int>(count_bits(bits));;) {
      TOKLOAD_UNROLL
      for (int round = 0; round < 3; ++round, eights += kBlock) {
        const __m512i picked = _mm512_maskz_permutexvar_epi8(0x1111111111111111, picks, positions);
        _mm512_storeu_si512(eights, _mm512_add_epi32(picked, bases));
        picks = _mm512_add_epi32(picks, _mm512_set1_epi32(8));
      }
      if ((left -= 24) <= 0) break;
    }
  }

 private:
  /// The forms without a mask draw false warnings from GCC 12.
  static constexpr std::uint64_t kEveryByte = ~std::uint64_t{0};

  TOKLOAD_AVX512 static __m512i all(std::uint8_t byte) {
    return _mm512_set1_epi8(static_cast<char>(byte));
  }
  TOKLOAD_AVX512 static __m512i shuffle(const void* row, __m512i indices) {
    const __m128i entries = _mm_loadu_si128(static_cast<const __m128i*>(row));
    return _mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xFFFF, entries), indices);
  }

  __m512i bytes_;
};

inline bool cpu_has_avx512() {
  if (!cpu_has_avx2()) return false;
#if defined(__GNUC__)
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
#else
  int extended[4];
  __cpuidex(extended, 7, 0);
  const bool system_saves_zmm = (_xgetbv(0) & 0xE0) == 0xE0;
  const bool has_bw_and_vl = to_u32(extended[1]) >> 30 == 3;
  const bool has_both_vbmi = (extended[2] & 0x42) == 0x42;
  return system_saves_zmm && has_bw_and_vl && has_both_vbmi;
#endif
}

}  // namespace tokload::TOKLOAD_DETAIL::simd

#endif
