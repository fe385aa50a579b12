// Rendering a template with no tokenizer.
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

/// Checks against what transformers gave: a string, or null where it refused.
inline void check_recorded(const tokload::Result<tokload::ChatPrompt>& prompt,
                           const tokload::detail::Json& expected) {
  INFO((prompt ? prompt->text : prompt.error().what()));
  CHECK(static_cast<bool>(prompt) == expected.is_string());
  if (prompt) CHECK(prompt->text == expected.string());
}

}  // namespace rendering
