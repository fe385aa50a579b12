// Reads a SentencePiece model of any of its four types.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/infer/piece_family.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace sentencepiece_model {

using Type = SentencePieceProto::Type;

TOKLOAD_NOINLINE inline Result<spec::Vocabulary> make_vocabulary(const SentencePieceProto& proto,
                                                                 const PieceFamily* family) {
  VocabularyBuilder builder(proto.pieces.size() + 8, proto.pieces.size() * 10);
  for (const std::string_view token : family != nullptr ? Names(family->head) : Names()) {
    builder.push_score(0);
    TOKLOAD_TRY(
        builder.push_back(token, token == "<unk>" ? TokenKind::Unknown : TokenKind::Control));
  }
  for (std::size_t at = family != nullptr ? family->dropped : 0; at < proto.pieces.size(); ++at) {
    builder.push_score(proto.pieces[at].score);
    TOKLOAD_TRY(builder.push_back(proto.pieces[at].text, proto.pieces[at].kind));
  }
  return std::move(builder).finish();
}

/// Takes the special tokens, the roles and the user-defined pieces from the kinds.
TOKLOAD_COLD inline Status sort_pieces(Spec& spec, SentencePieceProto& proto) {
  const spec::Vocabulary& vocabulary = spec.vocabulary;
  std::vector<TokenRequest> special;
  std::size_t unknowns = 0, bytes = 0;
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    const TokenKind kind = vocabulary.kinds[id];
    if (kind == TokenKind::Normal) continue;
    const std::string_view text = vocabulary.spellings()[id];
    if (kind == TokenKind::UserDefined) proto.normalizer.verbatim.emplace_back(text);
    if (kind == TokenKind::Byte && parse_byte_token(text)) ++bytes;
    if (kind != TokenKind::Control && kind != TokenKind::Unknown) continue;
    special.push_back(special_token(text, static_cast<TokenId>(id)));
    TokenId* role = kind == TokenKind::Unknown ? &spec.roles.unk
                    : text == proto.bos_piece  ? &spec.roles.bos
                    : text == proto.eos_piece  ? &spec.roles.eos
                    : text == proto.pad_piece  ? &spec.roles.pad
                                               : nullptr;
    if (role != nullptr) *role = static_cast<TokenId>(id);
    unknowns += kind == TokenKind::Unknown;
  }
  if (unknowns != 1) {
    return fail(ErrorCode::Malformed, {"has ", unknowns, " unknown pieces, and must have one"});
  }
  if (proto.byte_fallback && bytes != 256) {
    return fail(ErrorCode::Malformed,
                {"has byte_fallback, but ", bytes, " of the 256 byte pieces"});
  }
  return add_tokens(spec, std::move(special));
}

inline spec::Model make_model(const SentencePieceProto& proto, TokenId unk) {
  using Unit = spec::WordLevel::Unit;
  if (proto.type == Type::Unigram) {
    return spec::Unigram{spec::Unigram::Dialect::SentencePiece, unk, proto.byte_fallback};
  }
  if (proto.type == Type::Bpe) return scored_bpe(unk, proto.byte_fallback);
  return spec::WordLevel{
      proto.type == Type::Word ? Unit::SentencePieceWord : Unit::SentencePieceChar, unk,
      proto.byte_fallback};
}

}  // namespace sentencepiece_model

TOKLOAD_COLD inline Status read_sentencepiece(const Source& source, Spec& spec) {
  using namespace sentencepiece_model;
  spec.format = Format::SentencePiece;
  TOKLOAD_ASSIGN(SentencePieceProto proto, parse_sentencepiece(source.file.bytes));
  if (!simdjson::validate_utf8(proto.unk_surface)) {
    return fail_field(ErrorCode::Malformed, "trainer_spec.unk_surface", {"is not UTF-8"});
  }
  const PieceFamily* family = piece_family_of(proto, source.sidecars);
  TOKLOAD_ASSIGN(spec.vocabulary, make_vocabulary(proto, family));
  TOKLOAD_TRY(check_numbering(spec, source));
  TOKLOAD_TRY(sort_pieces(spec, proto));
  spec.model = make_model(proto, spec.roles.unk);
  if (family != nullptr) {
    spec.notes.push_back(
        concat({"The sidecars show a model of the ", family->title, " family, so its ",
                family->dropped != 0 ? "shifted ids, " : "", "special tokens and framing apply."}));
    TOKLOAD_TRY(add_extra_tokens(spec, *family, source));
    TOKLOAD_TRY(give_roles(spec, family->roles));
    add_tidying(spec, *family, source);
  }
  TOKLOAD_TRY(source.complete(spec));

  spec::SentencePieceNormalizer& normalizer = proto.normalizer;
  normalizer.add_dummy_prefix =
      source.config("add_prefix_space").bool_or(normalizer.add_dummy_prefix);
  spec.decoders.push_back(
      spec::SentencePieceDecoder{std::string(proto.unk_surface), normalizer.add_dummy_prefix,
                                 normalizer.remove_extra_whitespaces, proto.denormalizer});
  add_sentencepiece_normalizer(spec, std::move(normalizer));

  if (family != nullptr) {
    add_family_framing(spec, *family, source);
  } else {
    source.frame(
        spec, proto.type == Type::Bpe || source.sidecars.has_class({"Llama", "CodeLlama", "Gemma"}),
        false);
  }
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
