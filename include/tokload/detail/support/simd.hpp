// SIMD primitives on blocks of 64 bytes. Algorithms are written once, as templates on the block
// type, and `simd::run` picks the type for the CPU.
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

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "tokload/detail/support/bits.hpp"
#include "tokload/detail/support/padding.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#define TOKLOAD_HAS_AVX2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define TOKLOAD_HAS_NEON 1
#endif

#if defined(__GNUC__)
#define TOKLOAD_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define TOKLOAD_AVX512 \
  __attribute__((      \
      target("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2")))
#else
#define TOKLOAD_AVX2
#define TOKLOAD_AVX512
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

class Portable {
 public:
  using Lanes = std::uint64_t;

  explicit Portable(const void* from) { std::memcpy(bytes_.data(), from, kBlock); }
  void store(void* to) const { std::memcpy(to, bytes_.data(), kBlock); }

  template <int N>
  [[nodiscard]] std::uint64_t bit() const {
    return gather([](std::uint64_t word) { return word >> N; });
  }
  [[nodiscard]] Planes planes() const { return planes_one_by_one(*this); }
  [[nodiscard]] std::uint64_t equal(std::uint8_t byte) const {
    return gather([byte](std::uint64_t word) { return bytes_equal_to(word, byte) >> 7; });
  }
  [[nodiscard]] std::uint64_t in(const ByteSet& set) const {
    std::uint64_t mask = 0;
    for (std::size_t at = 0; at < kBlock; ++at)
      mask |= std::uint64_t{set.contains(bytes_[at])} << at;
    return mask;
  }
  void translate(const AsciiTable& table) {
    for (std::uint8_t& byte : bytes_) byte = byte < 128 ? table.values()[byte] : std::uint8_t{0};
  }
  void translate(const LeadTable& table) {
    for (std::uint8_t& byte : bytes_) byte = table.values()[byte & 63];
  }
  void take_if_less(const Portable& a, const Portable& b, const Portable& from) {
    for (std::size_t at = 0; at < kBlock; ++at) {
      if ((a.bytes_[at] ^ 0x80) < (b.bytes_[at] ^ 0x80)) bytes_[at] = from.bytes_[at];
    }
  }
  static unsigned lowest(std::uint64_t bits) { return lowest_bit(bits | std::uint64_t{1} << 63); }
  static std::uint32_t least(const std::uint32_t* numbers, std::size_t count) {
    std::uint32_t least = numbers[0];
    for (std::size_t at = 0; at < 16 * count; ++at) least = lesser(least, numbers[at]);
    return least;
  }
  static unsigned place_in_seven(const std::uint32_t* numbers, std::uint32_t wanted) {
    return find_in_seven(numbers, wanted);
  }

 private:
  /// Collects the lowest bit of each byte of `flags(word)`.
  template <class Flags>
  [[nodiscard]] std::uint64_t gather(const Flags& flags) const {
    std::uint64_t mask = 0;
    for (std::size_t at = 0; at < kBlock; at += 8) {
      mask |= ((flags(load<std::uint64_t>(&bytes_[at])) & in_each_byte(1)) * 0x0102040810204080) >>
              56 << at;
    }
    return mask;
  }

  std::array<std::uint8_t, kBlock> bytes_;
};

#if defined(TOKLOAD_HAS_AVX2)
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
#endif

template <class Block>
inline constexpr bool kIsAvx512 = false;
#if defined(TOKLOAD_HAS_AVX2)
template <>
inline constexpr bool kIsAvx512<Avx512> = true;
#endif

#if defined(TOKLOAD_HAS_NEON)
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
#endif

/// Set by tests, to run the portable primitives on a CPU that has better ones.
inline std::atomic<bool> force_portable{false};
/// Likewise, to run AVX2 on a CPU that has AVX-512.
inline std::atomic<bool> forbid_avx512{false};

#if defined(TOKLOAD_HAS_AVX2)
// False until initialised, which is safe: a static constructor that encodes runs portable code.
inline const bool kHasAvx2 = cpu_has_avx2();
inline const bool kHasAvx512 = cpu_has_avx512();

template <class Kernel, class... Args>
TOKLOAD_AVX512 TOKLOAD_FLATTEN auto run_avx512(Args&&... args) {
  return Kernel::template run<Avx512>(static_cast<Args&&>(args)...);
}

template <class Kernel, class... Args>
TOKLOAD_AVX2 TOKLOAD_FLATTEN auto run_avx2(Args&&... args) {
  return Kernel::template run<Avx2>(static_cast<Args&&>(args)...);
}
#endif

template <class Kernel, class... Args>
TOKLOAD_NOINLINE auto run_portable(Args&&... args) {
  return Kernel::template run<Portable>(static_cast<Args&&>(args)...);
}

/// Calls `Kernel::run<Block>(args...)` with the best block type. That function, and whatever it
/// hands a block to, must be TOKLOAD_ALWAYS_INLINE; its slow paths should be TOKLOAD_NOINLINE.
template <class Kernel, class... Args>
auto run(Args&&... args) {
  if (TOKLOAD_LIKELY(!force_portable.load(std::memory_order_relaxed))) {
#if defined(TOKLOAD_HAS_AVX2)
    if (kHasAvx2) return run_avx2<Kernel>(static_cast<Args&&>(args)...);
#elif defined(TOKLOAD_HAS_NEON)
    return Kernel::template run<Neon>(static_cast<Args&&>(args)...);
#endif
  }
  return run_portable<Kernel>(static_cast<Args&&>(args)...);
}

/// As `run`, but with AVX-512 too. That is one more copy of the kernel, so it is for those that
/// gain.
template <class Kernel, class... Args>
auto run_widest(Args&&... args) {
#if defined(TOKLOAD_HAS_AVX2)
  if (kHasAvx512 && !forbid_avx512.load(std::memory_order_relaxed) &&
      !force_portable.load(std::memory_order_relaxed))
    return run_avx512<Kernel>(static_cast<Args&&>(args)...);
#endif
  return run<Kernel>(static_cast<Args&&>(args)...);
}

struct FindKernel {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE std::size_t run(std::string_view padded, std::size_t at,
                                               const ByteSet& set) {
    for (; at < padded.size(); at += kBlock) {
      const std::uint64_t found = Block(padded.data() + at).in(set);
      if (found != 0) return std::min(at + lowest_bit(found), padded.size());
    }
    return padded.size();
  }
};

/// The first position from `at` whose byte is in `set`, or the size of the text.
inline std::size_t find(std::string_view padded, std::size_t at, const ByteSet& set) {
  TOKLOAD_ASSERT(is_padded(padded, kBlock));
  return run<FindKernel>(padded, at, set);
}

}  // namespace simd
}  // namespace tokload::TOKLOAD_DETAIL
