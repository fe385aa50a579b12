#pragma once

#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Cuts after every so many characters.
class FixedLength final : public PreTokenizer {
 public:
  explicit FixedLength(std::uint32_t length) : length_(length) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    for (const Range piece : pieces.ranges) {
      for (std::uint32_t at = piece.begin; at < piece.end;) {
        const std::uint32_t begin = at;
        for (std::uint32_t chars = 0; chars < length_ && at < piece.end; ++chars) {
          at += utf8::char_size(pieces.text.bytes[at]);
        }
        out.push_back({begin, at});
      }
    }
    return {};
  }

 private:
  std::uint32_t length_;
};

}  // namespace tokload::TOKLOAD_DETAIL
