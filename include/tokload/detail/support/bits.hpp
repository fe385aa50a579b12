// Word-sized operations that C++17 lacks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tokload/detail/support/hints.hpp"

#if !defined(__GNUC__)
#include <intrin.h>
#endif

namespace tokload::TOKLOAD_BASICS {

constexpr std::uint8_t byte_of(char c) { return static_cast<std::uint8_t>(c); }

/// For sizes and positions that a limit has already bounded.
template <class Integer>
constexpr std::uint32_t to_u32(Integer value) {
  return static_cast<std::uint32_t>(value);
}

template <class T>
TOKLOAD_ALWAYS_INLINE T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
TOKLOAD_ALWAYS_INLINE void store(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

/// std::min and std::max by value. Through references, compilers often make them branches.
template <class T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

/// `condition ? yes : no`, where a branch would often be mispredicted.
template <class T>
TOKLOAD_ALWAYS_INLINE T choose(bool condition, T yes, T no) {
#if defined(__GNUC__)
  // Hides the values, or the compiler would branch in order to use what it knows of each.
  __asm__("" : "+r"(yes), "+r"(no));
#endif
  return TOKLOAD_UNPREDICTABLE(condition) ? yes : no;
}

/// The lowest `count` bits, for any count.
constexpr std::uint64_t low_bits(std::size_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// A word with `byte` in each of its eight bytes.
constexpr std::uint64_t in_each_byte(std::uint8_t byte) {
  return std::uint64_t{byte} * 0x0101010101010101;
}

/// A word with 0x80 in each byte where `word` holds `byte`, and 0 in the others.
constexpr std::uint64_t bytes_equal_to(std::uint64_t word, std::uint8_t byte) {
  // Adding 0x7F to the low seven bits of a byte carries into its top bit unless they are all zero.
  constexpr std::uint64_t kLow = in_each_byte(0x7F);
  const std::uint64_t differs = word ^ in_each_byte(byte);
  return ~(((differs & kLow) + kLow) | differs | kLow);
}

/// In each byte, the number of its bits that are set.
constexpr std::uint64_t count_bits_of_bytes(std::uint64_t bits) {
  bits -= (bits >> 1) & in_each_byte(0x55);
  bits = (bits & in_each_byte(0x33)) + ((bits >> 2) & in_each_byte(0x33));
  return (bits + (bits >> 4)) & in_each_byte(0x0F);
}

#if defined(__GNUC__)
/// Positions of the lowest and highest set bit; `bits` is not zero.
TOKLOAD_ALWAYS_INLINE unsigned lowest_bit(std::uint64_t bits) {
  return static_cast<unsigned>(__builtin_ctzll(bits));
}
TOKLOAD_ALWAYS_INLINE unsigned highest_bit(std::uint64_t bits) {
  return 63U ^ static_cast<unsigned>(__builtin_clzll(bits));
}
TOKLOAD_ALWAYS_INLINE unsigned count_bits(std::uint64_t bits) {
  return static_cast<unsigned>(__builtin_popcountll(bits));
}
TOKLOAD_ALWAYS_INLINE void prefetch(const void* address) { __builtin_prefetch(address); }
#else
inline unsigned lowest_bit(std::uint64_t bits) {
  unsigned long at;
  _BitScanForward64(&at, bits);
  return at;
}
inline unsigned highest_bit(std::uint64_t bits) {
  unsigned long at;
  _BitScanReverse64(&at, bits);
  return at;
}
inline unsigned count_bits(std::uint64_t bits) {
  return static_cast<unsigned>((count_bits_of_bytes(bits) * in_each_byte(1)) >> 56);
}
inline void prefetch(const void* address) {
#if defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#else
  __prefetch(address);
#endif
}
#endif

}  // namespace tokload::TOKLOAD_BASICS
