// Reads vocab.txt: a token a line, whose number is its id. They are BERT's word pieces, unless the
// family has residues or fastBPE's codes.
#pragma once

#include <string_view>

#include "tokload/detail/load/characters/reader.hpp"
#include "tokload/detail/load/codes/reader.hpp"
#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/infer/casing.hpp"
#include "tokload/detail/load/infer/whole_list.hpp"

namespace tokload::TOKLOAD_DETAIL {

TOKLOAD_NOINLINE inline Result<spec::Vocabulary> read_token_lines(std::string_view text) {
  const std::string_view unended = text.substr(text.rfind('\n') + 1);
  if (unended.size() < text.size() && !simdjson::validate_utf8(unended)) {
    return fail(ErrorCode::Malformed,
                {"is cut off within a character, or is not UTF-8: it ends with ", quote(unended)},
                {Remedy::FetchAgain, "download it again"});
  }
  VocabularyBuilder builder(text.size() / 4, text.size());
  for (text = trim_end(text); !text.empty();) {
    const std::string_view token = trim_end(take_line(text));
    TOKLOAD_TRY(builder.push_back(token, token.empty() ? TokenKind::Hole : TokenKind::Normal));
  }
  return std::move(builder).finish();
}

namespace vocab_txt {

/// Each token is matched wherever it stands, and any word that is left over is unk.
TOKLOAD_COLD inline Status add_residue_stages(Spec& spec) {
  std::vector<TokenRequest> requests;
  for (std::size_t id = 0; id < spec.vocabulary.size(); ++id) {
    requests.push_back({{std::string(spec.vocabulary.spellings()[id])}, false});
  }
  // The longest match wins, so those of a fine-tune must not wait for a later pass.
  for (AddedToken& token : spec.added_tokens) token.normalized = false;
  spec.model = spec::WordLevel{spec::WordLevel::Unit::Word, spec.roles.unk};
  spec.pre_tokenizers.push_back(spec::WhitespaceSplit{});
  spec.decoders.push_back(spec::JoinWithSpaces{});
  return add_tokens(spec, std::move(requests));
}

inline void add_word_piece_stages(Spec& spec, const Source& source, FamilyMatch family) {
  const bool lowers = source.config("do_lower_case").is_bool()
                          ? source.setting(spec, "do_lower_case", true)
                          : !family.has(families::kJoinsChinese) && !is_cased(spec);
  const bool cuts_chinese =
      !family.has(families::kJoinsChinese) && source.setting(spec, "tokenize_chinese_chars", true);
  if (family.has(families::kComposes)) spec.normalizers.push_back(spec::UnicodeForm::Nfc);
  add_bert_stages(spec,
                  {true, cuts_chinese, source.setting(spec, "strip_accents", lowers), lowers});
  if (family.has(families::kKeepsSpaces)) spec.decoders = {spec::WordPieceDecoder{"##", false}};
  if (source.config("subword_tokenizer_type").string() == "character") {
    spec.normalizers.push_back(spec::UnicodeForm::Nfkc);
    spec.model = character_model(spec);
  }
}

}  // namespace vocab_txt

TOKLOAD_COLD inline Status read_vocab_txt(const Source& source, Spec& spec) {
  using families::Sort;
  const bool has_codes = source.folder.has("bpe.codes"), is_bert = has_unk_line(source.file.text());
  const auto fits = [&](const Family& row) {
    return row.sort == Sort::WordPiece
               ? !has_codes || is_bert
               : !is_bert && (row.sort == Sort::Codes || row.sort == Sort::Residues);
  };
  TOKLOAD_ASSIGN(FamilyMatch family, required_family(spec, source.sidecars, fits));
  if (family && family->sort == Sort::Codes) return read_bpe_codes(source, spec, family);
  if (!family && has_codes && !is_bert) {
    return fail(ErrorCode::MissingFact,
                {"has bpe.codes beside it, and no sidecar names the class that cuts its words"},
                kGiveFolder);
  }

  spec.format = Format::VocabTxt;
  TOKLOAD_ASSIGN(spec.vocabulary, read_token_lines(source.file.text()));
  if (!family) {
    const bool is_mpnet = content_of(source.config("cls_token")) == families::kMpnetRoles.cls;
    family = shown_by_content(is_mpnet ? families::kMpnet : families::kBert);
  }
  TOKLOAD_TRY(add_special_tokens(spec, source, family));
  if (static_cast<std::size_t>(spec.roles.unk) >= spec.vocabulary.size()) {
    return fail(ErrorCode::Malformed,
                {"has no line for the unknown token, ", family->roles->unk,
                 ", so it is cut off or is no such vocabulary; it starts with ",
                 quote(source.file.text().substr(0, 60))});
  }
  TOKLOAD_TRY(check_list_is_whole(spec, source));
  if (family->sort == Sort::Residues) {
    TOKLOAD_TRY(vocab_txt::add_residue_stages(spec));
  } else {
    vocab_txt::add_word_piece_stages(spec, source, family);
  }
  return add_framing(spec, source, family);
}

}  // namespace tokload::TOKLOAD_DETAIL
