#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "tokload/detail/support/needle.hpp"
#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// Finds a string that is not empty, in linear time.
class LiteralSearch {
 public:
  explicit LiteralSearch(std::string_view needle) : needle_(std::string(needle)) {}

  /// Appends the leftmost matches that do not overlap.
  void find_all(std::string_view padded, Buffer<Range>& matches) const {
    if (padded.size() < needle_.size()) return;
    if (needle_.size() <= kShort) return simd::run<ShortKernel>(padded, needle_.text(), matches);
    for (std::uint32_t at = 0, matched = 0; at < padded.size();) {
      matched = to_u32(needle_.extend(matched, padded[at++]));
      if (matched == needle_.size()) matches.push_back({at - std::exchange(matched, 0), at});
    }
  }

 private:
  static constexpr std::size_t kShort = 64;

  /// Compares only where both the first and the last byte fit.
  struct ShortKernel {
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE void run(std::string_view padded, std::string_view needle,
                                          Buffer<Range>& matches) {
      const std::size_t size = needle.size(), starts = padded.size() - size + 1;
      std::size_t free_from = 0;
      for (std::size_t at = 0; at < starts; at += simd::kBlock) {
        const char* block = padded.data() + at;
        std::uint64_t found = Block(block).equal(byte_of(needle.front())) & low_bits(starts - at);
        if (found != 0 && size > 1) found &= Block(block + size - 1).equal(byte_of(needle.back()));
        for (; found != 0; found &= found - 1) {
          const std::size_t begin = at + lowest_bit(found);
          if (begin < free_from) continue;
          if (size > 2 && std::memcmp(padded.data() + begin, needle.data(), size) != 0) continue;
          free_from = begin + size;
          matches.push_back({to_u32(begin), to_u32(free_from)});
        }
      }
    }
  };

  Needle needle_;
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
