// Lists of strings stored end to end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "tokload/detail/support/bits.hpp"
#include "tokload/detail/support/table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// String `i` is `bytes[offsets[i], offsets[i + 1])`, and may be over-read by kPadding.
template <template <class> class Array>
struct BasicStrings {
  Array<char> bytes;
  Array<std::uint32_t> offsets;

  [[nodiscard]] std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
  std::string_view operator[](std::size_t at) const {
    TOKLOAD_ASSERT(at < size());
    return {bytes.data() + offsets[at], offsets[at + 1] - offsets[at]};
  }
};

using Strings = BasicStrings<Table>;

TOKLOAD_NOINLINE inline std::size_t longest(const Strings& strings) {
  return greatest_below(strings.size(), [starts = strings.offsets.data()](std::size_t at) {
    return starts[at + 1] - starts[at];
  });
}

/// Whether no string starts inside a character. Its offsets must be in order.
TOKLOAD_LOAD_LOOP inline bool all_start_characters(const Strings& strings) {
  const char* const bytes = strings.bytes.data();
  const std::uint32_t* const end =
      std::lower_bound(strings.offsets.begin(), strings.offsets.end(), strings.bytes.size());
  unsigned inside = 0;  // Its bit 7 is set by a byte that starts with the bits 10.
  TOKLOAD_UNROLL
  for (const std::uint32_t* start = strings.offsets.begin(); start != end; ++start)
    inside |= byte_of(bytes[*start]) & ~(unsigned{byte_of(bytes[*start])} << 1);
  return (inside & 0x80) == 0;
}

/// Whether `offsets`, read from a file, mark `count` strings within `byte_count` bytes.
inline bool valid_offsets(const Table<std::uint32_t>& offsets, std::size_t count,
                          std::size_t byte_count) {
  if (offsets.size() != count + 1 || offsets[count] > byte_count) return false;
  return holds_below(
      count, [starts = offsets.data()](std::size_t at) { return starts[at] <= starts[at + 1]; });
}

struct StringsBuilder : BasicStrings<Buffer> {
  StringsBuilder() { clear(); }

  void clear() {
    bytes.resize(0);
    offsets.assign(1, 0);
  }
  /// Ends the string made of whatever was appended to `bytes` since the last one.
  void close() { offsets.push_back(to_u32(bytes.size())); }
  void push_back(std::string_view text) {
    append(bytes, text);
    close();
  }
  Strings finish() && { return {std::move(bytes), std::move(offsets)}; }
};

}  // namespace tokload::TOKLOAD_DETAIL
