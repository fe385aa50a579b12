#pragma once

#include <optional>
#include <string>

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// SentencePiece's decoding up to its denormalizer, but that control pieces are their own text.
class SentencePieceDecoder final : public Decoder {
 public:
  explicit SentencePieceDecoder(const spec::SentencePieceDecoder& spec)
      : unk_surface_(spec.unk_surface),
        strips_(spec.add_dummy_prefix || spec.remove_extra_whitespaces),
        strips_until_text_(spec.remove_extra_whitespaces) {}

  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    if (const std::optional<std::uint8_t> byte = byte_in(piece)) {
      out.push_back(static_cast<char>(*byte));
    } else if (piece.kind == TokenKind::Unknown) {
      append(out, unk_surface_);
    } else if (piece.kind == TokenKind::Control) {
      append(out, piece.text);
    } else {
      const std::size_t skip = has_dummy_prefix(piece) ? utf8::kSpaceMark.size() : 0;
      append_replacing(piece.text.substr(skip), utf8::kSpaceMark, " ", out);
    }
    return {};
  }

  Status take(const Piece& piece, DecodeStep& step) const override {
    const std::optional<std::uint8_t> byte = byte_in(piece);
    if (byte) step.state.pending += static_cast<char>(*byte);
    drain_bytes(Repair::EachByte, !byte, step);
    if (byte) return {};

    const std::size_t begin = step.out.bytes.size();
    Status status = rewrite(piece, step.out.bytes);
    if (piece.first && step.out.bytes.size() == begin) {
      step.state.started = has_dummy_prefix(piece) && !strips_until_text_;
    }
    return status;
  }

  /// Even a token that is left out ends a run of bytes.
  void skip(DecodeStep& step) const override { drain_bytes(Repair::EachByte, true, step); }

  void finish(DecodeStep& step) const override {
    drain_bytes(Repair::EachByte, true, step);
    step.out.close();
  }

  [[nodiscard]] Unit output_unit(Unit) const override { return Unit::WholeText; }
  [[nodiscard]] Context context(Unit input) const override {
    return Context::start_if(strips_).of_tokens(input);
  }

 private:
  static std::optional<std::uint8_t> byte_in(const Piece& piece) {
    if (piece.kind != TokenKind::Byte) return std::nullopt;
    return parse_byte_token(piece.text);
  }
  [[nodiscard]] bool has_dummy_prefix(const Piece& piece) const {
    return piece.first && strips_ && starts_with(piece.text, utf8::kSpaceMark);
  }

  std::string unk_surface_;
  bool strips_, strips_until_text_;
};

}  // namespace tokload::TOKLOAD_DETAIL
