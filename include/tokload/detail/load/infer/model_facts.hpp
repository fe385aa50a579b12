// The facts about a model that decide no token of its vocabulary: roles that only an id names, its
// lengths, and how it wants its texts read, padded and cut.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/detail/load/common/source.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace applying {

/// A number of ids, or 0 for anything else.
inline std::size_t length_in(const Json& field) {
  const std::int64_t length = whole_number(field).value_or(0);
  return length > 0 && length < Spec::kNoLength ? static_cast<std::size_t>(length) : 0;
}

TOKLOAD_COLD inline void set_lengths(Spec& spec, const Sidecars& sidecars) {
  const auto take = [&spec](std::size_t length, std::string_view file) {
    if (length == 0) return;
    spec.max_length = length;
    spec.credit("max_length", file);
  };
  for (const char* key : {"max_position_embeddings", "n_positions"}) {
    if (spec.max_length != 0) break;
    // Some models count positions from after their pad token, and so have 514 of them for 512 ids.
    const std::size_t positions = length_in(sidecars.model_field(key));
    take(positions > 2 && positions % 64 == 2 ? positions - 2 : positions, "config.json");
  }
  for (const char* key : {"max_len", "model_max_length"}) {
    take(length_in(sidecars.tokenizer_config[key]), "tokenizer_config.json");
  }
  if (const std::size_t length = length_in(sidecars.sentence_config["max_seq_length"])) {
    spec.sentence_max_length = length;
    spec.credit("sentence_max_length", "sentence_bert_config.json");
  }
}

/// Configs are often saved with another model's ids, so only that of a special token is believed.
TOKLOAD_COLD inline void name_tokens_by_id(Spec& spec, const Sidecars& sidecars) {
  const TokenTable tokens(spec);
  const auto offer = [&](std::string_view name, TokenId id, std::string_view file) {
    const RoleName* role = role_named(name);
    const bool is_taken = role != nullptr ? spec.roles.*role->id != kNoToken
                                          : spec::token_named(spec.named_tokens, name) != kNoToken;
    if (is_taken || states_token(sidecars, name) || !tokens.is_added(id) ||
        (role != nullptr && tokens.kind(id) == TokenKind::UserDefined) ||
        spec.named_tokens.size() == limits::kNamedTokens) {
      return;
    }
    name_token(spec, name, id, file);
  };
  const auto offer_ids = [&](const Json& config, std::string_view file) {
    for (const Json& member : config) {
      const std::string_view key = member.key(), name = key.substr(0, key.rfind('_'));
      const auto id = whole_number(member.is_array() ? member.at(0) : member);
      if ((ends_with(key, "_token_id") || ends_with(key, "_token_index")) && id &&
          static_cast<std::uint64_t>(*id) < tokens.size()) {
        offer(name, static_cast<TokenId>(*id), file);
      }
    }
  };
  for (const Json& member : sidecars.processor_config.root()) {
    if (!ends_with(member.key(), "_token")) continue;
    offer(member.key(), tokens.find(content_of(member)), "processor_config.json");
  }
  offer_ids(sidecars.config["text_config"], "config.json");
  offer_ids(sidecars.config.root(), "config.json");
  offer_ids(sidecars.generation_config.root(), "generation_config.json");
}

inline void set_side(Spec& spec, Side& side, const Json& stated) {
  if (stated.string() != "left" && stated.string() != "right") return;
  side = stated.string() == "left" ? Side::Left : Side::Right;
  spec.credit(stated.key(), "tokenizer_config.json");
}

}  // namespace applying

inline void add_model_facts(Spec& spec, const Source& source) {
  const Sidecars& sidecars = source.sidecars;
  if (spec.padding) spec.padding_side = spec.padding->side;
  if (spec.truncation) spec.truncation_side = spec.truncation->side;
  if (!kReadsJson || sidecars.files.empty()) return;
  applying::set_lengths(spec, sidecars);
  applying::name_tokens_by_id(spec, sidecars);
  applying::set_side(spec, spec.padding_side, source.config("padding_side"));
  applying::set_side(spec, spec.truncation_side, source.config("truncation_side"));
  spec.splits_special |= source.setting(spec, "split_special_tokens", false);
}

}  // namespace tokload::TOKLOAD_DETAIL
