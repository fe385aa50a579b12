#pragma once

#include <utility>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Drops repeats and padding. Only with clean-up does the word delimiter become a space.
class CtcDecoder final : public Decoder {
 public:
  explicit CtcDecoder(spec::CtcDecoder spec) : spec_(std::move(spec)) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    const std::size_t begin = out.size();
    append_replacing(piece.text, spec_.pad_token, "", out);
    if (spec_.cleanup) {
      tidy_spaces(Tidying::Tokenizers, begin, out);
      replace_from(begin, spec_.word_delimiter, " ", out);
    }
    return {};
  }

  Status take(const Piece& piece, DecodeStep& step) const override {
    if (std::exchange(step.state.waiting, true) && piece.text == step.state.pending) return {};
    step.state.pending = piece.text;
    const std::size_t begin = step.out.bytes.size();
    Status status = rewrite(piece, step.out.bytes);
    if (step.out.bytes.size() != begin) step.out.close();
    return status;
  }

  [[nodiscard]] Context context(Unit) const override { return Context::unbounded(); }

 private:
  spec::CtcDecoder spec_;
};

}  // namespace tokload::TOKLOAD_DETAIL
