// The fields of SentencePiece's ModelProto that decide how it encodes and decodes.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/sentencepiece/protobuf.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Its texts view the file.
struct SentencePieceProto {
  enum class Type : std::uint8_t { Unigram = 1, Bpe, Word, Char };
  struct Piece {
    std::string_view text;
    float score = 0;
    TokenKind kind = TokenKind::Normal;
  };

  Buffer<Piece> pieces;
  Type type = Type::Unigram;
  bool byte_fallback = false;
  std::string_view unk_surface = kUsualUnkSurface;
  std::string_view bos_piece = "<s>", eos_piece = "</s>", pad_piece = "<pad>";
  spec::SentencePieceNormalizer normalizer;
  std::optional<spec::SentencePieceNormalizer> denormalizer;
};

namespace sentencepiece_proto {

using Reader = ProtobufReader;

inline bool read_piece(std::string_view message, SentencePieceProto::Piece& piece) {
  Reader reader(message);
  while (reader.next()) {
    switch (reader.tag()) {
      case Reader::bytes(1): piece.text = reader.content(); break;
      case Reader::fixed32(2): piece.score = load<float>(reader.content().data()); break;
      case Reader::varint(3):
        if (reader.number() < 1 || reader.number() > 6) return false;
        piece.kind = static_cast<TokenKind>(reader.number());
        break;
      default: break;
    }
  }
  return !reader.damaged() && !piece.text.empty() && std::isfinite(piece.score);
}

TOKLOAD_COLD inline bool read_trainer(std::string_view message, SentencePieceProto& proto) {
  Reader reader(message);
  while (reader.next()) {
    switch (reader.tag()) {
      case Reader::varint(3):
        if (reader.number() < 1 || reader.number() > 4) return false;
        proto.type = static_cast<SentencePieceProto::Type>(reader.number());
        break;
      case Reader::varint(24): proto.normalizer.whitespace_as_suffix = reader.number() != 0; break;
      case Reader::varint(35): proto.byte_fallback = reader.number() != 0; break;
      case Reader::bytes(44): proto.unk_surface = reader.content(); break;
      case Reader::bytes(46): proto.bos_piece = reader.content(); break;
      case Reader::bytes(47): proto.eos_piece = reader.content(); break;
      case Reader::bytes(48): proto.pad_piece = reader.content(); break;
      default: break;
    }
  }
  return !reader.damaged();
}

TOKLOAD_COLD inline bool read_normalizer(std::string_view message,
                                         spec::SentencePieceNormalizer& normalizer) {
  Reader reader(message);
  while (reader.next()) {
    switch (reader.tag()) {
      case Reader::bytes(2): normalizer.charsmap = table_of(reader.content()); break;
      case Reader::varint(3): normalizer.add_dummy_prefix = reader.number() != 0; break;
      case Reader::varint(4): normalizer.remove_extra_whitespaces = reader.number() != 0; break;
      case Reader::varint(5): normalizer.spaces_get_escaped = reader.number() != 0; break;
      default: break;
    }
  }
  return !reader.damaged();
}

}  // namespace sentencepiece_proto

TOKLOAD_NOINLINE inline Result<SentencePieceProto> parse_sentencepiece(std::string_view bytes) {
  using namespace sentencepiece_proto;
  SentencePieceProto proto;
  proto.pieces.room(std::min(bytes.size() / 12, limits::kTokens));
  bool has_trainer = false, has_normalizer = false;
  Reader reader(bytes);
  while (reader.next()) {
    const char* damaged = nullptr;
    if (reader.tag() == Reader::bytes(1)) {
      SentencePieceProto::Piece piece;
      if (!read_piece(reader.content(), piece)) {
        return fail(ErrorCode::Malformed, {"piece ", proto.pieces.size(), " is damaged"});
      }
      if (proto.pieces.size() == limits::kTokens) {
        return fail(ErrorCode::LimitExceeded, {"has more than ", limits::kTokens, " pieces"});
      }
      proto.pieces.push_back(piece);
    } else if (reader.tag() == Reader::bytes(2)) {
      has_trainer = true;
      if (!read_trainer(reader.content(), proto)) damaged = "trainer_spec";
    } else if (reader.tag() == Reader::bytes(3)) {
      has_normalizer = true;
      if (!read_normalizer(reader.content(), proto.normalizer)) damaged = "normalizer_spec";
    } else if (reader.tag() == Reader::bytes(5)) {
      if (!read_normalizer(reader.content(), proto.denormalizer.emplace())) {
        damaged = "denormalizer_spec";
      }
    }
    if (damaged != nullptr) return fail_field(ErrorCode::Malformed, damaged, {"is damaged"});
  }
  // These two follow the pieces, so a file that is cut between fields lacks them.
  if (reader.damaged() || !has_trainer || !has_normalizer) {
    return fail(ErrorCode::Malformed, {"the SentencePiece model is cut off or damaged after ",
                                       proto.pieces.size(), " pieces"});
  }
  if (proto.denormalizer && proto.denormalizer->charsmap.empty()) proto.denormalizer.reset();
  return proto;
}

}  // namespace tokload::TOKLOAD_DETAIL
