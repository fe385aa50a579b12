// What version 2.0 of tokenizer.json adds. It takes the Metaspace and ByteLevel pre-tokenizers
// apart; they are put together again here, so that both versions reach the same fast paths.
#pragma once

#include <string>
#include <vector>

#include "tokload/detail/load/tokenizer_json/stages.hpp"
#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL::tokenizer_json {

/// Whether the file has a field that `tokenizers` 1.0 always writes, and 0.23 never.
inline bool has_version_2_fields(const Json& root) {
  return root["piece_normalizer"].type() != Json::Type::Absent || root["model"]["byte_level"] ||
         root["added_tokens"].at(0)["control"];
}

inline bool is_split(const spec::PreTokenizer& stage, std::string_view pattern, bool is_literal,
                     spec::Behavior behavior) {
  const auto* split = std::get_if<spec::Split>(&stage);
  return split != nullptr && split->pattern.text == pattern && split->behavior == behavior &&
         !split->invert && (split->pattern.syntax == spec::Pattern::Syntax::Literal) == is_literal;
}

/// Puts it before `stages`, in place of the Split at its marks if that is the first of them.
TOKLOAD_COLD inline void read_piece_metaspace(const Fields& piece,
                                              std::vector<spec::PreTokenizer>& stages) {
  const std::string mark = piece.character("replacement");
  const spec::Metaspace::Prepend prepend = json_stages::read_prepend(piece, "prepend");
  const bool splits =
      !stages.empty() && is_split(stages[0], mark, true, spec::Behavior::MergedWithNext);
  if (splits) stages.erase(stages.begin());
  stages.insert(stages.begin(), spec::Metaspace{mark, prepend, splits});
  if (!piece.choice<bool>("whitespace_match", {"only_space", "any_unicode"})) return;
  if (splits && prepend == spec::Metaspace::Prepend::Always) {
    stages.insert(stages.begin(), spec::WhitespaceSplit{});
  } else {
    stages.insert(stages.begin(), spec::JoinWords{mark});
  }
}

/// Reads `piece_normalizer` and `model.byte_level`, once the model and the other stages are there.
TOKLOAD_COLD inline void read_version_2_stages(const Fields& root, Spec& spec) {
  std::vector<spec::PreTokenizer>& stages = spec.pre_tokenizers;
  auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  const bool is_byte_level = bpe != nullptr && root.object("model").flag("byte_level", false) &&
                             !decodes_bytes_directly(spec);
  spec::ByteLevel bytes;
  bytes.use_regex = is_byte_level && !stages.empty() &&
                    is_split(stages.back(), kGpt2Pattern, false, spec::Behavior::Isolated);
  if (bytes.use_regex) stages.pop_back();

  if (root.has("piece_normalizer")) {
    const Fields piece = root.object("piece_normalizer");
    const std::string type = piece.text("type");
    if (type == "Metaspace") {
      read_piece_metaspace(piece, stages);
    } else if (type != "PrefixSpace") {
      json_stages::refuse_type(piece, type);
    } else if (is_byte_level && stages.empty()) {
      bytes.add_prefix_space = true;
    } else {
      stages.insert(stages.begin(), spec::Metaspace{" ", spec::Metaspace::Prepend::Always, false});
    }
  }
  if (is_byte_level) {
    stages.emplace_back(bytes);
    bpe->byte_fallback = false;
  }
  if (decodes_bytes_directly(spec)) spec.decoders = {spec::ByteLevel{true}};
}

/// Reads `role_to_token`, once the added tokens are there.
TOKLOAD_COLD inline void read_roles(const Fields& root, Spec& spec) {
  if (!root.has("role_to_token")) return;
  const Fields roles = root.object("role_to_token");
  const TokenTable tokens(spec);
  for (const Json& member : root["role_to_token"]) {
    const std::string_view name = member.key();
    if (!member.is_string()) return roles.refuse(name, "must be a string");
    const TokenId id = tokens.find(member.text());
    if (id == kNoToken) {
      spec.notes.push_back(concat({"role_to_token gives ", quote(name), " to ",
                                   quote(member.text()), ", which is no token."}));
      continue;
    }
    const auto* role =
        std::find_if(std::begin(kRoleNames), std::end(kRoleNames), [&](RoleName known) {
          return name == known.name || name == concat({known.name, "_token"});
        });
    if (role != std::end(kRoleNames)) {
      spec.roles.*role->id = id;
    } else {
      spec.named_tokens.push_back({std::string(name), id});
    }
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::tokenizer_json
