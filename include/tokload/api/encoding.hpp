#pragma once

#include <cstdint>
#include <vector>

#include "tokload/api/info.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// A part of a text, from `begin` up to `end`: in bytes, unless another OffsetUnit is asked for.
struct Offset {
  std::uint32_t begin = 0, end = 0;
  friend bool operator==(Offset a, Offset b) { return a.begin == b.begin && a.end == b.end; }
  friend bool operator!=(Offset a, Offset b) { return !(a == b); }
};

/// Ids, with one entry of each other array for each.
struct Encoding {
  std::vector<TokenId> ids;
  std::vector<Offset> offsets;  ///< Where each token came from; {0, 0} for framing and padding.
  std::vector<std::int32_t> word_ids;     ///< -1 for framing and padding.
  std::vector<std::int8_t> sequence_ids;  ///< Which text of a pair; -1 likewise.
  std::vector<std::uint32_t> type_ids;
  std::vector<std::uint8_t> attention_mask;
  std::vector<std::uint8_t> special_tokens_mask;
  std::vector<Encoding> overflowing;  ///< The windows that truncation cut off.
  /// Whether truncation or `max_tokens` cut anything off, also without `keep_overflow`. In those
  /// windows, only `max_tokens` counts.
  bool truncated = false;
};

TOKLOAD_END_NAMESPACE
