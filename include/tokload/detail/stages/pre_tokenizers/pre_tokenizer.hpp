#pragma once

#include "tokload/api/result.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A text on its way to being words.
struct Pieces {
  Text text;
  Buffer<Range> ranges;  ///< In order, and none empty.
  /// Whether the text carries on from an earlier one, so that its start gets no prefix.
  bool continues = false;
  /// Whether nothing comes before the text, not even an added token.
  bool opens_input = false;
  bool tracks_origins = false;

  // For a stage's own use.
  Buffer<Range> matches;
  Buffer<std::uint64_t> bits;
  TextBuffers buffers;

  [[nodiscard]] std::size_t bytes_held() const {
    return sum_of_bytes(ranges, matches, bits, buffers);
  }

  /// For assertions: no range is empty, overlaps the one before, or passes the end of the text.
  [[nodiscard]] bool are_in_order() const {
    std::uint32_t end = 0;
    for (const Range range : ranges) {
      if (range.begin < end || range.end <= range.begin) return false;
      end = range.end;
    }
    return end <= text.size();
  }

  Rewriter rewrite() { return {text, buffers.beside(text), tracks_origins}; }
};

/// One step of pre-tokenization. Immutable, so safe to share between threads.
class PreTokenizer {
 public:
  virtual ~PreTokenizer() = default;

  /// Appends to `out` what becomes of each of `pieces.ranges`, of which there are some. May replace
  /// `pieces.text`.
  virtual Status split(Pieces& pieces, Buffer<Range>& out) const = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
