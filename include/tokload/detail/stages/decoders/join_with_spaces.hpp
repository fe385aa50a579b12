#pragma once

#include "tokload/detail/stages/decoders/decoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Puts a space between tokens.
class JoinWithSpacesDecoder final : public Decoder {
 public:
  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    if (!piece.first) out.push_back(' ');
    append(out, piece.text);
    return {};
  }
  void describe(ChainShape& shape) const override {
    shape.require_tokens();
    shape.start_matters = true;
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
