#pragma once

#include <utility>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Puts a space before each token that does not continue a word. The first token stays as it is.
class WordPieceDecoder final : public Decoder {
 public:
  explicit WordPieceDecoder(spec::WordPieceDecoder spec) : spec_(std::move(spec)) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    const std::size_t begin = out.size();
    const bool continues_word = !piece.first && starts_with(piece.text, spec_.prefix);
    if (!piece.first && !continues_word) out.push_back(' ');
    append(out, piece.text.substr(continues_word ? spec_.prefix.size() : 0));
    if (spec_.cleanup) tidy_spaces(Tidying::Tokenizers, begin, out);
    return {};
  }

  [[nodiscard]] Context context(Unit input) const override {
    return Context::start_if(true).of_tokens(input);
  }

 private:
  spec::WordPieceDecoder spec_;
};

}  // namespace tokload::TOKLOAD_DETAIL
