#include "chat/reply/reading.hpp"

namespace derive_test {

using namespace replying;

TEST_CASE("what a template writes for a turn is read back as that message") {
  for (const Json& row : turns()["syntaxes"]) {
    const ReplySyntax syntax = syntax_of(row["template"].string()).value();
    std::size_t at = 0;
    for (const Json& expected : turns()["messages"]) {
      const std::string_view output = row["outputs"].at(at++).string();
      INFO(row.key() << ": " << output);
      const ReplyMessage message =
          read(syntax, output, asking(bool(expected["reasoning_content"])));
      CHECK(summary(message) == summary(expected));
      CHECK(name_of(message.finish_reason) == (expected["tool_calls"] ? "tool_calls" : "stop"));
    }
  }
}

TEST_CASE("a call is read also as models write it, and templates do not") {
  const std::pair<const char*, const char*> kCalls[] = {
      {"keyed", R"(<use>{"with":{"nights":2},"tool":"book"}  </use>)"},
      {"keyed", R"(<use>{"tool": "book", "parameters": {"nights": "2"}}</use>)"},
      {"keyed", R"(<use>[{"tool": "book", "with": "{\"nights\": 2}"}]<|eot|>)"},
      {"listed", R"([USE] [ {"name": "book", "arguments": {"nights": 2}} ])"},
      {"bare", R"( {"type": "function", "name": "book", "arguments": {"nights": 2}})"},
      {"numbered", "<use>fn.book:17```{\"nights\": 2}```\n</use>"},
      {"python", "<use>[ book( nights = 2 ) ]</use>"},
      {"tags", "<use><fn=book><arg=nights>2</arg></fn></use>"},
      {"channels", R"(<|kind|>use to=fn.book <|as|>json<|body|>{"nights":2}<|eot|>)"}};
  for (const auto& [name, output] : kCalls) {
    INFO(output);
    CHECK(summary(read(syntax_of(template_named(name)).value(), output)) ==
          R"(||book{"nights": 2})");
  }
}

std::string template_with(std::string_view answer, std::string_view prompt = {}) {
  return detail::concat(
      {"{{ tools|tojson if tools }}{% for m in messages %}<|from|>{{ m.role }}\n"
       "{% if m.role == 'assistant' %}",
       answer,
       "{% else %}{{ m.content }}{% endif %}<|eot|>"
       "{% endfor %}{% if add_generation_prompt %}<|from|>assistant\n",
       prompt, "{% endif %}"});
}

TEST_CASE("reasoning that a template never writes is known by what it cuts or opens") {
  const ChatRequest request{{{"user", "When?"}}, {}, {}, true};
  const auto read_with = [&](const std::string& text, std::string_view output) {
    return summary(read(syntax_of(text).value(), output, request));
  };
  CHECK(read_with(template_with("{{ m.content.split('</x>')[-1] }}"), "<x>a</x>b") == "a|b|");
  CHECK(read_with(template_with("{{ m.content }}{# </x> #}", "<x>\n"), "a</x>b") == "a|b|");
  CHECK(read_with(template_with("{{ m.content }}{# </x> #}"), "<x>a</x>b") == "|<x>a</x>b|");
}

TEST_CASE("where a template writes only the id of a call, the name is the tool that the id holds") {
  const ReplySyntax syntax =
      syntax_of(
          template_with("{{ m.content }}{% for c in m.tool_calls or [] %}"
                        "<use>{{ c.id }}<with>{{ c.function.arguments|tojson }}</use>{% endfor %}"))
          .value();
  const ReplyMessage message = read(syntax, "<use>fn.book:0<with>{}</use>");
  CHECK(summary(message) == "||book{}");
  CHECK(message.tool_calls.at(0).id == "fn.book:0");
  for (const std::string name : {"unbook", "book_all", "re-book"}) {
    const std::string call = "<use>fn." + name + ":0<with>{}</use>";
    CHECK(summary(read(syntax, call)) == "|" + call + "|");
  }
}

TEST_CASE("a token before a call that has no marker is a part of the call") {
  const ReplySyntax syntax =
      syntax_of(detail::concat({template_named("bare"), "{# <use> #}"})).value();
  CHECK(summary(read(syntax, R"(<use>{"name": "book", "arguments": {}})")) == "||book{}");
}

TEST_CASE("a turn whose end is plain words ends at them only at the start of a line") {
  const ReplySyntax syntax =
      syntax_of(
          "{% for m in messages %}{{ m.role|title }}: {{ m.content }}\n\n{% endfor %}"
          "{{ 'Assistant:' if add_generation_prompt }}")
          .value();
  CHECK(summary(read(syntax, " A User: b\nUser: c", {{{"user", "When?"}}, {}, {}, true})) ==
        "|A User: b|");
}

TEST_CASE("a syntax that cannot be read back is refused, but only for the requests that need it") {
  const auto with_call = [](std::string_view call) {
    return template_with(
        detail::concat({"{{ m.content }}{% for call in m.tool_calls or [] %}"
                        "{% set c = call.function %}",
                        call, "{% endfor %}"}));
  };
  for (const char* call : {"", "<use>{{ c.name }} {{ c.arguments.values()|join(' ') }}</use>",
                           "<use={{ c.name }}>{% for k, v in c.arguments.items() %}<a={{ k }}>{{ "
                           "v|e }}</a>{% endfor %}</use>"}) {
    const ReplySyntax syntax = syntax_of(with_call(call)).value();
    check_refusal(syntax.start(asking()), ErrorCode::Unsupported,
                  "the syntax of tool calls cannot be derived");
    CHECK(read(syntax, "Hi<|eot|>", {{{"user", "When?"}}}).content == "Hi");
  }
  check_refusal(syntax_of(template_with("{{ m.reasoning_content }} {{ m.content }}")),
                ErrorCode::Unsupported, "the syntax of reasoning cannot be derived");
  check_refusal(syntax_of("{{ messages[0].content }}"), ErrorCode::Unsupported,
                "writes no assistant's turn");
}

}  // namespace derive_test
