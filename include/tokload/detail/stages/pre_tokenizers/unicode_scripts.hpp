#pragma once

#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Cuts where the script changes. Spaces go with what is before them, and leading ones are dropped.
class UnicodeScripts final : public PreTokenizer {
 public:
  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    for (const Range piece : pieces.ranges) {
      std::uint8_t current = unicode::kAnyScript;
      for (std::uint32_t at = piece.begin; at < piece.end;) {
        const utf8::Char next = utf8::decode(&pieces.text.bytes[at]);
        const std::uint8_t script = unicode::script_of(next.code);
        if (script != unicode::kAnyScript && script != current) {
          if (current != unicode::kAnyScript) out.back().end = at;
          out.push_back({at, piece.end});
          current = script;
        }
        at += next.size;
      }
    }
    return {};
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
