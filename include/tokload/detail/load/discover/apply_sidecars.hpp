// Adds to a Spec what its sidecars and the caller say.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/load_options.hpp"
#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/discover/sidecars.hpp"
#include "tokload/detail/load/discover/token_names.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/json_builder.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace applying {

/// The tokens that the sidecars list with ids, in the order of those.
TOKLOAD_COLD inline Result<std::vector<TokenRequest>> listed_tokens(
    const Sidecars& sidecars, const std::vector<TokenRequest>& named) {
  const Json& decoder = sidecars.tokenizer_config["added_tokens_decoder"];
  const bool has_flags = static_cast<bool>(decoder);
  const Json& list = has_flags ? decoder : sidecars.added_tokens.root();
  const char* const place =
      has_flags ? "tokenizer_config.json: added_tokens_decoder" : "added_tokens.json";
  const auto refuse = [place](const Json& entry) {
    return within(place,
                  fail(ErrorCode::Malformed,
                       {quote(entry.key()), " is not a token with an id below ", limits::kTokens}));
  };
  if (list.size() > limits::kTokens || (has_flags && !list.is_object())) return refuse(list);

  Buffer<const Json*> entries;
  Buffer<std::uint64_t> order;  // Each id, above its entry's position.
  for (const Json& entry : list) {
    const std::int64_t id =
        (has_flags ? parse_digits(entry.key()) : whole_number(entry)).value_or(-1);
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
  std::set<std::string> with_replacement;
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
    if (request.content.find(utf8::kReplacement) != std::string::npos &&
        !with_replacement.insert(request.content).second) {
      return within(place, fail(ErrorCode::Malformed,
                                {"two tokens read as ", quote(request.content),
                                 ", as they do if each holds half of a surrogate pair"}));
    }
  }
  return requests;
}

/// A class puts its mask right after the pieces, and old sidecars only leave that id free for it.
inline TokenId id_left_for_mask(const Spec& spec, std::string_view mask,
                                const std::vector<TokenRequest>& listed) {
  const auto next = static_cast<TokenId>(spec.vocab_size());
  if (spec.format != Format::SentencePiece || listed.empty() || listed.back().id < next)
    return kNoToken;
  const bool is_settled = std::any_of(listed.begin(), listed.end(), [&](const TokenRequest& token) {
    return token.id == next || token.content == mask;
  });
  return is_settled || TokenTable(spec).find(mask) != kNoToken ? kNoToken : next;
}

/// Adds the tokens of `requests`, then those of the options, and then the `named` ones.
TOKLOAD_COLD inline Status add_with_options(Spec& spec, std::vector<TokenRequest> requests,
                                            const LoadOptions& options,
                                            std::vector<TokenRequest> named) {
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
    spec.notes.push_back(
        concat({"Added tokens that only the sidecars, the family or the options name: ",
                spec.added_tokens.size() - before, "."}));
  }
  return {};
}

TOKLOAD_COLD inline Status add_all_tokens(Spec& spec, const Sidecars& sidecars,
                                          const LoadOptions& options,
                                          const std::vector<Naming>& namings) {
  std::vector<TokenRequest> named;
  for (const Naming& naming : namings) named.push_back(naming.token);
  TOKLOAD_ASSIGN(std::vector<TokenRequest> requests, listed_tokens(sidecars, named));
  for (std::size_t at = 0; at < named.size(); ++at) {
    if (namings[at].name != "mask_token") continue;
    named[at].id = id_left_for_mask(spec, named[at].content, requests);
    break;
  }
  if (spec.format == Format::TokenizerJson) {  // Then `tokenizers` gives the ids.
    for (TokenRequest& request : requests) request.id = kNoToken;
  }
  return add_with_options(spec, std::move(requests), options, std::move(named));
}

inline const Json& size_field(const Sidecars& sidecars) {
  const Json& padded = sidecars.model_field("padded_vocab_size");
  const Json& declared = padded ? padded : sidecars.model_field("vocab_size");
  // `convert` keeps the size here, as a config.json is the model's own.
  return declared ? declared : sidecars.tokenizer_config["model_vocab_size"];
}

/// The embedding rows in the sidecars, or 0 if they give no number that a model could have.
inline std::size_t declared_rows(const Sidecars& sidecars) {
  const auto rows = static_cast<std::uint64_t>(whole_number(size_field(sidecars)).value_or(0));
  return rows <= limits::kTokens ? static_cast<std::size_t>(rows) : 0;
}

TOKLOAD_COLD inline Status take_model_size(Spec& spec, const LoadOptions& options) {
  if (options.model_vocab_size == 0) return {};
  if (options.model_vocab_size > limits::kTokens) {
    return fail_field(ErrorCode::LimitExceeded, "model_vocab_size",
                      {"is ", options.model_vocab_size, ", and the limit is ", limits::kTokens});
  }
  spec.model_vocab_size = options.model_vocab_size;
  spec.credit("model_vocab_size", "the options");
  return {};
}

TOKLOAD_COLD inline Status set_model_size(Spec& spec, const Sidecars& sidecars,
                                          const LoadOptions& options) {
  if (options.model_vocab_size != 0) return take_model_size(spec, options);
  if (const std::size_t size = declared_rows(sidecars)) {
    spec.model_vocab_size = size;
    spec.credit("model_vocab_size", "config.json");
  } else if (const Json& field = size_field(sidecars)) {
    spec.notes.push_back(
        concat({field.key() == "model_vocab_size" ? "tokenizer_" : "", "config.json has the ",
                field.key(), " ", quote(field.text()), ", which is no size from 1 to ",
                limits::kTokens, " and is ignored."}));
  }
  return {};
}

/// The values in a field, however it nests them in lists.
TOKLOAD_COLD inline void flatten(const Json& field, std::vector<const Json*>& values) {
  if (!field.is_array() && field) return values.push_back(&field);
  for (const Json& item : field) flatten(item, values);
}

TOKLOAD_COLD inline void add_stop_ids(Spec& spec, std::string_view file, const Json& field) {
  constexpr std::size_t kMostShown = 8;
  const std::size_t end = std::max(spec.vocab_size(), spec.model_vocab_size);
  std::vector<const Json*> values;
  flatten(field, values);
  std::string ignored;
  std::size_t count = 0;
  for (const Json* value : values) {
    if (const auto id = whole_number(*value); id && static_cast<std::uint64_t>(*id) < end) {
      spec.stop_ids.push_back(static_cast<TokenId>(*id));
      spec.credit("stop_ids", file);
    } else if (count++ < kMostShown) {
      ignored +=
          concat({count > 1 ? ", " : "", value->is_object() ? "an object" : quote(value->text())});
    }
  }
  if (count == 0) return;
  spec.notes.push_back(concat({"In eos_token_id, ", file, " has what is no id and is ignored: ",
                               ignored, count > kMostShown ? " and more." : "."}));
}

}  // namespace applying

/// For a file that stands alone.
inline Status apply_options(Spec& spec, const LoadOptions& options) {
  TOKLOAD_TRY(applying::add_with_options(spec, {}, options, {}));
  return applying::take_model_size(spec, options);
}

/// `defaults` name the tokens that the sidecars do not. Errors name the sidecar or the option at
/// fault.
TOKLOAD_COLD inline Status apply_sidecars(Spec& spec, const Sidecars& sidecars,
                                          const LoadOptions& options,
                                          const std::vector<Naming>& defaults = {}) {
  using namespace applying;
  const std::vector<Naming> namings = namings_in(sidecars, defaults);
  TOKLOAD_TRY(add_all_tokens(spec, sidecars, options, namings));
  give_names(spec, namings);
  TOKLOAD_TRY(set_model_size(spec, sidecars, options));
  add_stop_ids(spec, "config.json", sidecars.config["eos_token_id"]);
  if (const Json& inner = sidecars.model_field("eos_token_id");
      &inner != &sidecars.config["eos_token_id"]) {
    add_stop_ids(spec, "config.json", inner);
  }
  add_stop_ids(spec, "generation_config.json", sidecars.generation_config["eos_token_id"]);

  // transformers ignores this for BPE, whose spaces are the text's own.
  if (const Json& tidies = sidecars.tokenizer_config["clean_up_tokenization_spaces"]) {
    spec.clean_up_spaces = tidies.bool_or(false) && !std::holds_alternative<spec::Bpe>(spec.model);
  }
  if (!sidecars.chat_templates.empty()) spec.chat_templates = sidecars.chat_templates;
  if (const Json& replies = sidecars.tokenizer_config["response_template"]) {
    spec.response_template = JsonText::copy_of(replies).text();
  }
  for (const std::string& file : sidecars.files) spec.files.push_back(file);
  for (const std::string& note : sidecars.notes) spec.notes.push_back(note);
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
