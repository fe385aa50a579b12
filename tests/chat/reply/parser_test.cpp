#include "chat/reply/reading.hpp"

namespace reply_parser_test {

using namespace replying;

TEST_CASE("any split of any output gives the same message") {
  std::mt19937 random(15);
  for (const Json& row : turns()["syntaxes"]) {
    const ReplySyntax syntax = syntax_of(row["template"].string()).value();
    for (int round = 0; round < 25; ++round) {
      // Whole turns and stretches of them, which may start and end anywhere.
      std::string output;
      for (int part = 0; part < 4; ++part) {
        const std::string_view turn = row["outputs"].at(random() % 4).string();
        output += random() % 2 == 0 ? turn.substr(0, turn.rfind("<|eot|>"))
                                    : turn.substr(random() % turn.size(), random() % 40);
      }
      INFO(row.key() << ": " << output);
      const ChatRequest request = asking(round % 2 == 0);
      const auto split =
          read_in_pieces(syntax.start(request).value(), output, [&] { return random() % 12; });
      CHECK(spelled(split.value()) == spelled(read(syntax, output, request)));
    }
  }
}

TEST_CASE("a call that is cut off anywhere is whole or is text") {
  for (const Json& row : turns()["syntaxes"]) {
    const ReplySyntax syntax = syntax_of(row["template"].string()).value();
    const std::string_view output = row["outputs"].at(2).string();
    const ToolCall whole = read(syntax, output).tool_calls.at(0);
    for (std::size_t size = output.find("0417") + 4; size < output.find("tide"); ++size) {
      INFO(row.key() << ": " << output.substr(0, size));
      ReplyParser parser = syntax.start(asking()).value();
      REQUIRE((parser.push_text(output.substr(0, size)) && parser.finish()));
      const ReplyMessage& message = parser.message();
      CHECK(message.finish_reason == FinishReason::Length);
      CHECK((message.tool_calls.empty() ? testing::contains(message.content, "book") &&
                                              testing::contains(message.content, "0417")
                                        : message.tool_calls[0].arguments == whole.arguments));
    }
  }
}

TEST_CASE("a malformed call is text, and what follows it is still read") {
  const std::pair<const char*, std::string> kFaults[] = {
      {"keyed", R"(<use>{"tool": "book", "with": {"a": 1,}}</use>)"},
      {"keyed", R"(<use>{"tool": "book", "with": {"a": "b}}</use>)"},
      {"keyed", R"(<use>{"with": {}}</use>)"},
      {"keyed", R"(<use>{"tool": "book", "with": [1]}</use>)"},
      {"keyed", R"(<use>{"tool": "book", "berth": {"a": 1}}</use>)"},
      {"keyed", "<use>" + std::string(100, '[') + std::string(100, ']') + "</use>"},
      {"keyed", "Write <use> and </muse>, or <muse>."},
      {"tags", "<use><fn=book>junk<arg=a>1</arg></fn></use>"},
      {"tags", "<use><fn=book><arg=boat>a<arg=nights>2</arg></fn></use>"},
      {"tags", "<use><fn=book><arg=boat>a</arg></fn><fn=book><arg=boat>b</arg></fn></use>"},
      {"tags", "<use><fn=book><arg=a>1</use>"}};
  for (const auto& [name, fault] : kFaults) {
    const std::string call = name == std::string("tags")
                                 ? "<use><fn=book><arg=a>1</arg></fn></use>"
                                 : R"(<use>{"tool": "book", "with": {"a": 1}}</use>)";
    CHECK(summary(read(syntax_of(template_named(name)).value(), fault + call + "<|eot|> more")) ==
          "|" + fault + R"(|book{"a": 1})");
  }
}

TEST_CASE("many calls that never close take steps in proportion to their length") {
  std::string output;
  while (output.size() < 200000) output += "<use><fn=book><arg=a>";
  ReplyParser parser = syntax_of(template_named("tags")).value().start(asking()).value();
  REQUIRE((parser.push_text(output) && parser.finish()));
  CHECK(parser.message().content == output);
}

TEST_CASE("long white space after a marker takes steps in proportion to its length") {
  for (const auto& [name, start] :
       {std::pair{"channels", "<|kind|>"}, {"key as tag", R"(<use name="book"><a>1</a>)"}}) {
    const std::string output = start + std::string(20000, ' ') + "x</a></use>";
    ReplyParser parser = syntax_of(template_named(name)).value().start(asking()).value();
    CHECK((parser.push_text(output) && parser.finish()));
  }
}

TEST_CASE("JSON with no marker is a call only of a tool that was offered") {
  const ReplySyntax syntax = syntax_of(template_named("bare")).value();
  for (const char* text :
       {R"({"name": "Ana", "arguments": {}})", R"({"a": 1})", "[]", "{ and so on"})
    CHECK(summary(read(syntax, text)) == detail::concat({"|", text, "|"}));
}

TEST_CASE("with tool_choice none, a call is text") {
  ChatRequest request = asking();
  request.variables.emplace_back("tool_choice", "none");
  const std::string call = R"(<use>{"tool": "book"}</use>)";
  CHECK(read(syntax_of(template_named("keyed")).value(), call, request).content == call);
}

TEST_CASE("a call has the model's id, or else one of its own") {
  CHECK(read(syntax_of(template_named("named")).value(), "[USE]book[ID]abc[WITH]{}")
            .tool_calls.at(0)
            .id == "abc");
  const std::string call = R"(<use>{"tool": "book"}</use>)";
  const auto calls = read(syntax_of(template_named("keyed")).value(), call + call).tool_calls;
  CHECK(calls.at(0).id.size() == 9);
  CHECK(calls.at(0).id != calls.at(1).id);
}

TEST_CASE("unquoted arguments take their types from references, unions and lists of values") {
  ChatRequest request = asking();
  request.tools =
      ChatJson{R"([{"name": "f", "parameters": {"$defs": {"N": {"type": "string"}}, "properties": {
      "a": {"$ref": "#/$defs/N"}, "b": {"anyOf": [{"type": "null"}, {"type": "boolean"}]}, "c": {"enum": ["1"]},
      "d": {"type": "integer"}}}}])"};
  std::string output = "<use><fn=f>";
  for (const char* key : {"a", "b", "c", "e"}) output += detail::concat({"<arg=", key, ">1</arg>"});
  CHECK(summary(read(syntax_of(template_named("tags")).value(),
                     output + "<arg=d>many</arg></fn></use>", request)) ==
        R"(||f{"a": "1", "b": true, "c": "1", "e": 1, "d": "many"})");
}

TEST_CASE("of several types, an unquoted argument takes the one that it is written in") {
  ChatRequest request = asking();
  request.tools = ChatJson{R"([{"name": "f", "parameters": {"properties": {
      "a": {"type": ["string", "integer"]}, "b": {"type": ["boolean", "integer"]},
      "c": {"const": "5"}, "d": {"type": ["string", "null"]}, "e": {"type": "integer"}}}}])"};
  CHECK(summary(read(syntax_of(template_named("tags")).value(),
                     "<use><fn=f><arg=a>0417</arg><arg=b>1</arg><arg=c>5</arg><arg=d>None</arg>"
                     "<arg=e>3.0</arg></fn></use>",
                     request)) == R"(||f{"a": "0417", "b": 1, "c": "5", "d": null, "e": 3})");
}

TEST_CASE("a string in Python's syntax has Python's escapes") {
  CHECK(summary(read(syntax_of(template_named("python")).value(),
                     R"(<use>[book(boat='\U0001f600\x41\d')]</use>)")) ==
        "||book{\"boat\": \"\xF0\x9F\x98\x80"
        R"(A\\d"})");
}

}  // namespace reply_parser_test
