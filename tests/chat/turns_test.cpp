// Fitting a request to a budget.
#include "chat/rendering.hpp"
#include "tokload/chat.hpp"

namespace turns_test {

using namespace tokload;

ChatTemplate chat() {
  ChatOptions options;
  options.template_text =
      "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{{ m.tool_calls }}{% endfor %}";
  return ChatTemplate::load(rendering::tokenizer_with({}), options);
}

ChatMessage calling(const char* id) {
  return {"assistant", "", {{"tool_calls", ChatList{ChatObject{{"id", id}, {"name", "f"}}}}}};
}

TEST_CASE("each budget keeps the most turns that fit, with system messages and whole calls") {
  const ChatRequest whole{{{"system", "Be brief."},
                           {"user", "One"},
                           {"assistant", "Yes"},
                           {"user", "Two"},  // 3
                           calling("a"),
                           {"user", "Between a call and its result"},
                           calling("b"),
                           {"tool", "6", {{"tool_call_id", "a"}}},
                           {"developer", "Be kind."},
                           {"user", "Three"},  // 9
                           calling("c"),
                           {"user", "And again"},
                           {"tool", "7"},
                           {"user", "Four"},  // 13
                           {"assistant", "No"}}};
  const ChatTemplate fitter = chat();
  std::size_t budget = fitter.encode(whole).value().size() + 1;
  for (const std::size_t start : {0U, 3U, 9U, 13U}) {
    ChatRequest rest;
    for (std::size_t at = 0; at < whole.messages.size(); ++at) {
      if (at >= start || at == 0 || at == 8) rest.messages.push_back(whole.messages[at]);
    }
    const std::vector<TokenId> ids = fitter.encode(rest).value();
    for (; budget >= ids.size(); --budget) {
      INFO(budget);
      const ChatEncoding fitted = fitter.encode_full(whole, {budget}).value();
      CHECK(fitted.ids == ids);
      CHECK(fitted.prompt.text == fitter.render(rest).value().text);
      CHECK(fitted.dropped_messages == whole.messages.size() - rest.messages.size());
    }
  }
  const auto too_long = fitter.encode_full(whole, {budget});
  REQUIRE(!too_long);
  CHECK(too_long.error().code() == ErrorCode::LimitExceeded);
  CHECK(testing::contains(too_long.error().what(), std::to_string(budget + 1) + " tokens"));
}

TEST_CASE("a conversation that is too long to render is fitted all the same") {
  const ChatRequest request{
      {{"user", std::string(limits::kChatTextBytes, 'a')}, {"assistant", "Yes"}, {"user", "Hi"}}};
  CHECK(chat().encode_full(request, {100}).value().prompt.text == "<|user|>Hi");
}

}  // namespace turns_test
