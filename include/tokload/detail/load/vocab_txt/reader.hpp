// Reads BERT's vocab.txt: a WordPiece token a line, whose number is its id.
#pragma once

#include <string_view>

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

TOKLOAD_COLD inline Status read_vocab_txt(const Source& source, Spec& spec) {
  spec.format = Format::VocabTxt;
  if (source.sidecars.has_class(
          {"BertJapanese", "Bertweet", "CpmAnt", "Esm", "Phobert", "RoFormer"})) {
    return fail(ErrorCode::Unsupported,
                {"belongs to ", quote(source.sidecars.tokenizer_class()),
                 ", a tokenizer_class that does not cut words as BERT does"});
  }
  TOKLOAD_ASSIGN(spec.vocabulary, read_token_lines(source.file.text()));
  TOKLOAD_TRY(give_roles(spec, kBertRoles));
  TOKLOAD_TRY(source.complete(spec));
  const Roles& roles = spec.roles;
  if (static_cast<std::size_t>(roles.unk) >= spec.vocabulary.size()) {
    return fail(ErrorCode::Malformed,
                {"has no line for the unknown token, [UNK], so it is cut off or is no WordPiece "
                 "vocabulary; it starts with ",
                 quote(source.file.text().substr(0, 60))});
  }
  TOKLOAD_TRY(check_list_is_whole(spec, source));

  const Json& lower_case = source.config("do_lower_case");
  const bool lowers = lower_case.is_bool() ? lower_case.bool_or(true) : !is_cased(spec);
  if (lower_case.is_bool()) {
    spec.notes.push_back(
        concat({"tokenizer_config.json sets do_lower_case to ", lower_case.text(), "."}));
  }
  add_bert_stages(spec, {true, source.config("tokenize_chinese_chars").bool_or(true),
                         source.config("strip_accents").bool_or(lowers), lowers});
  if (roles.cls != kNoToken && roles.sep != kNoToken) {
    const bool like_roberta = roles.cls == spec.vocabulary.find("<s>");  // As MPNet is.
    spec.processors.push_back(
        (like_roberta ? roberta_framing : bert_framing)(roles.cls, roles.sep));
  }
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
