#pragma once

#include <string>
#include <utility>

#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Replace, with a pattern that is plain text.
class ReplaceDecoder final : public Decoder {
 public:
  ReplaceDecoder(std::string pattern, std::string content)
      : pattern_(std::move(pattern)), content_(std::move(content)) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    if (!piece.text.empty()) append_replacing(piece.text, pattern_, content_, out);
    return {};
  }

  [[nodiscard]] std::size_t settled(const Piece& piece, std::size_t) const override {
    if (pattern_.empty()) return 0;
    std::string_view rest = piece.text;
    for (std::size_t at; (at = rest.find(pattern_)) != rest.npos;) {
      rest.remove_prefix(at + pattern_.size());
    }
    return piece.text.size() - partial_match_size(rest, pattern_);
  }

  [[nodiscard]] Context context(Unit input) const override {
    return Context::of_replacing(input, pattern_, content_);
  }

 private:
  std::string pattern_, content_;
};

}  // namespace tokload::TOKLOAD_DETAIL
