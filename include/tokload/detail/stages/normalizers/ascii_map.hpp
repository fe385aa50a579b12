#pragma once

#include <cstring>
#include <string_view>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Replaces ASCII characters with other ASCII characters in place, which leaves origins valid.
class AsciiMap {
 public:
  /// Makes each character of `from` become the one at its position in `to`.
  TOKLOAD_COLD TOKLOAD_NOINLINE void add(std::string_view from, std::string_view to) {
    std::uint8_t flips[128];
    std::memcpy(flips, flips_.values(), sizeof flips);
    for (std::size_t at = 0; at < from.size(); ++at) {
      flips[byte_of(from[at])] = byte_of(from[at]) ^ byte_of(to[at]);
    }
    flips_ = simd::AsciiTable(flips);
  }

  void add_lowercase() { add("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"); }

  void apply(Buffer<char>& text) const { simd::run<Kernel>(text.begin(), text.end(), flips_); }

 private:
  struct Kernel {
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE void run(char* at, const char* end,
                                          const simd::AsciiTable& table) {
      for (; at < end; at += simd::kBlock) {
        Block block(at);
        block.translate(table);
        char flips[simd::kBlock];
        block.store(flips);
        for (std::size_t i = 0; i < simd::kBlock; ++i) at[i] ^= flips[i];
      }
    }
  };

  simd::AsciiTable flips_;  ///< The bits to flip in each character.
};

}  // namespace tokload::TOKLOAD_DETAIL
