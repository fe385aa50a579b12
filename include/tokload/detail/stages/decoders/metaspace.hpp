#pragma once

#include <string>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Turns the replacement character into a space. If encoding prepends one, the reference drops
/// every one in the first token.
class MetaspaceDecoder final : public Decoder {
 public:
  explicit MetaspaceDecoder(const spec::Metaspace& spec)
      : mark_(spec.replacement), prepends_(spec.prepend != spec::Metaspace::Prepend::Never) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    append_replacing(piece.text, mark_, piece.first && prepends_ ? "" : " ", out);
    return {};
  }
  [[nodiscard]] std::size_t settled(const Piece& piece, std::size_t) const override {
    return piece.text.size();
  }
  [[nodiscard]] Context context(Unit input) const override {
    if (prepends_ && input == Unit::WholeText) return Context::unbounded();
    Context context = Context::of_replacing(input, mark_, " ");
    context.first_token = prepends_;
    return context;
  }

 private:
  std::string mark_;
  bool prepends_;
};

}  // namespace tokload::TOKLOAD_DETAIL
