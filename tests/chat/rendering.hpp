// Rendering a template, for the tests of its parts.
#pragma once

#include "testing.hpp"
#include "tokload/detail/chat/renderer.hpp"

namespace rendering {

using tokload::detail::chat::Budget;

inline constexpr std::string_view kGreeting =
    R"({"messages": [{"role": "user", "content": "Hi"}]})";

inline tokload::Result<tokload::ChatPrompt> render(std::string_view text,
                                                   std::string_view request = kGreeting,
                                                   const Budget& budget = {}) {
  tokload::ChatOptions options;
  options.template_text = text;
  TOKLOAD_ASSIGN(const auto renderer, tokload::detail::chat::Renderer::create({}, options));
  return renderer.render(request, budget);
}

/// With no adaptation.
inline tokload::Result<tokload::ChatPrompt> render_as_given(std::string_view text,
                                                            std::string_view json,
                                                            const Budget& budget = {}) {
  using namespace tokload::detail::chat;
  const tokload::ChatOptions options;
  Context context(budget);
  RequestReader reader(context, options);
  TOKLOAD_ASSIGN(const auto program, parse_template(text));
  TOKLOAD_ASSIGN(const Request request, reader.read(json));
  const TokenizerFacts facts;
  TOKLOAD_ASSIGN(const String prompt, run_template(context, *program, facts, request));
  return to_prompt(prompt);
}

/// The small tokenizer for chat, with further special tokens.
inline tokload::Tokenizer tokenizer_with(const std::vector<std::string>& special_tokens) {
  tokload::LoadOptions options;
  for (const std::string& content : special_tokens)
    options.special_tokens.push_back({content, tokload::kNoToken});
  return tokload::Tokenizer::load(testing::fixture("chat/tokenizer"), options);
}

/// A renderer of `text` for `tokenizer`, which has to outlive it.
inline tokload::detail::chat::Renderer renderer_of(const tokload::Tokenizer& tokenizer,
                                                   std::string_view text) {
  using namespace tokload::detail::chat;
  tokload::ChatOptions options;
  options.template_text = text;
  return Renderer::create(facts_of(tokenizer, options), options).value();
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

inline void check_failure(const std::string& text, tokload::ErrorCode code,
                          std::string_view message, const Budget& budget = {}) {
  const auto prompt = render(text, kGreeting, budget);
  INFO(text.substr(0, 200));
  REQUIRE(!prompt);
  INFO(prompt.error().what());
  CHECK(prompt.error().code() == code);
  CHECK(testing::contains(prompt.error().what(), message));
}

/// The text, with brackets around each plain part.
inline std::string marked(const tokload::ChatPrompt& prompt) {
  std::string text = prompt.text;
  for (auto part = prompt.plain.rbegin(); part != prompt.plain.rend(); ++part) {
    text.insert(part->end, "]").insert(part->begin, "[");
  }
  return text;
}

/// Checks against what transformers gave: a string, or null where it refused.
inline void check_recorded(const tokload::Result<tokload::ChatPrompt>& prompt,
                           const tokload::detail::Json& expected) {
  INFO((prompt ? prompt->text : prompt.error().what()));
  CHECK(static_cast<bool>(prompt) == expected.is_string());
  if (prompt) CHECK(prompt->text == expected.string());
}

}  // namespace rendering
