// A GGUF's tokens, merges, roles, stop ids and chat templates, whatever its model.
#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/common/merge_resolver.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/families/table.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/gguf/metadata.hpp"
#include "tokload/detail/load/infer/gguf_tokens.hpp"
#include "tokload/detail/load/rwkv/escapes.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/published_spellings.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// The keys of roles, without "_token_id". Where a role has two keys, the later is the newer.
inline constexpr RoleName kRoleKeys[] = {
    {"bos", &Roles::bos},
    {"eos", &Roles::eos},
    {"eot", &Roles::eot},
    {"unknown", &Roles::unk},
    {"seperator", &Roles::sep},
    {"padding", &Roles::pad},
    {"cls", &Roles::cls},
    {"mask", &Roles::mask},
    {"prefix", &Roles::fim_prefix},
    {"fim_pre", &Roles::fim_prefix},
    {"suffix", &Roles::fim_suffix},
    {"fim_suf", &Roles::fim_suffix},
    {"middle", &Roles::fim_middle},
    {"fim_mid", &Roles::fim_middle},
    {"fim_pad", &Roles::fim_pad},
    {"fim_rep", &Roles::fim_repo},
    {"fim_sep", &Roles::fim_separator},
};

/// The score that converters give an added token.
inline constexpr double kAddedScore = -1000;

/// Whether the family of the file's general.architecture has this trait.
inline bool architecture_has(Keys& keys, families::Trait trait) {
  const Family* family = families::of_architecture(keys.text("architecture", "general."));
  return family != nullptr && family->has(trait);
}

/// A BERT GGUF marks the starts of words, where its source marks the continuations.
inline std::string_view respell_word_piece(std::string_view token, TokenKind kind,
                                           Buffer<char>& out) {
  if (starts_with(token, utf8::kSpaceMark)) return token.substr(utf8::kSpaceMark.size());
  if (kind == TokenKind::Normal && !is_marker(token)) append(out, "##");
  return token;
}

/// Ollama gives each token of a tokenizer.json its id as a score, and each filler -1.
inline bool has_ids_as_scores(Keys& keys) {
  const Entry* scores = keys.metadata().find(Keys::kTokenizer, "scores");
  if (scores == nullptr || !scores->is_number() || scores->count < 2) return false;
  for (std::size_t id = 0; id < scores->count; ++id) {
    const double score = scores->number(id);
    if (score != static_cast<double>(id) && (score != kOllamaFillerScore || id < 2)) return false;
  }
  return true;
}

TOKLOAD_NOINLINE inline Result<spec::Vocabulary> read_vocabulary(Keys& keys, Model model) {
  const Entry* tokens = keys.strings("tokens");
  const Entry* kinds = keys.numbers("token_type");
  const bool is_from_json = has_ids_as_scores(keys);
  const Entry* stored_scores =
      goes_by_scores(model) || is_from_json ? keys.numbers("scores") : nullptr;
  const Entry* scores = is_from_json ? nullptr : stored_scores;
  TOKLOAD_TRY(keys.status());
  if (tokens == nullptr)
    return fail_field(ErrorCode::Malformed, "tokenizer.ggml.tokens", {"is missing or empty"});
  for (const Entry* list : {kinds, stored_scores}) {
    if (list == nullptr || list->count >= tokens->count) continue;
    return fail_field(ErrorCode::Malformed, list->key,
                      {"has ", list->count, " entries for ", tokens->count, " tokens"});
  }

  VocabularyBuilder builder(tokens->count, tokens->items.size() - 6 * tokens->count + 16);
  Cursor cursor(tokens->items);
  for (std::size_t id = 0; id < tokens->count; ++id) {
    std::string_view token = cursor.string();
    TokenKind kind = TokenKind::Normal;
    if (const double type = kinds != nullptr ? kinds->number(id) : 0; type != 1) {
      kind = type >= 2 && type <= 6 ? static_cast<TokenKind>(static_cast<int>(type))
                                    : guess_kind(token, model);
      const double score = stored_scores != nullptr ? stored_scores->number(id) : 0;
      if (token.empty() || is_filler(token, id, kind, score)) kind = TokenKind::Hole;
    }
    if (model == Model::Bert) token = respell_word_piece(token, kind, builder.spelling());
    if (model == Model::Rwkv && kind == TokenKind::Normal) {
      if (!rwkv::spell_escaped(token, rwkv::Literal::Bytes, builder.spelling())) {
        return fail_field(ErrorCode::Malformed, concat({tokens->key, "[", id, "]"}),
                          {"has a bad escape: ", quote(token)});
      }
    } else if (kind != TokenKind::Hole) {
      cursor.rest().size() >= 16 ? builder.append_padded(token) : append(builder.spelling(), token);
    }
    TOKLOAD_TRY(builder.close(static_cast<std::int64_t>(id), kind));
    if (scores == nullptr) continue;
    const double score = scores->number(id);
    if (!std::isfinite(score)) {
      return fail_field(ErrorCode::Malformed, concat({scores->key, "[", id, "]"}),
                        {"is not a finite number"});
    }
    builder.push_score(score);
  }
  return std::move(builder).finish();
}

TOKLOAD_NOINLINE inline Result<Table<spec::Merge>> read_merges(const Entry& merges,
                                                               const spec::Vocabulary& vocabulary) {
  // The resolver reads past the end of a text, so the last ones are copied.
  MergeResolver resolver(vocabulary);
  Cursor cursor(merges.items);
  std::string_view last_ones;
  while (!(last_ones = cursor.rest()).empty()) {
    const std::string_view line = cursor.string();
    if (cursor.rest().size() < 16) break;
    resolver.add(line);
  }
  const Table<char> copy = table_of(last_ones);
  for (cursor = Cursor({copy.data(), copy.size()}); !cursor.rest().empty();) {
    resolver.add(cursor.string());
  }
  Result<Table<spec::Merge>> resolved = resolver.finish();
  if (!resolved) return within(merges.key, resolved.error());
  return resolved;
}

/// The id under "<name>_token_id", or kNoToken if it is absent or is no token's.
TOKLOAD_COLD inline TokenId read_id(Keys& keys, std::string_view name, Spec& spec) {
  const std::string key = concat({name, "_token_id"});
  const std::optional<double> id = keys.number(key);
  if (id && *id >= 0 && *id < static_cast<double>(spec.vocab_size()))
    return static_cast<TokenId>(*id);
  if (id && *id != -1 && *id != UINT32_MAX) {
    spec.notes.push_back(concat({Keys::kTokenizer, key, " is out of range, and is ignored."}));
  }
  return kNoToken;
}

TOKLOAD_COLD inline void read_roles(Keys& keys, Spec& spec) {
  for (const RoleName& role : kRoleKeys) {
    const TokenId id = read_id(keys, role.name, spec);
    if (id != kNoToken) spec.roles.*role.id = id;
  }
}

/// Lists the tokens that the source matched before its model ran. In a model that goes by scores,
/// a UserDefined token is the model's own unless it has the score that converters give added ones.
TOKLOAD_COLD inline Status add_listed_tokens(Keys& keys, Model model, Spec& spec) {
  // The file cannot record these flags, but every model of these kinds has them.
  const bool eat_space = model == Model::Llama && architecture_has(keys, families::kTokensEatSpace);
  const bool mask_strips = model == Model::Gpt2 || model == Model::T5 || model == Model::Whitespace;

  const spec::Vocabulary& vocabulary = spec.vocabulary;
  const Roles& roles = spec.roles;
  std::vector<TokenRequest> requests;
  const auto add = [&](std::size_t at, bool special) {
    const std::string_view token = vocabulary.spellings()[at];
    TokenRequest& request = requests.emplace_back(special_token(token, static_cast<TokenId>(at)));
    request.special = special;
    request.lstrip = mask_strips && request.id == roles.mask;
    request.rstrip = eat_space && !is_listed({"<unk>", "<s>", "<|endoftext|>"}, token);
  };
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    const TokenKind kind = vocabulary.kinds[id];
    if (kind == TokenKind::Control || kind == TokenKind::Unknown) add(id, true);
    if (kind == TokenKind::UserDefined &&
        (vocabulary.scores.empty() || vocabulary.scores[id] == kAddedScore ||
         vocabulary.spellings()[id].find(' ') != std::string_view::npos)) {
      add(id, false);
    }
  }
  for (const TokenId id : {roles.bos, roles.eos, roles.eot, roles.pad, roles.cls, roles.sep}) {
    if (id != kNoToken && vocabulary.kinds[to_u32(id)] == TokenKind::Normal &&
        is_marker(vocabulary.spellings()[to_u32(id)])) {
      add(to_u32(id), true);
    }
  }
  return add_tokens(spec, std::move(requests));
}

/// Ollama's list of the ids that end a generation, which llama.cpp does not read.
inline std::vector<TokenId> listed_stop_ids(Keys& keys, std::size_t vocab_size) {
  std::vector<TokenId> ids;
  const Entry* list = keys.numbers("eos_token_ids");
  for (std::size_t at = 0; list != nullptr && at < list->count; ++at) {
    const double id = list->number(at);
    if (id >= 0 && id < static_cast<double>(vocab_size)) ids.push_back(static_cast<TokenId>(id));
  }
  return ids;
}

/// Those, and the ids at which llama.cpp ends one: some by their keys, and others by their text.
TOKLOAD_COLD inline void read_stop_ids(Keys& keys, Spec& spec) {
  for (const TokenId id : listed_stop_ids(keys, spec.vocab_size())) spec.stop_ids.push_back(id);
  const TokenTable tokens(spec);
  const auto has = [&tokens](std::string_view token) { return tokens.find(token) != kNoToken; };
  // Beside these, the token ends a message, or is plain markup, but does not end the turn.
  const std::string_view spared =
      (has("<|return|>") && has("<|call|>")) || (has("<|calls|>") && has("<|flush|>")) ? "<|end|>"
      : has("<|tool_response>")                                                        ? "</s>"
                                                                                       : "";
  for (const PublishedSpelling& known : kPublishedSpellings) {
    if (!known.stops_gguf || known.content == spared) continue;
    // An infill token stops as the holder of its role, which a key may give to another.
    if (known.role != kNoRole && known.role != &Roles::eot && spec.roles.*known.role != kNoToken)
      continue;
    for (const AddedToken& token : spec.added_tokens) {
      if (token.content == known.content) spec.stop_ids.push_back(token.id);
    }
  }
  const Roles& roles = spec.roles;
  for (const TokenId id : {roles.eot, read_id(keys, "eom", spec), roles.fim_pad, roles.fim_repo,
                           roles.fim_separator}) {
    if (id != kNoToken) spec.stop_ids.push_back(id);
  }
}

TOKLOAD_COLD inline Status read_chat_templates(const Metadata& metadata, Spec& spec) {
  constexpr std::string_view kDefault = "tokenizer.chat_template",
                             kNamed = "tokenizer.chat_template.";
  for (const Entry& entry : metadata.entries) {
    const bool is_default = entry.key == kDefault;
    if (!is_default && !starts_with(entry.key, kNamed)) continue;
    if (entry.is_array || entry.type != Type::String || !simdjson::validate_utf8(entry.string()) ||
        !simdjson::validate_utf8(entry.key)) {
      return fail_field(ErrorCode::Malformed, quote(entry.key), {"must be a string in UTF-8"});
    }
    if (entry.string().empty()) continue;
    spec.chat_templates.push_back(
        {std::string(is_default ? "default" : entry.key.substr(kNamed.size())),
         std::string(entry.string())});
    if (is_default) std::swap(spec.chat_templates.front(), spec.chat_templates.back());
  }
  return {};
}

TOKLOAD_COLD inline Status read_model_size(Keys& keys, Spec& spec) {
  const std::string_view architecture = keys.text("architecture", "general.");
  const double length = keys.number(".context_length", architecture).value_or(0);
  if (length >= 1 && length < Spec::kNoLength) spec.max_length = static_cast<std::size_t>(length);

  const std::optional<double> declared = keys.number(".vocab_size", architecture);
  const double rows =
      declared.value_or(static_cast<double>(keys.metadata().tensors().embedding_rows));
  if (!(rows >= 0 && rows <= limits::kTokens)) {
    return fail(ErrorCode::LimitExceeded,
                {"the model's vocab_size is not from 0 to the limit of ", limits::kTokens});
  }
  spec.model_vocab_size = static_cast<std::size_t>(rows);
  if (rows != 0 && spec.model_vocab_size != spec.vocab_size()) {
    spec.notes.push_back(
        concat({"The model declares ", spec.model_vocab_size,
                " embedding rows, and the file lists ", spec.vocab_size(), " tokens."}));
  }
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
