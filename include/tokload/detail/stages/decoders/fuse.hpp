#pragma once

#include "tokload/detail/stages/decoders/decoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Joins all tokens into one.
class FuseDecoder final : public Decoder {
 public:
  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    append(out, piece.text);
    return {};
  }
  Status take(const Piece& piece, DecodeStep& step) const override {
    return rewrite(piece, step.out.bytes);
  }
  void finish(DecodeStep& step) const override { step.out.close(); }
  [[nodiscard]] std::size_t settled(const Piece& piece, std::size_t) const override {
    return piece.text.size();
  }
  [[nodiscard]] Unit output_unit(Unit) const override { return Unit::WholeText; }
  [[nodiscard]] Context context(Unit) const override { return Context::none(); }
};

}  // namespace tokload::TOKLOAD_DETAIL
