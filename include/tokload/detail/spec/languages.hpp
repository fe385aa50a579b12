// The framing of a model that is told a language and a task, which each call may choose.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tokload/detail/spec/stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace spec {

/// The token with this name, whatever the case of its ASCII letters; or kNoToken.
inline TokenId token_named(const std::vector<NamedToken>& tokens, std::string_view name) {
  const auto folded = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter;
  };
  for (const NamedToken& token : tokens) {
    if (std::equal(name.begin(), name.end(), token.name.begin(), token.name.end(),
                   [&](char one, char other) { return folded(one) == folded(other); })) {
      return token.id;
    }
  }
  return kNoToken;
}

/// Any id in it may be kNoToken, for a token that the model does not have.
struct Languages {
  /// What goes before a source or a target text.
  struct Opening {
    TokenId start = kNoToken;
    TokenId language = kNoToken;  ///< Unless the call names one.
  };

  std::vector<NamedToken> languages, tasks;  ///< A token may have several names.
  Opening source, target;
  TokenId task = kNoToken;  ///< Unless the call names one.
  /// Asks for a text without timestamps. Those of a text have the ids after it.
  TokenId untimed = kNoToken;
  bool timestamps = false;  ///< Whatever the call says.
  TokenId end = kNoToken;
  TokenId prompt = kNoToken;  ///< Leads text that the model was shown before its `start`.
  bool language_comes_last = false;
  bool needs_target_model = false;  ///< Target texts can only be encoded by `Spec::target`.

  /// The framing with these choices made.
  [[nodiscard]] Template framing(Opening opening, TokenId chosen_task, bool timed) const {
    using Kind = Template::Item::Kind;
    const auto items = [&](bool is_pair) {
      std::vector<Template::Item> list;
      const auto add = [&list](TokenId id, std::uint32_t type_id = 0) {
        if (id != kNoToken) list.push_back({Kind::Token, id, type_id});
      };
      // Only the models that transcribe give a second text a type of its own.
      const std::uint32_t last_type = is_pair && untimed != kNoToken ? 1 : 0;
      add(opening.start);
      if (!language_comes_last) add(opening.language);
      add(chosen_task);
      if (!timed && !timestamps) add(untimed);
      list.push_back({Kind::First, kNoToken, 0});
      if (is_pair) list.push_back({Kind::Second, kNoToken, last_type});
      add(end, last_type);
      if (language_comes_last) add(opening.language);
      return list;
    };
    return {items(false), items(true)};
  }
};

}  // namespace spec

}  // namespace tokload::TOKLOAD_DETAIL
