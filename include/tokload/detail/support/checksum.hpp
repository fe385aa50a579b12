// A checksum that runs at the speed of memory. It finds damage, and is no defence against forgery.
// Files store it, so it never changes; docs/compiled-format.md defines it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr std::size_t kChecksumBlock = 256;

/// Each 32-bit word of a block goes to a lane of its own, in a loop that compilers vectorise. Every
/// step can be undone, so a change to one word always changes the result.
struct ChecksumKernel {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE std::uint64_t run(std::string_view blocks) {
    std::array<std::uint32_t, kChecksumBlock / 4> lanes;
    lanes.fill(1);
    for (std::size_t at = 0; at < blocks.size(); at += kChecksumBlock) {
      for (std::size_t i = 0; i < lanes.size(); ++i) {
        const auto word = load<std::uint32_t>(blocks.data() + at + 4 * i);
        const std::uint32_t product = (lanes[i] ^ word) * 0x9E3779B1;
        lanes[i] = product ^ (product >> 15);
      }
    }
    std::uint64_t sum = blocks.size();
    for (const std::uint32_t lane : lanes) {
      sum = (sum ^ lane) * 0x9E3779B97F4A7C15;
      sum ^= sum >> 32;
    }
    return sum;
  }
};

/// The size of `blocks` is a multiple of kChecksumBlock.
inline std::uint64_t checksum(std::string_view blocks) { return simd::run<ChecksumKernel>(blocks); }

}  // namespace tokload::TOKLOAD_DETAIL
