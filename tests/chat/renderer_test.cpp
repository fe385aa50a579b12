// A rendering may run out of a budget at any point: it then fails, and is otherwise unchanged.
#include "chat/rendering.hpp"

namespace renderer_test {

using rendering::Budget;
using tokload::detail::chat::Renderer;

constexpr std::size_t Budget::* kBudgets[] = {&Budget::steps, &Budget::memory, &Budget::text,
                                              &Budget::depth};

/// Raises each budget from 0 until the request fits, by 1 and a `fraction` of its value.
template <class Request>
void sweep(const Renderer& renderer, const Request& request, double fraction = 0) {
  const tokload::ChatPrompt expected = renderer.render(request).value();
  for (const auto which : kBudgets) {
    Budget budget;
    std::size_t& limit = budget.*which = 0;
    for (;; limit += 1 + static_cast<std::size_t>(static_cast<double>(limit) * fraction)) {
      const auto prompt = renderer.render(request, budget);
      if (prompt) {
        CHECK(rendering::marked(*prompt) == rendering::marked(expected));
        break;
      }
      if (prompt.error().code() != tokload::ErrorCode::LimitExceeded) FAIL(prompt.error().what());
    }
  }
}

TEST_CASE("every value of every budget gives the prompt or LimitExceeded") {
  const tokload::Tokenizer tokenizer = rendering::tokenizer_with({"</think>"});
  const Renderer renderer = rendering::renderer_of(
      tokenizer,
      "{{ bos_token }}{% for m in messages %}<|{{ m.role }}|>{% set c = m.content %}"
      "{{ c[0].text if c is not string else c.split('</think>')[-1] if m.role == 'assistant' else "
      "c }}<|end|>{% endfor %}");
  for (
      const std::string_view request :
      {R"({"messages": [{"role": "user", "content": "Hi"}], "x": [[0], [0]]})",
       R"({"tools": [{}], "documents": null, "add_generation_prompt": false, "messages": [{"role": "user", "content": "Hi"}], "x": [0]})",
       R"({"messages": [{"role": "assistant", "content": "<think>Hm"}], "continue_final_message": true})",
       R"({"continue_final_message": "content", "messages": [{"role": "assistant", "content": [{"text": "At"}, {}]}]})"}) {
    INFO(request);
    sweep(renderer, request);
  }
  tokload::ChatRequest request{{{"user", "Hi"}}, tokload::ChatJson{"[{}]"}};
  request.continue_final_message = true;
  sweep(renderer, request);
}

TEST_CASE("any part of the language may be where a budget runs out") {
  const tokload::Tokenizer tokenizer = rendering::tokenizer_with({});
  const auto recorded = testing::read_json(testing::fixture("chat/language.json"));
  const std::string request = testing::read_file(testing::fixture("chat/language_request.json"));
  for (const tokload::detail::Json& one : recorded.root()) {
    if (!one["text"].is_string()) continue;
    INFO(one["template"].string());
    sweep(rendering::renderer_of(tokenizer, one["template"].string()), std::string_view(request),
          0.25);
  }
}

}  // namespace renderer_test
