#pragma once

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The last step of ByteLevel, which spells each byte in the byte alphabet. It runs only where the
/// model cannot take the bytes as they are.
class SpellBytes final : public PreTokenizer {
 public:
  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    TextBuffer& spelled = pieces.buffers.beside(pieces.text);
    spelled.bytes.clear();
    spelled.origins.clear();
    for (const Range piece : pieces.ranges) {
      const std::uint32_t begin = to_u32(spelled.bytes.size());
      spell_bytes(pieces.text[piece], spelled.bytes);
      out.push_back({begin, to_u32(spelled.bytes.size())});
      if (!pieces.tracks_origins) continue;
      for (std::uint32_t at = piece.begin; at < piece.end; ++at) {
        const bool two_bytes = kByteAlphabet.char_of[byte_of(pieces.text.bytes[at])] >= 0x80;
        for (int copies = two_bytes ? 2 : 1; copies > 0; --copies)
          spelled.origins.push_back(pieces.text.origin(at));
      }
    }
    pieces.text = {view(spelled.bytes), pieces.tracks_origins ? spelled.origins.data() : nullptr,
                   pieces.text.base};
    return {};
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
