#include "c_api/calling.hpp"
#include "chat/reply/reading.hpp"

namespace c_reply_test {

using namespace calling;
using tokload::detail::JsonText;

TEST_CASE("C gives a reply's reasoning and each of its calls") {
  const Handle tokenizer = load(testing::fixture("chat/tokenizer"));
  const JsonText options = JsonText::object({{"template_text", replying::template_named("named")}});
  const std::string_view request = R"({"messages": [{"role": "user", "content": "Hi"}]})";
  tokload_reply_syntax* syntax = nullptr;
  tokload_reply* reply = nullptr;
  REQUIRE(tokload_reply_syntax_new(tokenizer.get(), options.text().c_str(), &syntax) == TOKLOAD_OK);
  REQUIRE(tokload_reply_new(syntax, request.data(), request.size(), &reply) == TOKLOAD_OK);
  tokload_reply_syntax_free(syntax);

  tokload_delta delta;
  const auto push = [&](std::string_view text) {
    REQUIRE(tokload_reply_push_text(reply, text.data(), text.size(), &delta) == TOKLOAD_OK);
  };
  push("<muse>Hm</muse>[USE]f[ID]a[WITH]{}");
  CHECK(string_of(delta.reasoning) == "Hm");
  push(R"([USE]g[ID]b[WITH]{"x":1}<|eot|>)");
  REQUIRE((delta.call_count == 1 && delta.first_call == 1));
  CHECK(string_of(delta.calls->id) + string_of(delta.calls->name) +
            string_of(delta.calls->arguments) ==
        R"(bg{"x": 1})");
  CHECK(delta.finish_reason == TOKLOAD_FINISH_TOOL_CALLS);
  CHECK(tokload_reply_push(reply, nullptr, 1, &delta) == TOKLOAD_INVALID_ARGUMENT);
  tokload_reply_free(reply);
}

}  // namespace c_reply_test
