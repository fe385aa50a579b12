// What a Spec says, as the Info that users see.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/published_spellings.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/stages/processors/framing.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline ModelKind kind_of(const spec::Model& model) {
  if (const auto* bpe = std::get_if<spec::Bpe>(&model)) {
    return bpe->order == spec::Bpe::Order::Scores ? ModelKind::Spm : ModelKind::Bpe;
  }
  if (std::holds_alternative<spec::Unigram>(model)) return ModelKind::Unigram;
  return std::holds_alternative<spec::WordPiece>(model) ? ModelKind::WordPiece
                                                        : ModelKind::WordLevel;
}

/// Few files name these roles, so added tokens get them by their published spellings.
inline void find_roles_by_spelling(const TokenTable& tokens, Roles& roles) {
  for (const PublishedSpelling& known : kPublishedSpellings) {
    if (known.role == kNoRole || roles.*known.role != kNoToken) continue;
    const TokenId id = tokens.find(known.content);
    if (tokens.is_added(id) && tokens.spelling(id) == known.content) roles.*known.role = id;
  }
}

TOKLOAD_COLD inline TokenId find_newline(const Spec& spec, Spelling spelling) {
  if (spelling == Spelling::ByteLevel) return spec.vocabulary.find("\xC4\x8A");
  const TokenId id = spec.vocabulary.find("\n");
  return id != kNoToken || spelling == Spelling::Raw ? id : spec.vocabulary.find(byte_token('\n'));
}

/// All but the two facts about the prefix space, which take running the stages.
TOKLOAD_COLD inline Info describe(const Spec& spec, const TokenTable& tokens,
                                  const Framing& framing) {
  Info info;
  info.format = spec.format;
  info.model = kind_of(spec.model);
  info.spelling = spelling_of(spec);
  info.files = spec.files;
  info.family = spec.family;
  info.vocab_size = spec.vocab_size();
  info.model_vocab_size = spec.model_vocab_size != 0 ? spec.model_vocab_size : info.vocab_size;
  info.max_length = spec.max_length;
  info.sentence_max_length = spec.sentence_max_length;
  info.longest_token = longest(spec.vocabulary.spellings());
  for (const AddedToken& token : spec.added_tokens)
    info.longest_token = std::max(info.longest_token, token.content.size());

  Roles& roles = info.roles = spec.roles;
  find_roles_by_spelling(tokens, roles);
  if (roles.newline == kNoToken) roles.newline = find_newline(spec, info.spelling);
  info.named_tokens = spec.named_tokens;
  if (spec.languages) {
    info.languages = spec.languages->languages;
    info.tasks = spec.languages->tasks;
  }
  info.stop_ids = spec.stop_ids;
  if (roles.eos != kNoToken) info.stop_ids.push_back(roles.eos);
  std::sort(info.stop_ids.begin(), info.stop_ids.end());
  info.stop_ids.erase(std::unique(info.stop_ids.begin(), info.stop_ids.end()), info.stop_ids.end());
  info.added_tokens = spec.added_tokens;

  info.prefix_ids = framing.prefix();
  info.suffix_ids = framing.suffix();
  info.pair_special_count = framing.special_count(true);
  const auto has = [](const std::vector<TokenId>& ids, TokenId id) {
    return std::find(ids.begin(), ids.end(), id) != ids.end();
  };
  info.adds_sep = has(info.suffix_ids, roles.sep);
  info.adds_bos =
      roles.bos != kNoToken ? has(info.prefix_ids, roles.bos) : !info.prefix_ids.empty();
  info.adds_eos = roles.eos != kNoToken ? has(info.suffix_ids, roles.eos)
                                        : !info.suffix_ids.empty() && !info.adds_sep;

  info.clean_up_spaces = spec.clean_up_spaces;
  info.splits_special = spec.splits_special;
  info.padding_side = spec.padding_side;
  info.truncation_side = spec.truncation_side;
  info.truncation = spec.truncation;
  info.padding = spec.padding;
  info.chat_templates = spec.chat_templates;
  info.response_template = spec.response_template;
  info.notes = spec.notes;
  info.origins = spec.origins;
  return info;
}

}  // namespace tokload::TOKLOAD_DETAIL
