// A block in two registers of AVX2.
#pragma once

#include "tokload/detail/support/simd/block.hpp"

#if defined(TOKLOAD_HAS_AVX2)

#if defined(__GNUC__)
#define TOKLOAD_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#else
#define TOKLOAD_AVX2
#endif

namespace tokload::TOKLOAD_DETAIL::simd {

class Avx2 {
 public:
  using Lanes = TOKLOAD_LANES(4);

  TOKLOAD_AVX2 explicit Avx2(const void* from)
      : low_(_mm256_loadu_si256(static_cast<const __m256i*>(from))),
        high_(_mm256_loadu_si256(static_cast<const __m256i*>(from) + 1)) {}
  TOKLOAD_AVX2 void store(void* to) const {
    _mm256_storeu_si256(static_cast<__m256i*>(to), low_);
    _mm256_storeu_si256(static_cast<__m256i*>(to) + 1, high_);
  }

  template <int N>
  [[nodiscard]] TOKLOAD_AVX2 std::uint64_t bit() const {
    return top_bits(_mm256_slli_epi16(low_, 7 - N), _mm256_slli_epi16(high_, 7 - N));
  }
  [[nodiscard]] TOKLOAD_AVX2 Planes planes() const { return planes_one_by_one(*this); }
  [[nodiscard]] TOKLOAD_AVX2 std::uint64_t equal(std::uint8_t byte) const {
    return top_bits(_mm256_cmpeq_epi8(low_, all(byte)), _mm256_cmpeq_epi8(high_, all(byte)));
  }
  [[nodiscard]] TOKLOAD_AVX2 std::uint64_t in(const ByteSet& set) const {
    return top_bits(members(low_, set), members(high_, set));
  }
  TOKLOAD_AVX2 void translate(const AsciiTable& table) {
    low_ = translated(low_, table);
    high_ = translated(high_, table);
  }
  TOKLOAD_AVX2 void translate(const LeadTable& table) {
    low_ = translated(_mm256_and_si256(low_, all(63)), table);
    high_ = translated(_mm256_and_si256(high_, all(63)), table);
  }
  TOKLOAD_AVX2 void take_if_less(const Avx2& a, const Avx2& b, const Avx2& from) {
    low_ = _mm256_blendv_epi8(low_, from.low_, _mm256_cmpgt_epi8(b.low_, a.low_));
    high_ = _mm256_blendv_epi8(high_, from.high_, _mm256_cmpgt_epi8(b.high_, a.high_));
  }
  TOKLOAD_AVX2 static bool any(const void* lanes) {
    const __m256i bits = _mm256_loadu_si256(static_cast<const __m256i*>(lanes));
    return _mm256_testz_si256(bits, bits) == 0;
  }
  TOKLOAD_AVX2 static void move_up(const void* a, const void* b, void* to) {
    const __m256i first = _mm256_loadu_si256(static_cast<const __m256i*>(a)),
                  second = _mm256_loadu_si256(static_cast<const __m256i*>(b));
    const __m256i middle = _mm256_permute2x128_si256(first, second, 0x21);
    _mm256_storeu_si256(static_cast<__m256i*>(to), _mm256_alignr_epi8(second, middle, 8));
  }
  TOKLOAD_AVX2 static unsigned lowest(std::uint64_t bits) { return to_u32(_tzcnt_u64(bits)); }
  TOKLOAD_AVX2 static std::uint32_t least(const std::uint32_t* numbers, std::size_t count) {
    __m256i eight = Avx2(numbers).lesser();
    while (--count != 0) eight = _mm256_min_epu32(eight, Avx2(numbers += 16).lesser());
    __m128i four = _mm_min_epu32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    four = _mm_min_epu32(four, _mm_shuffle_epi32(four, 0x4E));
    return to_u32(_mm_cvtsi128_si32(_mm_min_epu32(four, _mm_shuffle_epi32(four, 0xB1))));
  }
  TOKLOAD_AVX2 static unsigned place_in_seven(const std::uint32_t* numbers, std::uint32_t wanted) {
    const __m256i equal =
        _mm256_cmpeq_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(numbers)),
                           _mm256_set1_epi32(static_cast<int>(wanted)));
    return _tzcnt_u32(to_u32(_mm256_movemask_ps(_mm256_castsi256_ps(equal))) | 1U << 7);
  }

 private:
  [[nodiscard]] TOKLOAD_AVX2 __m256i lesser() const { return _mm256_min_epu32(low_, high_); }
  TOKLOAD_AVX2 static __m256i all(std::uint8_t byte) {
    return _mm256_set1_epi8(static_cast<char>(byte));
  }
  /// Looks the low nibbles up in 16 bytes; an index with its top bit set gives 0.
  TOKLOAD_AVX2 static __m256i shuffle(const void* row, __m256i indices) {
    const __m128i entries = _mm_loadu_si128(static_cast<const __m128i*>(row));
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), indices);
  }
  TOKLOAD_AVX2 static std::uint64_t top_bits(__m256i low, __m256i high) {
    const std::uint64_t upper = to_u32(_mm256_movemask_epi8(high));
    return upper << 32 | to_u32(_mm256_movemask_epi8(low));
  }
  TOKLOAD_AVX2 static __m256i members(__m256i bytes, const ByteSet& set) {
    const __m256i row = _mm256_or_si256(
        shuffle(set.rows(), bytes), shuffle(set.rows() + 16, _mm256_xor_si256(bytes, all(0x80))));
    const __m256i powers = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201));
    const __m256i bit =
        _mm256_shuffle_epi8(powers, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), all(7)));
    return _mm256_cmpeq_epi8(_mm256_and_si256(row, bit), bit);
  }
  /// XORs the steps of every row up to the byte's own; for later rows the index is negative.
  template <std::size_t Size>
  TOKLOAD_AVX2 static __m256i translated(__m256i bytes, const ByteTable<Size>& table) {
    __m256i values = shuffle(table.steps(), bytes);
    TOKLOAD_UNROLL
    for (std::size_t row = 16; row < Size; row += 16) {
      bytes = _mm256_subs_epi8(bytes, all(16));
      values = _mm256_xor_si256(values, shuffle(table.steps() + row, bytes));
    }
    return values;
  }

  __m256i low_, high_;
};

inline bool cpu_has_avx2() {
#if defined(__GNUC__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  const bool system_saves_ymm = (basic[2] >> 27 & 1) != 0 && (_xgetbv(0) & 6) == 6;
  return system_saves_ymm && (extended[1] >> 5 & 1) != 0 && (extended[1] >> 8 & 1) != 0;
#endif
}

}  // namespace tokload::TOKLOAD_DETAIL::simd

#endif
