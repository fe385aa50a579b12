// Finds the tokens of a family's languages and tasks in a vocabulary, and those that its config
// chooses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/infer/named_family.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace applying {

inline const families::LanguageSet& language_set(const Family& row, const Source& source) {
  const std::string_view title = source.config("language_codes").string();
  for (const families::LanguageSet* set = row.languages; set != nullptr; set = set->other) {
    if (!title.empty() && set->title == title) return *set;
  }
  return *row.languages;
}

/// The tokens of the languages that no file of the model lists.
TOKLOAD_COLD inline std::vector<std::string> language_tokens(const Family& row,
                                                             const Source& source) {
  std::vector<std::string> tokens;
  if (row.languages == nullptr || !row.languages->follow_pieces) return tokens;
  const families::LanguageSet& set = language_set(row, source);
  for (const JsonDocument* file :
       {&source.sidecars.special_tokens_map, &source.sidecars.tokenizer_config}) {
    if (set.published_size == 0) break;
    for (const Json& token : (*file)["additional_special_tokens"])
      tokens.emplace_back(content_of(token));
    if (!tokens.empty()) return tokens;
  }
  for (const std::string_view code : set.codes.list())
    tokens.push_back(concat({set.before, code, set.after}));
  return tokens;
}

/// The code in a token that is spelled as a language of `set`; or empty. Where codes stand bare,
/// those that a fine-tuned model has added are known by their shape, such as "xx_XX".
inline std::string_view code_in(std::string_view token, const families::LanguageSet& set,
                                std::string_view sample) {
  const std::string_view before = set.before, after = set.after;
  if (before.empty()) {
    const bool is_alike = token.size() == sample.size() && token.find('_') == sample.find('_');
    return is_alike && !is_marker(token) ? token : "";
  }
  if (token.size() <= before.size() + after.size() || !starts_with(token, before) ||
      !ends_with(token, after)) {
    return {};
  }
  return token.substr(before.size(), token.size() - before.size() - after.size());
}

TOKLOAD_COLD inline std::vector<NamedToken> find_languages(const Spec& spec,
                                                           const families::LanguageSet& set) {
  const TokenTable tokens(spec);
  const std::vector<std::string_view> codes = set.codes.list(), names = set.names.list();
  std::vector<NamedToken> found;
  const auto add = [&](std::string name, std::string_view code) {
    const TokenId id = tokens.find(concat({set.before, code, set.after}));
    if (id != kNoToken) found.push_back({std::move(name), id});
  };
  if (set.place == families::Place::AfterTranscript) {  // Its other tokens are spelled alike.
    for (const std::string_view code : codes) add(std::string(code), code);
    for (std::size_t at = 0; at < names.size(); at += 2) {
      add(replace_all(names[at], "_", " "), names[at + 1]);
    }
    return found;
  }
  for (TokenId id = 0; to_u32(id) < tokens.size() && found.size() < limits::kNamedTokens; ++id) {
    if (*set.before == '\0' && !tokens.is_added(id)) continue;
    const std::string_view code = code_in(tokens.spelling(id), set, codes.empty() ? "" : codes[0]);
    if (!code.empty()) found.push_back({std::string(code), id});
  }
  return found;
}

/// The token that a setting chooses, by its name or its own spelling; or else `usual`'s. A
/// translator that was tuned with a code that it lacks was given unk for it, and so still is.
TOKLOAD_COLD inline Result<TokenId> chosen_token(Spec& spec, const Source& source,
                                                 std::string_view key,
                                                 const std::vector<NamedToken>& choices,
                                                 TokenId usual) {
  const std::string_view name = source.config(key).string();
  if (name.empty() || choices.empty()) return usual;
  spec.credit(key, "tokenizer_config.json");
  TokenId id = spec::token_named(choices, name);
  if (id == kNoToken) id = TokenTable(spec).find(name);
  if (id != kNoToken) return id;
  if (ends_with(key, "_lang") && spec.roles.unk != kNoToken) {
    spec.notes.push_back(concat({"In tokenizer_config.json, ", key, " is ", quote(name),
                                 ", which has no token, so the unknown token stands for it."}));
    return spec.roles.unk;
  }
  return fail_field(ErrorCode::Malformed, concat({"tokenizer_config.json: ", key}),
                    {"is ", quote(name), ", for which the vocabulary has no token"});
}

}  // namespace applying

/// Sets `spec.languages`, unless the vocabulary lacks the tokens that the family frames texts with.
TOKLOAD_COLD inline Status add_languages(Spec& spec, const Source& source, const Family& row) {
  using families::Place;
  const families::LanguageSet& set = applying::language_set(row, source);
  const TokenTable tokens(spec);
  spec::Languages all;
  all.languages = applying::find_languages(spec, set);
  all.end = spec.roles.eos;
  all.language_comes_last =
      set.place == Place::Last || source.config("legacy_behaviour").bool_or(false);
  all.needs_target_model = row.has(families::kHasTargetModel);
  if (set.place == Place::FirstOrAfterEos) all.target.start = spec.roles.eos;
  if (set.place == Place::AfterTranscript) {
    all.source.start = all.target.start = tokens.find("<|startoftranscript|>");
    all.untimed = tokens.find("<|notimestamps|>");
    all.prompt = tokens.find("<|startofprev|>");
    if (all.source.start == kNoToken || all.untimed == kNoToken) return {};
    for (const char* task : {"transcribe", "translate"}) {
      const TokenId id = tokens.find(concat({"<|", task, "|>"}));
      if (id != kNoToken) all.tasks.push_back({task, id});
    }
    all.timestamps = source.setting(spec, "predict_timestamps", false);
  }

  using applying::chosen_token;
  const TokenId usual = spec::token_named(all.languages, set.usual);
  TOKLOAD_ASSIGN(all.source.language, chosen_token(spec, source, set.key, all.languages, usual));
  all.target.language = all.source.language;
  if (std::string_view(set.key) == "src_lang") {
    TOKLOAD_ASSIGN(all.target.language,
                   chosen_token(spec, source, "tgt_lang", all.languages, all.source.language));
  }
  TOKLOAD_ASSIGN(all.task, chosen_token(spec, source, "task", all.tasks, kNoToken));
  spec.languages = std::move(all);
  return {};
}

/// Frames texts as `spec.languages` does when a call chooses nothing.
TOKLOAD_COLD inline void frame_by_languages(Spec& spec, const Source& source, const Family& row) {
  const spec::Languages& all = *spec.languages;
  spec.processors.assign(1, all.framing(all.source, all.task, false));
  spec.credit("framing", source.config(row.languages->key)
                             ? "tokenizer_config.json"
                             : concat({"the ", row.title, " family"}));
}

}  // namespace tokload::TOKLOAD_DETAIL
