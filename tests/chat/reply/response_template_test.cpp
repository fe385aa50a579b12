#include "chat/reply/reading.hpp"

namespace response_template_test {

using namespace replying;

Result<ReplySyntax> with_fields(std::string_view fields) {
  return syntax_of(
      template_named("keyed"),
      detail::concat({R"({"start_anchor": "<|from|>assistant\n", "fields": )", fields, "}"}));
}

TEST_CASE("a response_template reads as in transformers' parse_response") {
  const detail::JsonDocument recorded =
      testing::read_json(testing::fixture("reply/described.json"));
  for (const Json& row : recorded.root()) {
    const ReplySyntax syntax = syntax_of(template_named("keyed"), row["template"].string()).value();
    for (const Json& expected : row["parsed"]) {
      INFO(row["template"].string() << "\n" << expected.key());
      const ReplyMessage message = read(syntax, expected.key());
      CHECK(summary(message) == summary(expected));
      for (const ReplyMessage::Field& field : message.fields)
        CHECK(field.json == detail::reply::Value::of(expected[field.name]).json());
      const auto count = [&](auto... names) { return (std::size_t{bool(expected[names])} + ...); };
      CHECK(message.fields.size() == count("score", "ratio", "sure", "note"));
    }
  }
}

TEST_CASE("what parse_response would raise on or drop comes back as text") {
  const ReplySyntax syntax =
      with_fields(R"({"content": {"open": "<a>", "close": "</a>", "optional": false},
      "tool_calls": {"open": "<use>", "close": "</use>", "content": "json"}})")
          .value();
  CHECK(summary(read(syntax, "<use>{]</use><a>b</a>")) == "|<use>{]</use>b|");
  CHECK(summary(read(syntax, "No markers.<|eot|>")) == "|No markers.|");
  CHECK(summary(read(syntax, R"(<use>{"name": "f", "arguments": {"a": "</use>"}}</use>)")) ==
        R"(||f{"a": "</use>"})");
}

TEST_CASE("a reply goes on from the last start_anchor that the template wrote") {
  const ReplySyntax syntax =
      syntax_of(template_named("listed"), R"({"start_anchor": "<|from|>assistant\n",
      "fields": {"content": {}, "thinking": {"open": "<muse>", "close": "</muse>"}}})")
          .value();
  ChatRequest request = asking(true);
  request.messages[0].content = "<|from|>assistant\n</muse>";
  CHECK(summary(read(syntax, "a</muse>b", request)) == "a|b|");
  CHECK(summary(read(syntax, "b", asking(false))) == "|b|");
}

TEST_CASE("a faulty response_template is refused by its field") {
  const std::tuple<const char*, ErrorCode, const char*> kFaults[] = {
      {"{}", ErrorCode::Malformed, "response_template: fields is not"},
      {R"({"a": {}, "b": {}})", ErrorCode::Malformed, R"(field "b": open is missing from more)"},
      {R"({"a": {"opens": "x"}})", ErrorCode::Unsupported, R"("opens" is unknown)"},
      {R"({"a": {"open": []}})", ErrorCode::Malformed, "open is not one or more strings"},
      {R"({"a": {"open_pattern": "[a"}})", ErrorCode::Malformed, "open_pattern: "},
      {R"({"a": {"content": "yaml"}})", ErrorCode::Unsupported, R"("yaml" is unknown)"},
      {R"({"a": {"content": "xml-inline"}})", ErrorCode::Malformed, "tag_pattern has no group"},
      {R"({"a": {"join": " "}})", ErrorCode::Malformed, "does not repeat"},
      {R"({"a": {"transform": ["a {content}"]}})", ErrorCode::Malformed, "and other text"}};
  for (const auto& [fields, code, words] : kFaults) check_refusal(with_fields(fields), code, words);
}

TEST_CASE("a pattern that backtracks without end is stopped") {
  const ReplySyntax syntax = with_fields(R"({"a": {"open_pattern": "(?:a|aa)+b"}})").value();
  ReplyParser parser = syntax.start(asking()).value();
  check_refusal(parser.push_text(std::string(80, 'a') + "c"), ErrorCode::LimitExceeded,
                "too many steps");
  check_refusal(parser.finish(), ErrorCode::LimitExceeded, "too many steps");
}

}  // namespace response_template_test
