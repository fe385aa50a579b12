// The ids of a SentencePiece model's pieces: its own, or shifted, or those of another file, as its
// family says.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/token_lists.hpp"
#include "tokload/detail/load/infer/named_family.hpp"
#include "tokload/detail/load/sentencepiece/model_proto.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace sentencepiece_model {

inline bool fits_pieces(const Family& row, const SentencePieceProto& proto) {
  using families::Sort;
  if (row.sort != Sort::Unigram && row.sort != Sort::PieceBpe && row.sort != Sort::Pieces)
    return false;
  std::size_t at = 0;
  for (const std::string_view text :
       row.head != nullptr ? row.head->replaced.list() : Words().list()) {
    if (at == proto.pieces.size() || proto.pieces[at++].text != text) return false;
  }
  return true;
}

/// Where no class is named, the ids in tokenizer_config.json can still show a family.
TOKLOAD_COLD inline FamilyMatch family_shown_by_ids(const SentencePieceProto& proto,
                                                    const Source& source) {
  const auto lists = [&source](std::string_view id, std::string_view content) {
    return source.config("added_tokens_decoder")[id]["content"].string() == content;
  };
  for (const Family* row : {&families::kXlmRoberta, &families::kCamembert}) {
    if (lists("0", row->head->tokens[0].text) && lists("1", "<pad>") && lists("3", "<unk>") &&
        fits_pieces(*row, proto)) {
      return {row, "tokenizer_config.json", true};
    }
  }
  if (whole_number(source.config("extra_ids")) > 0)
    return {&families::kT5, "tokenizer_config.json", true};
  return {};
}

/// The pieces, after `head` if there is one.
TOKLOAD_NOINLINE inline Result<spec::Vocabulary> list_pieces(const SentencePieceProto& proto,
                                                             const families::Head* head) {
  VocabularyBuilder builder(proto.pieces.size() + 8, proto.pieces.size() * 10);
  for (const SpecialTokens& run : head != nullptr ? head->tokens : Span<const SpecialTokens>()) {
    for (const std::string& token : run.contents()) {
      builder.push_score(0);
      TOKLOAD_TRY(
          builder.push_back(token, token == "<unk>" ? TokenKind::Unknown : TokenKind::Control));
    }
  }
  for (std::size_t at = head != nullptr ? head->replaced.list().size() : 0;
       at < proto.pieces.size(); ++at) {
    builder.push_score(static_cast<double>(proto.pieces[at].score));
    // With byte fallback, sentencepiece gives U+0000 as its byte even if it is a piece.
    const bool is_unused =
        proto.byte_fallback && proto.pieces[at].text == std::string_view("\0", 1);
    TOKLOAD_TRY(builder.push_back(proto.pieces[at].text,
                                  is_unused ? TokenKind::Unused : proto.pieces[at].kind));
  }
  return std::move(builder).finish();
}

/// The tokens of `file`, and then `more`.
TOKLOAD_COLD inline Result<spec::Vocabulary> read_numbering(const File& file,
                                                            const std::vector<std::string>& more) {
  Result<spec::Vocabulary> listed =
      ends_with(file.name, ".json") ? read_token_object(file) : read_counted_tokens(file);
  if (!listed || more.empty()) return listed;
  VocabularyBuilder builder(listed->size() + more.size(), listed->spellings().bytes.size());
  for (std::size_t id = 0; id < listed->size(); ++id)
    TOKLOAD_TRY(builder.push_back(listed->spellings()[id], listed->kinds[id]));
  for (const std::string& token : more) TOKLOAD_TRY(builder.push_back(token));
  return std::move(builder).finish();
}

/// Puts the tokens of `file` and `languages` in place of the pieces, which the model keeps to
/// itself.
inline Status renumber(Spec& spec, TokenId unk_piece, const File& file,
                       const std::vector<std::string>& languages) {
  const Result<spec::Vocabulary> listed = read_numbering(file, languages);
  if (!listed) return within(file.name, listed.error());
  const spec::Vocabulary pieces = spec.vocabulary;
  const std::string_view unk_text = pieces.spellings()[to_u32(unk_piece)];
  const TokenId unk = listed->find(unk_text);
  if (unk == kNoToken)
    return fail_field(ErrorCode::Malformed, file.name, {"has no ", quote(unk_text)});

  Buffer<TokenId> ids;
  Buffer<TokenKind> kinds = listed->kinds.copy();
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const TokenId id = listed->find(pieces.spellings()[piece]);
    ids.push_back(id != kNoToken ? id : unk);
    if (id != kNoToken) kinds[to_u32(id)] = pieces.kinds[piece];
  }
  spec.vocabulary = {listed->index, std::move(kinds), {}};
  spec.renumbering = spec::Renumbering{pieces, std::move(ids)};
  return {};
}

/// A sidecar that gives a piece another id shows a renumbering that no family explains.
TOKLOAD_COLD inline Status check_numbering(const Spec& spec, const Source& source) {
  for (const Json& entry : source.config("added_tokens_decoder")) {
    const TokenId id = spec.vocabulary.find(entry["content"].string());
    const std::int64_t stated = parse_digits(entry.key()).value_or(id);
    if (id == kNoToken || id == stated ||
        stated >= static_cast<std::int64_t>(spec.vocabulary.size()))
      continue;
    return fail(ErrorCode::MissingFact,
                {"the model renumbers these pieces (tokenizer_config.json gives piece ", id,
                 " the id ", stated, ") in a way that is not known"});
  }
  return {};
}

}  // namespace sentencepiece_model

}  // namespace tokload::TOKLOAD_DETAIL
