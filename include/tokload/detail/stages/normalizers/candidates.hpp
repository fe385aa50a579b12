// Finding the few places in a text that a normalizer has to look at.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Passes each byte in `bytes`, and each `first` that has `last` at `distance` after it.
struct Filter {
  ByteSet bytes;
  std::uint8_t first = 0, last = 0;
  std::uint8_t distance = 0;  ///< At most simd::kBlock; 0 for no such pair.
  /// But no byte passes that starts three bytes which are, in turn, in these sets.
  std::optional<std::array<ByteSet, 3>> except{};
};

/// The positions in a padded text that pass a filter, from left to right. The last byte of a pair
/// may lie in the padding.
class Candidates {
 public:
  Candidates(std::string_view padded, const Filter& filter) : text_(padded), filter_(filter) {}

  /// Sets `at` to the next position, if there is one.
  TOKLOAD_ALWAYS_INLINE bool next(std::size_t& at) {
    if (block_.found == 0) {
      if (block_.end >= text_.size()) return false;
      block_ = search(text_, block_.end, filter_);
      if (block_.found == 0) return false;
    }
    at = block_.end - simd::kBlock + lowest_bit(block_.found);
    block_.found &= block_.found - 1;
    return true;
  }

  /// Leaves out the positions before `at`, which is past the last one returned.
  TOKLOAD_ALWAYS_INLINE void skip_to(std::size_t at) {
    if (at >= block_.end) {
      block_ = {at, 0};
    } else {
      block_.found &= ~std::uint64_t{0} << (at + simd::kBlock - block_.end);
    }
  }

 private:
  struct Found {
    std::size_t end;
    std::uint64_t found;
  };

  struct Kernel {
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE Found run(std::string_view text, std::size_t at,
                                           const Filter& filter) {
      for (; at < text.size(); at += simd::kBlock) {
        const Block block(text.data() + at);
        std::uint64_t found = block.in(filter.bytes);
        if (filter.distance != 0) {
          const Block later(text.data() + at + filter.distance);
          found |= block.equal(filter.first) & later.equal(filter.last);
        }
        if (filter.except && found != 0) {
          const auto& [firsts, seconds, thirds] = *filter.except;
          found &= ~(block.in(firsts) & Block(text.data() + at + 1).in(seconds) &
                     Block(text.data() + at + 2).in(thirds));
        }
        if (found != 0) return {at + simd::kBlock, found & low_bits(text.size() - at)};
      }
      return {at, 0};
    }
  };

  TOKLOAD_NOINLINE static Found search(std::string_view text, std::size_t at,
                                       const Filter& filter) {
    return simd::run_widest<Kernel>(text, at, filter);
  }

  std::string_view text_;
  const Filter& filter_;
  Found block_{0, 0};
};

}  // namespace tokload::TOKLOAD_DETAIL
