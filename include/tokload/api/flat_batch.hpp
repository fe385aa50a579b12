#pragma once

#include <cstddef>
#include <vector>

#include "tokload/api/span.hpp"
#include "tokload/api/token.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// The ids of many texts, end to end.
struct FlatBatch {
  std::vector<TokenId> ids;
  std::vector<std::size_t> ends;  ///< Where in `ids` each text ends.

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  Span<const TokenId> operator[](std::size_t text) const {
    const std::size_t begin = text == 0 ? 0 : ends[text - 1];
    return {ids.data() + begin, ends[text] - begin};
  }
};

TOKLOAD_END_NAMESPACE
