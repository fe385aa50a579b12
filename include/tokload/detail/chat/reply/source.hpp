#pragma once

#include <memory>

#include "tokload/api/decode_stream.hpp"
#include "tokload/api/reply_parser.hpp"
#include "tokload/detail/chat/renderer.hpp"
#include "tokload/detail/chat/reply/derive/derive.hpp"
#include "tokload/detail/chat/reply/response_template.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// All that the parsers for one model share: what a ReplySyntax holds.
struct Source {
  using SharedSyntax = Result<std::shared_ptr<const Syntax>>;

  enum IdTrait : std::uint8_t { kIsMarkup = 1, kIsStop = 2 };

  Tokenizer tokenizer;
  chat::Renderer renderer;
  /// A tokenizer may have a template of its own for requests with tools.
  SharedSyntax usual, for_tools;
  Stops stops;
  std::vector<std::uint8_t> id_traits;
  DecodeStream decoder;  ///< As it is in the middle of a text.

  static Result<Source> of(const Tokenizer& tokenizer, ChatOptions given) {
    chat::TokenizerFacts facts = chat::facts_of(tokenizer, given);
    TOKLOAD_ASSIGN(chat::Renderer renderer,
                   chat::Renderer::create(std::move(facts), std::move(given)));
    const std::string& described = tokenizer.info().response_template;
    const auto syntax_of = [&](const chat::Template* source) -> SharedSyntax {
      TOKLOAD_ASSIGN(Syntax syntax, described.empty() ? derive_syntax(*source, renderer.facts())
                                                      : read_response_template(described));
      return std::make_shared<const Syntax>(std::move(syntax));
    };
    const auto usual = renderer.choose(false), for_tools = renderer.choose(true);
    const bool has_one_syntax = !described.empty() || !usual || !for_tools || *usual == *for_tools;
    SharedSyntax first = syntax_of(usual ? *usual : *for_tools);
    if (has_one_syntax) TOKLOAD_TRY(first);
    SharedSyntax second = has_one_syntax ? *first : syntax_of(*for_tools);
    if (!first && !second) return first.error();

    Source source{tokenizer, std::move(renderer),    std::move(first), std::move(second), {},
                  {},        DecodeStream(tokenizer)};
    TOKLOAD_TRY(source.classify_ids());
    EncodeOptions options;
    options.add_special = false;
    if (const auto word = tokenizer.try_encode("a", options))
      TOKLOAD_TRY(source.decoder.prime(*word));
    return source;
  }

  [[nodiscard]] const Trie& markup() const { return renderer.facts().markup; }
  [[nodiscard]] std::uint8_t traits_of(TokenId id) const {
    return to_u32(id) < id_traits.size() ? id_traits[to_u32(id)] : 0;
  }

 private:
  Status classify_ids() {
    const Info& info = tokenizer.info();
    id_traits.resize(info.vocab_size);
    for (const TokenId id : info.stop_ids) {
      if (to_u32(id) < id_traits.size()) id_traits[to_u32(id)] = kIsStop;
    }
    std::vector<std::string> spellings;
    for (const Markup::Tag& tag : renderer.facts().tags) {
      if (markup().longest(tag.spelling).size != tag.spelling.size()) continue;
      if (id_traits[to_u32(tag.id)] == kIsStop) spellings.emplace_back(tag.spelling);
      id_traits[to_u32(tag.id)] |= kIsMarkup;
    }
    TOKLOAD_ASSIGN(stops, Stops::of(std::move(spellings)));
    return {};
  }
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
