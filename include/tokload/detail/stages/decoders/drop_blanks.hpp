#pragma once

#include <utility>

#include "tokload/detail/stages/decoders/decoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Keeps every second token, as a blank stands before each; but a lone token stays.
class DropBlanksDecoder final : public Decoder {
 public:
  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    append(out, piece.text);
    return {};
  }

  /// The first token is pending until a second shows that it was a blank.
  Status take(const Piece& piece, DecodeStep& step) const override {
    step.state.pending = piece.first ? piece.text : "";
    const bool follows_blank = std::exchange(step.state.waiting, !step.state.waiting);
    if (follows_blank) step.out.push_back(piece.text);
    return {};
  }

  void finish(DecodeStep& step) const override {
    if (!step.state.pending.empty()) step.out.push_back(step.state.pending);
    step.state.pending.clear();
  }

  [[nodiscard]] Context context(Unit) const override { return Context::unbounded(); }
};

}  // namespace tokload::TOKLOAD_DETAIL
