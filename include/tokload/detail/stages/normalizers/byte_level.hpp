#pragma once

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Spells each byte in GPT-2's alphabet.
class ByteLevel final : public Normalizer {
 public:
  Status apply(Rewriter& text, bool /*continues*/) const override {
    const std::string_view input = text.input().bytes;
    text.remove(0, input.size());
    if (!text.tracks_origins()) {
      spell_bytes(input, text.output().bytes);
      return {};
    }
    for (std::size_t at = 0; at < input.size(); ++at) {
      char spelling[4];
      text.write({spelling, utf8::encode(kByteAlphabet.char_of[byte_of(input[at])], spelling)}, at);
    }
    return {};
  }
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
