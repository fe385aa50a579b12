// UTF-16 to UTF-8. JNI's own conversion is of no use: it writes NUL as two bytes, and a character
// past U+FFFF as six.
//
// The text is taken a block at a time. A block of ASCII is narrowed. In a block with no surrogates
// each unit is a whole character, so the bytes of all are worked out side by side, each in a slot
// of four, and a shuffle then closes the gaps. The loops over a block have a fixed length and no
// branches, so that compilers make SIMD code of them. All else goes a character at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::jni::utf16 {

using Unit = std::uint16_t;

inline constexpr std::size_t kBlock = 32;

/// The bytes that `to_utf8` may write to: it stores whole blocks and registers.
constexpr std::size_t room_for(std::size_t units) { return 3 * units + kBlock + 64; }

constexpr bool is_surrogate(Unit unit) { return (unit & 0xF800) == 0xD800; }
constexpr bool is_first_half(Unit unit) { return (unit & 0xFC00) == 0xD800; }
constexpr bool is_second_half(Unit unit) { return (unit & 0xFC00) == 0xDC00; }

/// Takes one character from `at`. Half of a pair becomes U+FFFD, which is one unit long too, so
/// offsets into the original still hold.
inline char32_t take_character(const Unit*& at) {
  const Unit unit = *at++;
  if (!is_surrogate(unit)) return unit;
  if (!is_first_half(unit) || !is_second_half(*at)) return 0xFFFD;
  return 0x10000 + ((unit & 0x3FFU) << 10 | (*at++ & 0x3FFU));
}

TOKLOAD_ALWAYS_INLINE bool is_ascii(const Unit* block) {
  std::uint64_t all = 0;
  TOKLOAD_UNROLL
  for (std::size_t at = 0; at < kBlock; at += 4) all |= detail::load<std::uint64_t>(block + at);
  return (all & 0xFF80FF80FF80FF80) == 0;
}

TOKLOAD_ALWAYS_INLINE bool has_surrogate(const Unit* block) {
  Unit found = 0;
  for (std::size_t at = 0; at < kBlock; ++at) found |= Unit{is_surrogate(block[at])};
  return found != 0;
}

TOKLOAD_ALWAYS_INLINE char* write_ascii(const Unit* block, char* out) {
  char bytes[kBlock];
  for (std::size_t at = 0; at < kBlock; ++at) bytes[at] = static_cast<char>(block[at]);
  std::memcpy(out, bytes, kBlock);
  return out + kBlock;
}

/// The UTF-8 of a block that has no surrogates.
struct Slots {
  TOKLOAD_ALWAYS_INLINE explicit Slots(const Unit* from) {
    Unit block[kBlock];
    std::memcpy(block, from, sizeof block);
    for (std::size_t at = 0; at < kBlock; ++at) {
      const Unit unit = block[at];
      const auto past_one = static_cast<Unit>(unit >= 0x80 ? 0xFFFF : 0);
      const auto past_two = static_cast<Unit>(unit >= 0x800 ? 0xFFFF : 0);
      const auto start_of_two = static_cast<Unit>(0x80C0 | unit >> 6 | (unit & 0x3F) << 8);
      const auto start_of_three = static_cast<Unit>(0x80E0 | unit >> 12 | (unit & 0xFC0) << 2);
      const auto start =
          static_cast<Unit>((start_of_two & ~past_two) | (start_of_three & past_two));
      halves[2 * at] = static_cast<Unit>((unit & ~past_one) | (start & past_one));
      halves[2 * at + 1] = static_cast<Unit>(0x80 | (unit & 0x3F));
      sizes[at] = static_cast<Unit>(1 - past_one - past_two);
    }
  }

  Unit halves[2 * kBlock];  ///< Two for each slot.
  Unit sizes[kBlock];       ///< How many of its bytes count.
};

/// How to close the gaps in four slots: the places of the bytes that count, and last their number.
using Shuffle = std::array<std::uint8_t, 16>;

/// By the sizes of the slots, two bits for each.
inline constexpr std::array<Shuffle, 256> kShuffles = [] {
  std::array<Shuffle, 256> shuffles{};
  for (unsigned sizes = 0; sizes < 256; ++sizes) {
    Shuffle& shuffle = shuffles[sizes];
    for (std::uint8_t place = 0; place < 16; ++place) {
      if (place % 4U < (sizes >> (place / 4 * 2) & 3)) shuffle[shuffle.back()++] = place;
    }
  }
  return shuffles;
}();

TOKLOAD_ALWAYS_INLINE const Shuffle& shuffle_for(const Unit* four_sizes) {
  return kShuffles[detail::to_u32(detail::load<std::uint64_t>(four_sizes) * 0x0001000400100040 >>
                                  48)];
}

// Each `close_gaps` writes the bytes that count, and returns their end. The last argument only
// picks the one for the CPU.

inline char* close_gaps(const Slots& slots, char* out, const detail::simd::Portable*) {
  for (std::size_t at = 0; at < kBlock; out += slots.sizes[at++])
    std::memcpy(out, &slots.halves[2 * at], 4);
  return out;
}

#if defined(TOKLOAD_HAS_AVX2)
TOKLOAD_AVX2 inline char* close_gaps(const Slots& slots, char* out, const detail::simd::Avx2*) {
  TOKLOAD_UNROLL
  for (std::size_t at = 0; at < kBlock; at += 4) {
    const Shuffle& shuffle = shuffle_for(&slots.sizes[at]);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out),
                     _mm_shuffle_epi8(detail::load<__m128i>(&slots.halves[2 * at]),
                                      detail::load<__m128i>(shuffle.data())));
    out += shuffle.back();
  }
  return out;
}

TOKLOAD_AVX512 inline char* close_gaps(const Slots& slots, char* out, const detail::simd::Avx512*) {
  TOKLOAD_UNROLL
  for (std::size_t at = 0; at < kBlock; at += 16) {
    const __m512i sizes = _mm512_maskz_cvtepu16_epi32(
        0xFFFF, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&slots.sizes[at])));
    // Each byte of a slot compares the slot's size with its own place in it.
    const std::uint64_t counts = _mm512_cmpgt_epi8_mask(
        _mm512_mullo_epi32(sizes, _mm512_set1_epi32(0x01010101)), _mm512_set1_epi32(0x03020100));
    const __m512i bytes = _mm512_loadu_si512(&slots.halves[2 * at]);
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(counts, bytes));
    out += _mm_popcnt_u64(counts);
  }
  return out;
}
#elif defined(TOKLOAD_HAS_NEON)
inline char* close_gaps(const Slots& slots, char* out, const detail::simd::Neon*) {
  TOKLOAD_UNROLL
  for (std::size_t at = 0; at < kBlock; at += 4) {
    const Shuffle& shuffle = shuffle_for(&slots.sizes[at]);
    const uint8x16_t bytes = vreinterpretq_u8_u16(vld1q_u16(&slots.halves[2 * at]));
    vst1q_u8(reinterpret_cast<std::uint8_t*>(out), vqtbl1q_u8(bytes, vld1q_u8(shuffle.data())));
    out += shuffle.back();
  }
  return out;
}
#endif

struct Kernel {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE char* run(const Unit* at, const Unit* end, char* out) {
    while (at < end) {
      const Unit* const block_end = at + kBlock;
      if (is_ascii(at)) {
        out = write_ascii(at, out);
        at = block_end;
      } else if (!has_surrogate(at)) {
        out = close_gaps(Slots(at), out, static_cast<const Block*>(nullptr));
        at = block_end;
      } else {
        while (at < block_end) out += detail::utf8::encode(take_character(at), out);
      }
    }
    return out - (at - end);  // Each zero after the text became one byte.
  }
};

/// Returns the end of the UTF-8. It puts a block of zeros after the units, which must have room.
inline char* to_utf8(Unit* units, std::size_t count, char* out) {
  std::memset(units + count, 0, kBlock * sizeof(Unit));
  return detail::simd::run_widest<Kernel>(units, units + count, out);
}

}  // namespace tokload::jni::utf16
