// Reads a SentencePiece model of any of its four types.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/infer/apply_family.hpp"
#include "tokload/detail/load/sentencepiece/numbering.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace sentencepiece_model {

using Type = SentencePieceProto::Type;

/// Gives the unknown piece, and lists the user-defined ones for the normalizer.
inline Result<TokenId> check_pieces(const spec::Vocabulary& pieces, SentencePieceProto& proto) {
  std::size_t unknowns = 0, bytes = 0, unk = 0;
  for (std::size_t id = 0; id < pieces.size(); ++id) {
    const TokenKind kind = pieces.kinds[id];
    if (kind == TokenKind::Normal) continue;
    const std::string_view text = pieces.spellings()[id];
    if (kind == TokenKind::UserDefined) proto.normalizer.verbatim.emplace_back(text);
    if (kind == TokenKind::Byte && parse_byte_token(text)) ++bytes;
    if (kind == TokenKind::Unknown && ++unknowns == 1) unk = id;
  }
  if (unknowns != 1) {
    return fail(ErrorCode::Malformed, {"has ", unknowns, " unknown pieces, and must have one"});
  }
  if (proto.byte_fallback && bytes != 256) {
    return fail(ErrorCode::Malformed,
                {"has byte_fallback, but ", bytes, " of the 256 byte pieces"});
  }
  return static_cast<TokenId>(unk);
}

/// Takes the special tokens and their roles from the kinds of the pieces.
TOKLOAD_COLD inline Status add_control_pieces(Spec& spec, const SentencePieceProto& proto) {
  const spec::Vocabulary& vocabulary = spec.vocabulary;
  std::vector<TokenRequest> special;
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    const TokenKind kind = vocabulary.kinds[id];
    if (kind != TokenKind::Control && kind != TokenKind::Unknown) continue;
    const std::string_view text = vocabulary.spellings()[id];
    special.push_back(special_token(text, static_cast<TokenId>(id)));
    TokenId* role = kind == TokenKind::Unknown ? &spec.roles.unk
                    : text == proto.bos_piece  ? &spec.roles.bos
                    : text == proto.eos_piece  ? &spec.roles.eos
                    : text == proto.pad_piece  ? &spec.roles.pad
                                               : nullptr;
    if (role != nullptr) *role = static_cast<TokenId>(id);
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

/// The model's own normalizer, unless the class marks the starts of words in another way.
TOKLOAD_COLD inline void add_stages(Spec& spec, const Source& source, FamilyMatch family,
                                    SentencePieceProto proto) {
  using namespace families;
  using Prepend = spec::Metaspace::Prepend;
  spec::SentencePieceNormalizer& normalizer = proto.normalizer;
  const bool prefixes = !family || family.has(kObeysLegacy)
                            ? source.setting(spec, "add_prefix_space", normalizer.add_dummy_prefix)
                            : normalizer.add_dummy_prefix;
  // A class that runs on `tokenizers` drops only the first token's space.
  const bool drops_spaces =
      normalizer.remove_extra_whitespaces && (!family || family->sort == Sort::Pieces);
  spec.decoders.push_back(spec::SentencePieceDecoder{std::string(proto.unk_surface), prefixes,
                                                     drops_spaces, proto.denormalizer});
  if (family.has(kTrimsDecoded)) spec.decoders.push_back(spec::StripDecoder{" ", 0, UINT32_MAX});
  if (family.has(kCollapsesRepeats)) {
    spec.decoders
        .clear();  // That decoder goes by the kinds of tokens, which only the first one sees.
    add_space_mark_decoders(spec, prefixes);
    collapse_repeats(spec);
  }

  add_edits(spec, source, family);
  const bool cuts = family.has(kObeysPunctuation) && source.setting(spec, "split_by_punct", false);
  const bool once =
      prefixes && (family.has(kPrefixesOnce) ||
                   (family.has(kObeysLegacy) && !source.setting(spec, "legacy", true)));
  // Most classes match added tokens before the model's normalizer runs, whatever their flags say.
  // Those that run on `tokenizers` and keep spaces match them in its output, and mark spaces later.
  const bool may_match_late = prefixes && normalizer.remove_extra_whitespaces && family &&
                              family->sort != Sort::Pieces && !family.has(kRebuiltAsWords);
  bool marks_late = cuts || once;
  for (AddedToken& token : spec.added_tokens) {
    token.normalized &= may_match_late && !token.special;
    marks_late |= token.normalized;
  }
  normalizer.add_dummy_prefix = prefixes && !marks_late;
  if (marks_late) normalizer.spaces_get_escaped = false;
  if (family.has(kPrefixesOnce)) normalizer.remove_extra_whitespaces = false;  // Its edits do that.
  add_sentencepiece_normalizer(spec, std::move(normalizer));
  if (cuts) spec.pre_tokenizers.push_back(spec::Punctuation{});
  if (marks_late) {
    spec.pre_tokenizers.push_back(spec::Metaspace{std::string(utf8::kSpaceMark),
                                                  once ? Prepend::First : Prepend::Always, cuts});
  }
}

/// Tokens such as ">>fra<<" are written into the text, and the model must not cut them up.
inline Status set_languages_apart(Spec& spec) {
  std::vector<TokenRequest> requests;
  for (const NamedToken& language : spec.languages->languages) {
    if (to_u32(language.id) >= spec.vocabulary.size()) continue;
    const std::string_view token = spec.vocabulary.spellings()[to_u32(language.id)];
    requests.push_back(
        {{std::string(token), language.id, !spec.languages->needs_target_model}, false});
  }
  return add_tokens(spec, std::move(requests));
}

/// `numbering` is the file that gives the ids, if the family has one.
TOKLOAD_COLD inline Status add_model(Spec& spec, const Source& source, FamilyMatch family,
                                     SentencePieceProto proto, const char* numbering) {
  spec.format = Format::SentencePiece;
  if (!simdjson::validate_utf8(proto.unk_surface)) {
    return fail_field(ErrorCode::Malformed, "trainer_spec.unk_surface", {"is not UTF-8"});
  }
  TOKLOAD_ASSIGN(spec.vocabulary, list_pieces(proto, family ? family->head : nullptr));
  TOKLOAD_ASSIGN(const TokenId unk, check_pieces(spec.vocabulary, proto));
  spec.model = make_model(proto, unk);
  if (numbering != nullptr) {
    TOKLOAD_ASSIGN(const File file,
                   open_companion(spec, source.folder, numbering, "gives the pieces their ids"));
    TOKLOAD_TRY(renumber(spec, unk, file, applying::language_tokens(*family.row, source)));
  } else {
    TOKLOAD_TRY(check_numbering(spec, source));
  }
  if (!family || family->sort != families::Sort::Pieces || family->roles == nullptr)
    TOKLOAD_TRY(add_control_pieces(spec, proto));
  TOKLOAD_TRY(add_special_tokens(spec, source, family));

  const bool is_bpe = proto.type == Type::Bpe;
  add_stages(spec, source, family, std::move(proto));
  TOKLOAD_TRY(add_framing(spec, source, family, is_bpe));
  return spec.languages && !family->languages->follow_pieces ? set_languages_apart(spec) : Status();
}

}  // namespace sentencepiece_model

/// Gives a translator the tokenizer of its target texts, if the folder has that.
TOKLOAD_COLD inline Status add_target_model(Spec& spec, const Source& source, FamilyMatch family) {
  constexpr const char* kModel = "target.spm";
  if (!family.has(families::kHasTargetModel) || !source.folder.has(kModel) ||
      !source.folder.has(family->numbering)) {
    return {};
  }
  const bool is_separate = source.setting(spec, "separate_vocabs", false);
  Spec target;
  const auto read = [&]() -> Status {
    TOKLOAD_ASSIGN(const File file, source.folder.open(kModel));
    TOKLOAD_TRY(file.check_size());
    TOKLOAD_ASSIGN(SentencePieceProto proto, parse_sentencepiece(file.bytes));
    if (file.path != source.file.path) spec.files.push_back(file.path);
    return sentencepiece_model::add_model(target, source, family, std::move(proto),
                                          is_separate ? "target_vocab.json" : family->numbering);
  };
  if (const Status status = read(); !status) return within(kModel, status.error());
  if (is_separate) spec.files.push_back(target.files[0]);
  target.languages->needs_target_model = false;
  spec.target = std::make_shared<const Spec>(std::move(target));
  return {};
}

TOKLOAD_COLD inline Status read_sentencepiece(const Source& source, Spec& spec) {
  using namespace sentencepiece_model;
  TOKLOAD_ASSIGN(SentencePieceProto proto, parse_sentencepiece(source.file.bytes));
  const auto fits = [&proto](const Family& row) { return fits_pieces(row, proto); };
  TOKLOAD_ASSIGN(FamilyMatch family, required_family(spec, source.sidecars, fits));
  if (!family) family = family_shown_by_ids(proto, source);
  TOKLOAD_TRY(
      add_model(spec, source, family, std::move(proto), family ? family->numbering : nullptr));
  return add_target_model(spec, source, family);
}

}  // namespace tokload::TOKLOAD_DETAIL
