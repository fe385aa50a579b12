#pragma once

#include <string>
#include <utility>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Turns the end-of-word suffix into a space, or in the last token into nothing.
class BpeDecoder final : public Decoder {
 public:
  explicit BpeDecoder(const spec::BpeDecoder& spec) : suffix_(spec.suffix) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    append_replacing(piece.text, suffix_, " ", out);
    return {};
  }

  /// From its first suffix on, a token waits to learn whether it is the last.
  Status take(const Piece& piece, DecodeStep& step) const override {
    release(" ", step);
    const std::string_view stem = piece.text.substr(0, piece.text.find(suffix_));
    append(step.out.bytes, stem);
    step.state.pending = piece.text.substr(stem.size());
    step.state.waiting = true;
    return {};
  }

  void finish(DecodeStep& step) const override { release("", step); }

  [[nodiscard]] Context context(Unit input) const override {
    return Context::end().of_tokens(input);
  }

 private:
  void release(std::string_view space, DecodeStep& step) const {
    if (!std::exchange(step.state.waiting, false)) return;
    append_replacing(step.state.pending, suffix_, space, step.out.bytes);
    step.state.pending.clear();
    step.out.close();
  }

  std::string suffix_;
};

}  // namespace tokload::TOKLOAD_DETAIL
