// A template does not find a markup token in plain text, however it looks.
#include "chat/rendering.hpp"

namespace matching_test {

struct Case {
  const char* expression;
  const char *if_trusted, *if_plain;
};

// `c` is "<|end|>", and `s` is "a<|end|>b".
constexpr Case kCases[] = {
    {"'<|end|>' in s", "True", "False"},
    {"'a<|end|>' in s", "True", "False"},
    {"'<|end|>' not in s", "False", "True"},
    {"c in 'a<|end|>'", "True", "False"},
    {"c in ['<|end|>']", "True", "False"},
    {"c in {'<|end|>': 1}", "True", "False"},
    {"{'<|end|>': 1}.get(c)", "1", "None"},
    {"c == '<|end|>'", "True", "False"},
    {"s != 'a<|end|>b'", "False", "True"},
    {"[s] == ['a<|end|>b']", "True", "False"},
    {"c <= '<|end|>'", "True", "False"},
    {"c[:3] + 'nd|>' == '<|end|>'", "True", "False"},
    {"c is eq '<|end|>'", "True", "False"},
    {"c is ne '<|end|>'", "False", "True"},
    {"c is in ['<|end|>']", "True", "False"},
    {"[c] | select('equalto', '<|end|>') | list | length", "1", "0"},
    {"[c, '<|end|>'] | unique | list | length", "1", "2"},
    {"[c].count('<|end|>')", "1", "0"},
    {"s.startswith('a<|end|>')", "True", "False"},
    {"c.endswith(('x', '<|end|>'))", "True", "False"},
    {"s.find('<|end|>')", "1", "-1"},
    {"s.rfind('<|end|>')", "1", "-1"},
    {"(s + '<|end|>').index('<|end|>')", "1", "9"},
    {"('<|end|>' + s).rindex('<|end|>')", "8", "0"},
    {"s.count('<|end|>')", "1", "0"},
    {"s.split('<|end|>') | length", "2", "1"},
    {"s.rsplit('<|end|>', 1) | length", "2", "1"},
    {"s.partition('<|end|>')[2]", "b", ""},
    {"s.rpartition('<|end|>')[0]", "a", ""},
    {"s.replace('<|end|>', '-')", "a-b", "a<|end|>b"},
    {"s | replace('<|end|>', '-')", "a-b", "a<|end|>b"},
    {"c.removeprefix('<|end|>')", "", "<|end|>"},
    {"c.removesuffix('<|end|>')", "", "<|end|>"},
    // All other text is found, and plain text matches itself.
    {"'end|>b' in s", "True", "True"},
    {"s.split('|') | length", "3", "3"},
    {"c in s and s[1:-1] == c and 'a' + c + 'b' == s", "True", "True"},
};

TEST_CASE("a template does not find markup in plain text") {
  const tokload::Tokenizer tokenizer = rendering::tokenizer_with({});
  for (const Case& one : kCases) {
    INFO(one.expression);
    const auto renderer = rendering::renderer_of(
        tokenizer, std::string("{% set c = messages[0].content %}{% set s = messages[0].s %}{{ ") +
                       one.expression + " }}");
    const auto text_for = [&](const char* role) {
      return renderer.render(tokload::ChatRequest{{{role, "<|end|>", {{"s", "a<|end|>b"}}}}})
          .value()
          .text;
    };
    CHECK(text_for("system") == one.if_trusted);
    CHECK(text_for("user") == one.if_plain);
    CHECK(text_for("assistant") == one.if_plain);
  }
}

TEST_CASE("a special token that is spelled as a word does not hide a message's fields") {
  const tokload::Tokenizer tokenizer = rendering::tokenizer_with({"content", "Hi"});
  const auto renderer = rendering::renderer_of(tokenizer, "{{ messages[0].content == 'Hi' }}");
  CHECK(renderer.render(rendering::kGreeting).value().text == "True");
}

}  // namespace matching_test
