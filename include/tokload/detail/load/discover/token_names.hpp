// The tokens that sidecars call by a name, such as "bos_token" or "image_token".
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/discover/sidecars.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A token that is special because a sidecar or a family names it.
struct Naming {
  std::string_view name;  ///< Empty for one that is only listed.
  TokenRequest token;
  std::string origin;
};

/// The roles that transformers has, in the order in which it appends those that are missing.
inline constexpr std::string_view kUsualTokenNames[] = {
    "bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"};

/// The role that a name such as "bos_token" stands for, or null.
inline const RoleName* role_named(std::string_view name) {
  for (const RoleName& role : kRoleNames) {
    if (name == concat({role.name, "_token"})) return &role;
  }
  return nullptr;
}

/// A token is written as its text, or as an object with flags.
inline std::string_view content_of(const Json& token) {
  return token.is_object() ? token["content"].string() : token.string();
}

inline TokenRequest request_for(const Json& token, bool special) {
  return {{std::string(content_of(token)), kNoToken, special, token["normalized"].bool_or(!special),
           token["single_word"].bool_or(false), token["lstrip"].bool_or(false),
           token["rstrip"].bool_or(false)}};
}

/// Whether a sidecar has the field, if only to say that there is no such token.
inline bool states_token(const Sidecars& sidecars, std::string_view name) {
  return sidecars.special_tokens_map[name].type() != Json::Type::Absent ||
         sidecars.tokenizer_config[name].type() != Json::Type::Absent;
}

/// All that the sidecars name, and those of `defaults` whose names they do not state.
TOKLOAD_COLD inline std::vector<Naming> namings_in(const Sidecars& sidecars,
                                                   const std::vector<Naming>& defaults) {
  struct NamedFile {
    const Json& root;
    const char* name;
  };
  const NamedFile config{sidecars.tokenizer_config.root(), "tokenizer_config.json"};
  const NamedFile map{sidecars.special_tokens_map.root(), "special_tokens_map.json"};
  std::vector<Naming> namings;
  const auto add = [&namings](std::string_view name, const Json& token, const NamedFile& file) {
    if (content_of(token).empty()) return;
    namings.push_back({name, request_for(token, true), file.name});
  };
  const auto add_defaults = [&](const auto& is_wanted) {
    for (const Naming& naming : defaults) {
      if (is_wanted(naming.name) && !states_token(sidecars, naming.name)) namings.push_back(naming);
    }
  };

  for (const std::string_view name : kUsualTokenNames) {
    const NamedFile& file = map.root[name].type() != Json::Type::Absent ? map : config;
    add(name, file.root[name], file);
    add_defaults([name](std::string_view other) { return other == name; });
  }
  add_defaults([](std::string_view name) { return !is_listed(kUsualTokenNames, name); });
  for (const NamedFile& file : {config, map}) {
    for (const Json& member : file.root) {
      if (is_listed(kUsualTokenNames, member.key()) || !ends_with(member.key(), "_token")) continue;
      add(member.key(), member, file);
    }
    for (const char* list :
         {"model_specific_special_tokens", "extra_special_tokens", "additional_special_tokens"}) {
      for (const Json& token : file.root[list]) add(token.key(), token, file);
    }
  }
  for (Naming& naming : namings) naming.token.sets_flags = false;
  return namings;
}

/// Gives a token a role or another name, in place of any token that had it.
TOKLOAD_COLD inline void name_token(Spec& spec, std::string_view name, TokenId id,
                                    std::string_view origin) {
  const RoleName* role = role_named(name);
  if (role != nullptr) {
    spec.roles.*role->id = id;
    spec.credit(concat({role->name, "_id"}), origin);
  }
  if (is_listed(kUsualTokenNames, name)) return;
  std::vector<NamedToken>& named = spec.named_tokens;
  named.erase(std::remove_if(named.begin(), named.end(),
                             [name](const NamedToken& token) { return token.name == name; }),
              named.end());
  named.push_back({std::string(name), id});
  if (role == nullptr) spec.credit(name, origin);
}

/// The tokens have been added. Names past limits::kNamedTokens are left out, with a note.
inline void give_names(Spec& spec, const std::vector<Naming>& namings) {
  if (namings.empty()) return;
  const TokenTable tokens(spec);
  for (const Naming& naming : namings) {
    const TokenId id = tokens.find(naming.token.content);
    if (naming.name.empty() || id == kNoToken) continue;
    if (spec.named_tokens.size() == limits::kNamedTokens) {
      return spec.notes.push_back(concat({"Only ", limits::kNamedTokens, " tokens keep a name."}));
    }
    name_token(spec, naming.name, id, naming.origin);
  }
}

}  // namespace tokload::TOKLOAD_DETAIL
