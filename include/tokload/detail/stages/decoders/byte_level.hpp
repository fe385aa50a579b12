#pragma once

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Reads tokens as bytes and joins them. A token with a character outside the alphabet is text.
class ByteLevelDecoder final : public Decoder {
 public:
  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    // An earlier decoder may have kept bad bytes.
    const bool is_text = valid_prefix_size(piece.text) == piece.text.size();
    if (!is_text || !unspell_bytes(piece.text, out)) append(out, piece.text);
    return {};
  }

  Status take(const Piece& piece, DecodeStep& step) const override {
    const std::size_t begin = step.out.bytes.size();
    Status status = rewrite(piece, step.out.bytes);
    step.state.pending += view(step.out.bytes).substr(begin);
    step.out.bytes.resize(begin);
    drain_bytes(Repair::EachSequence, false, step);
    return status;
  }

  void finish(DecodeStep& step) const override {
    drain_bytes(Repair::EachSequence, true, step);
    step.out.close();
  }

  [[nodiscard]] Unit output_unit(Unit) const override { return Unit::WholeText; }
  [[nodiscard]] Context context(Unit input) const override {
    return Context::none().of_tokens(input);
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
