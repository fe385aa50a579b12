#pragma once

#include <string>
#include <vector>

#include "tokload/api/chat_options.hpp"
#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/chat/jinja/value.hpp"
#include "tokload/detail/definitions/access.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// What rendering needs to know of a tokenizer, which has to outlive this.
struct TokenizerFacts {
  struct Variable {
    std::string name, text;
  };
  Span<const ChatTemplateSource> templates;
  std::vector<Variable> variables;  ///< `bos_token` and the like.
  Span<const Markup::Tag> tags;
  Trie markup;  ///< Those of `tags` that plain text may not become.

  /// An omitted value if no token has this name.
  [[nodiscard]] Value variable(std::string_view name) const {
    for (const Variable& token : variables) {
      if (token.name == name) return String(token.text);
    }
    return Value::omitted();
  }
};

TOKLOAD_COLD inline TokenizerFacts facts_of(const Tokenizer& tokenizer,
                                            const ChatOptions& options) {
  // The tokens that transformers passes to every template.
  constexpr RoleName kVariables[] = {{"bos_token", &Roles::bos},  {"eos_token", &Roles::eos},
                                     {"unk_token", &Roles::unk},  {"sep_token", &Roles::sep},
                                     {"pad_token", &Roles::pad},  {"cls_token", &Roles::cls},
                                     {"mask_token", &Roles::mask}};
  TokenizerFacts facts;
  facts.templates = tokenizer.info().chat_templates;
  for (const RoleName& role : kVariables) {
    const TokenId id = tokenizer.info().roles.*role.id;
    if (id != kNoToken)
      facts.variables.push_back({role.name, std::string(tokenizer.token(id).spelling)});
  }
  for (const NamedToken& token : tokenizer.info().named_tokens)
    facts.variables.push_back({token.name, std::string(tokenizer.token(token.id).spelling)});
  const Markup& markup = Access::pipeline(tokenizer).encoder().markup();
  const PlainText barred{{}, &markup, markup.used_by(options.template_text.value_or(""))};
  facts.tags = markup.tags();
  StringsBuilder spellings;
  for (const Markup::Tag& tag : facts.tags) spellings.push_back(tag.spelling);
  facts.markup = Trie(std::move(spellings).finish(),
                      [&](std::size_t at) { return barred.is_markup(facts.tags[at].id); });
  return facts;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
