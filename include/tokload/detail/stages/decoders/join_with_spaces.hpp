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
  [[nodiscard]] Context context(Unit input) const override {
    return Context::start_if(true).of_tokens(input);
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
