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
  [[nodiscard]] std::size_t settled(const Piece& piece, std::size_t, Sequel) const override {
    return piece.text.size();
  }
  void describe(ChainShape& shape) const override { shape.unit = ChainShape::Unit::WholeText; }
};

}  // namespace tokload::TOKLOAD_DETAIL
