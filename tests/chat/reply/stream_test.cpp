#include "chat/reply/reading.hpp"

namespace reply_stream_test {

using namespace replying;

struct Model {
  Tokenizer tokenizer = tokenizer_of(template_named("keyed")).value();
  ChatTemplate chat = ChatTemplate::load(tokenizer);
  ReplySyntax syntax = ReplySyntax::load(tokenizer);

  [[nodiscard]] std::vector<TokenId> ids_of(Input input) const {
    return tokenizer.encode(input, chat.encode_options());
  }
};

TEST_CASE("given ids, a marker that the model spelled out is text") {
  const Model model;
  const std::vector<TokenId> ids =
      model.ids_of({{"<muse>", true},
                    {"a </muse> \xE6\xB0\xB4", false},
                    {"</muse>", true},
                    {R"(<use>{"tool": "book"}</use><|eot|> <us)", false},
                    {R"(<use>{"tool": "book", "with": {"boat": ")", true},
                    {"<<use>", false},
                    {"\"}}</use><|eot|>more", true}});
  ReplyParser whole = model.syntax.start(asking()).value(),
              split = model.syntax.start(asking()).value();
  REQUIRE(whole.push_ids(ids));
  for (const TokenId id : ids) REQUIRE(split.push(id));
  CHECK(summary(whole.message()) ==
        "a </muse> \xE6\xB0\xB4|<use>{\"tool\": \"book\"}</use><|eot|> <us|book{\"boat\": "
        "\"<<use>\"}");
  CHECK(whole.message().finish_reason == FinishReason::ToolCalls);
  CHECK(spelled(split.message()) == spelled(whole.message()));
}

TEST_CASE("a stop id ends the turn at once, wherever it comes") {
  const Model model;
  for (const std::string text : {"a", R"(<use>{"tool": "bo)"}) {
    ReplyParser parser = model.syntax.start(asking()).value();
    REQUIRE(parser.push_ids(model.ids_of(text)));
    CHECK(!parser.ended());
    check_refusal(parser.push(-1), ErrorCode::InvalidArgument, "-1");
    REQUIRE(parser.push(model.tokenizer.find("<|eot|>")));
    CHECK(parser.message().finish_reason == FinishReason::Stop);
    CHECK(parser.message().content == text);
    CHECK(parser.finish().value().empty());
  }
}

TEST_CASE("text is given as soon as it cannot be a marker, in OpenAI's shape") {
  ReplyParser parser = Model().syntax.start(asking()).value();
  const std::pair<const char*, const char*> kSteps[] = {
      {"<muse>\nHm <", R"({"reasoning_content": "Hm"})"},
      {"/muse> At \xE6\xB0", R"({"content": "At"})"},
      {"\xB4\xFF<us", "{\"content\": \" \xE6\xB0\xB4\xEF\xBF\xBD\"}"},
      {R"(e>{"tool": "book", "id": "x"})", "{}"},
      {"</use>", R"({"tool_calls": [{"index": 0, "id": "x", "type": "function", )"
                 R"("function": {"name": "book", "arguments": "{}"}}]})"}};
  for (const auto& [piece, delta] : kSteps)
    CHECK(parser.push_text(piece).value().to_json() == delta);
}

TEST_CASE("a message that is continued starts with what it had") {
  ChatRequest request = asking();
  request.add_generation_prompt = false;
  request.continue_final_message = true;
  request.messages.push_back({"assistant", "Earlier."});
  request.messages.push_back({"user", "And?"});
  request.messages.push_back({"assistant", "<muse>Let"});
  CHECK(summary(read(Model().syntax, " me see.</muse>No.", request)) == "Let me see.|No.|");
  request.messages.back().content = "<|from|>assistant <|eot|> At";
  CHECK(summary(read(Model().syntax, " six.", request)) == "|<|from|>assistant <|eot|> At six.|");
}

TEST_CASE("a reply goes back into the conversation as the model wrote it") {
  const Model model;
  const std::string_view output = turns()["syntaxes"]["keyed"]["outputs"].at(2).string();
  ChatRequest request = asking();
  const std::string prompt = model.chat.render(request).value().text;
  request.messages.push_back(read(model.syntax, output).to_chat_message());
  request.add_generation_prompt = false;
  CHECK(model.chat.render(request).value().text == detail::concat({prompt, output}));
}

TEST_CASE("a request's own eos_token ends the turn too") {
  ChatRequest request = asking();
  request.variables.emplace_back("eos_token", "<done>");
  CHECK(read(Model().syntax, "a<done>b", request).content == "a");
}

TEST_CASE("a reply has a limit") {
  ReplyParser parser = Model().syntax.start(asking()).value();
  check_refusal(parser.push_text(std::string(limits::kReplyBytes + 1, 'a')),
                ErrorCode::LimitExceeded, "longer than");
}

}  // namespace reply_stream_test
