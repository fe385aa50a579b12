#pragma once

#include <utility>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Removes up to so many of one character from each end of each token.
class StripDecoder final : public Decoder {
 public:
  explicit StripDecoder(spec::StripDecoder spec) : spec_(std::move(spec)) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    std::string_view text = piece.text;
    if (piece.begins) text = strip_left(text, spec_.start);
    if (piece.ends) text = strip_right(text, spec_.stop);
    append(out, text);
    return {};
  }

  [[nodiscard]] std::size_t settled(const Piece& piece, std::size_t seen) const override {
    // What was left is a run of the character; scanning it again as it grows would be quadratic.
    if (seen != 0 && strip_left(piece.text.substr(seen), piece.text.size()).empty()) return 0;

    const std::string_view rest = piece.begins ? strip_left(piece.text, spec_.start) : piece.text;
    const std::size_t stripped = piece.text.size() - rest.size();
    if (piece.begins && rest.empty() && stripped / spec_.content.size() < spec_.start) return 0;
    return stripped + strip_right(rest, spec_.stop).size();
  }

  [[nodiscard]] Context context(Unit input) const override {
    if (input == Unit::WholeText) return {spec_.start != 0, spec_.stop != 0};
    return Context::none().of_tokens(input);
  }

 private:
  [[nodiscard]] std::string_view strip_left(std::string_view text, std::size_t count) const {
    for (; count != 0 && starts_with(text, spec_.content); --count) {
      text.remove_prefix(spec_.content.size());
    }
    return text;
  }
  [[nodiscard]] std::string_view strip_right(std::string_view text, std::size_t count) const {
    for (; count != 0 && ends_with(text, spec_.content); --count) {
      text.remove_suffix(spec_.content.size());
    }
    return text;
  }

  spec::StripDecoder spec_;
};

}  // namespace tokload::TOKLOAD_DETAIL
