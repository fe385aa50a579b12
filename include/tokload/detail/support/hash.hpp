// Hashes for tables. They give the same value on every platform, because tables are stored.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/detail/support/bits.hpp"
#include "tokload/detail/support/padding.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Up to 16 bytes, with zeros after them.
struct Bytes16 {
  std::uint64_t low, high;
  friend bool operator==(Bytes16 a, Bytes16 b) {
    return ((a.low ^ b.low) | (a.high ^ b.high)) == 0;
  }
};

inline constexpr std::array<Bytes16, 17> kFirstBytes = [] {
  std::array<Bytes16, 17> masks{};
  for (std::size_t n = 0; n <= 16; ++n)
    masks[n] = {low_bits(8 * n), n > 8 ? low_bits(8 * n - 64) : 0};
  return masks;
}();

/// The first `size` (at most 16) of 16 readable bytes.
TOKLOAD_ALWAYS_INLINE Bytes16 load_first(const char* padded, std::size_t size) {
  TOKLOAD_ASSERT(size <= 16);
  return {load<std::uint64_t>(padded) & kFirstBytes[size].low,
          load<std::uint64_t>(padded + 8) & kFirstBytes[size].high};
}

/// The high bits of the result are the well-mixed ones.
TOKLOAD_ALWAYS_INLINE std::uint64_t mix(Bytes16 bytes) {
  return bytes.low * 0x9E3779B97F4A7C15 + bytes.high * 0xD6E8FEB86659FD93;
}

/// Lets every bit of a sum of mixes reach the high ones.
TOKLOAD_ALWAYS_INLINE std::uint64_t stir(std::uint64_t hash) {
  return (hash ^ (hash >> 32)) * 0xA0761D6478BD642F;
}

/// Hashes text that may be over-read by 16 bytes.
TOKLOAD_ALWAYS_INLINE std::uint64_t hash_padded(std::string_view text) {
  TOKLOAD_ASSERT(is_padded(text, 16));
  std::uint64_t hash = text.size();
  for (;; text.remove_prefix(16)) {
    hash = stir(hash + mix(load_first(text.data(), std::min<std::size_t>(text.size(), 16))));
    if (TOKLOAD_LIKELY(text.size() <= 16)) return hash;
  }
}

/// Compares texts that may be over-read by 16 bytes.
TOKLOAD_ALWAYS_INLINE bool equal_padded(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (TOKLOAD_UNLIKELY(a.size() > 16)) return a == b;
  return load_first(a.data(), a.size()) == load_first(b.data(), a.size());
}

/// Maps a hash evenly onto [0, count), for a count below 2^32.
TOKLOAD_ALWAYS_INLINE std::size_t scale_hash(std::uint64_t hash, std::size_t count) {
  return static_cast<std::size_t>(((hash >> 32) * count) >> 32);
}

}  // namespace tokload::TOKLOAD_DETAIL
