// Adds to a Spec what its sidecars and the caller say.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tokload/api/load_options.hpp"
#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/discover/sidecars.hpp"
#include "tokload/detail/spec/spec.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace applying {

/// A token is written as its text, or as an object with flags.
inline std::string_view content_of(const Json& token) {
  return token.is_object() ? token["content"].string() : token.string();
}

inline TokenRequest request_for(const Json& token, bool special) {
  return {{std::string(content_of(token)), kNoToken, special, token["normalized"].bool_or(!special),
           token["single_word"].bool_or(false), token["lstrip"].bool_or(false),
           token["rstrip"].bool_or(false)}};
}

/// The token that a field such as "bos_token" names.
inline const Json& named_token(const Sidecars& sidecars, std::string_view field) {
  const Json& mapped = sidecars.special_tokens_map[field];
  return mapped.type() != Json::Type::Absent ? mapped : sidecars.tokenizer_config[field];
}

/// The tokens that have a role or are called special, in the order in which transformers appends
/// those that are missing.
TOKLOAD_COLD inline std::vector<TokenRequest> named_tokens(const Sidecars& sidecars) {
  constexpr std::string_view kUsual[] = {"bos_token", "eos_token", "unk_token", "sep_token",
                                         "pad_token", "cls_token", "mask_token"};
  std::vector<TokenRequest> requests;
  const auto add = [&requests](const Json& token) {
    if (content_of(token).empty()) return;
    requests.push_back(request_for(token, true));
    requests.back().sets_flags = false;
  };
  for (const std::string_view field : kUsual) add(named_token(sidecars, field));
  for (const JsonDocument* file : {&sidecars.tokenizer_config, &sidecars.special_tokens_map}) {
    for (const Json& member : file->root()) {
      const bool usual = is_listed(kUsual, member.key());
      if (!usual && ends_with(member.key(), "_token")) add(member);
    }
    for (const char* list : {"extra_special_tokens", "additional_special_tokens"}) {
      for (const Json& token : (*file)[list]) add(token);
    }
  }
  return requests;
}

/// The tokens that the sidecars list with ids, in the order of those.
inline Result<std::vector<TokenRequest>> listed_tokens(const Sidecars& sidecars,
                                                       const std::vector<TokenRequest>& named) {
  const Json& decoder = sidecars.tokenizer_config["added_tokens_decoder"];
  const bool has_flags = static_cast<bool>(decoder);
  const Json& list = has_flags ? decoder : sidecars.added_tokens.root();
  const auto refuse = [has_flags](const Json& entry) {
    return within(has_flags ? "tokenizer_config.json: added_tokens_decoder" : "added_tokens.json",
                  fail(ErrorCode::Malformed,
                       {quote(entry.key()), " is not a token with an id below ", limits::kTokens}));
  };
  if (list.size() > limits::kTokens || (has_flags && !list.is_object())) return refuse(list);

  Buffer<const Json*> entries;
  Buffer<std::uint64_t> order;  // Each id, above its entry's position.
  for (const Json& entry : list) {
    const std::int64_t id = (has_flags ? parse_digits(entry.key()) : entry.integer()).value_or(-1);
    if (static_cast<std::uint64_t>(id) >= limits::kTokens ||
        (has_flags && !entry["content"].is_string())) {
      return refuse(entry);
    }
    order.push_back(static_cast<std::uint64_t>(id) << 32 | entries.size());
    entries.push_back(&entry);
  }
  std::sort(order.begin(), order.end());

  StringsBuilder special;
  for (std::size_t at = 0; at < std::min(named.size(), limits::kTokens); ++at) {
    special.push_back(named[at].content);
  }
  const StringIndex is_named(std::move(special).finish());
  std::vector<TokenRequest> requests;
  requests.reserve(order.size() + named.size());
  for (const std::uint64_t key : order) {
    const Json& entry = *entries[to_u32(key)];
    TokenRequest& request =
        requests.emplace_back(request_for(entry, entry["special"].bool_or(false)));
    if (!has_flags) request.content = entry.key();
    request.special |= is_named.find(request.content) != StringIndex::kAbsent;
    if (!has_flags) request.normalized = !request.special;
    request.id = static_cast<TokenId>(key >> 32);
    request.sets_flags = has_flags;
  }
  return requests;
}

TOKLOAD_COLD inline Status add_all_tokens(Spec& spec, const Sidecars& sidecars,
                                          const LoadOptions& options) {
  std::vector<TokenRequest> named = named_tokens(sidecars);
  TOKLOAD_ASSIGN(std::vector<TokenRequest> requests, listed_tokens(sidecars, named));
  if (spec.format == Format::TokenizerJson) {  // Then `tokenizers` gives the ids.
    for (TokenRequest& request : requests) request.id = kNoToken;
  }
  for (const LoadOptions::SpecialToken& token : options.special_tokens) {
    if (token.content.empty() || token.id < kNoToken || !simdjson::validate_utf8(token.content)) {
      return fail(ErrorCode::InvalidArgument, {"the special token ", quote(token.content),
                                               " is empty, is not UTF-8 or has a negative id"});
    }
    requests.push_back(special_token(token.content, token.id));
  }
  for (TokenRequest& request : named) requests.push_back(std::move(request));

  const std::size_t before = spec.added_tokens.size();
  TOKLOAD_TRY(add_tokens(spec, std::move(requests)));
  if (spec.added_tokens.size() > before) {
    spec.notes.push_back(concat({"Added tokens that only the sidecars or the options name: ",
                                 spec.added_tokens.size() - before, "."}));
  }
  return {};
}

TOKLOAD_COLD inline void assign_roles(Spec& spec, const Sidecars& sidecars) {
  const TokenTable tokens(spec);
  for (const RoleName& role : kRoleNames) {
    const std::string_view content =
        content_of(named_token(sidecars, concat({role.name, "_token"})));
    if (!content.empty()) spec.roles.*role.id = tokens.find(content);
  }
}

TOKLOAD_COLD inline Status set_model_size(Spec& spec, const Sidecars& sidecars,
                                          const LoadOptions& options) {
  const Json& padded = sidecars.model_field("padded_vocab_size");
  const Json& declared = padded ? padded : sidecars.model_field("vocab_size");
  std::uint64_t size = options.model_vocab_size;
  if (size == 0 && declared.number() > 0) {
    size = static_cast<std::uint64_t>(std::min(declared.number(), 1e18));
  }
  if (size > limits::kTokens) {
    return fail_field(
        ErrorCode::LimitExceeded,
        options.model_vocab_size != 0 ? "model_vocab_size" : "config.json: vocab_size",
        {"is ", size, ", and the limit is ", limits::kTokens});
  }
  if (size != 0) spec.model_vocab_size = static_cast<std::size_t>(size);
  return {};
}

TOKLOAD_COLD inline void add_stop_ids(Spec& spec, std::string_view file, const Json& field) {
  const std::size_t end = std::max(spec.vocab_size(), spec.model_vocab_size);
  bool ignored = false;
  const auto add = [&](const Json& value) {
    const std::optional<std::int64_t> id = value.integer();
    if (id && static_cast<std::uint64_t>(*id) < end) {
      spec.stop_ids.push_back(static_cast<TokenId>(*id));
    } else if (value && !value.is_array() && !std::exchange(ignored, true)) {
      spec.notes.push_back(concat({file, " has the eos_token_id ", quote(value.text()),
                                   ", which is no id and is ignored."}));
    }
  };
  add(field);
  for (const Json& item : field) add(item);
}

}  // namespace applying

/// Errors name the sidecar or the option at fault.
TOKLOAD_COLD inline Status apply_sidecars(Spec& spec, const Sidecars& sidecars,
                                          const LoadOptions& options) {
  using namespace applying;
  TOKLOAD_TRY(add_all_tokens(spec, sidecars, options));
  assign_roles(spec, sidecars);
  TOKLOAD_TRY(set_model_size(spec, sidecars, options));
  add_stop_ids(spec, "config.json", sidecars.config["eos_token_id"]);
  if (const Json& inner = sidecars.model_field("eos_token_id");
      &inner != &sidecars.config["eos_token_id"]) {
    add_stop_ids(spec, "config.json", inner);
  }
  add_stop_ids(spec, "generation_config.json", sidecars.generation_config["eos_token_id"]);

  // transformers ignores this for BPE, whose spaces are the text's own.
  spec.clean_up_spaces = sidecars.tokenizer_config["clean_up_tokenization_spaces"].bool_or(false) &&
                         !std::holds_alternative<spec::Bpe>(spec.model);
  if (!sidecars.chat_templates.empty()) spec.chat_templates = sidecars.chat_templates;
  for (const std::string& file : sidecars.files) spec.files.push_back(file);
  for (const std::string& note : sidecars.notes) spec.notes.push_back(note);
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
