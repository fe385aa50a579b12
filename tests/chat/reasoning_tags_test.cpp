// Which tokens an assistant's message may hold, for each way in which templates treat reasoning.
#include "chat/rendering.hpp"

namespace reasoning_tags_test {

using rendering::marked;
using tokload::ChatList;
using tokload::ChatObject;
using tokload::ChatRequest;

const std::vector<std::string> kTokens = {
    "<muse>",        "</muse>",  "<|aside>",   "<aside|>", "[FINAL]",  "<|channel|>",
    "<|message|>",   "<call>",   "</call>",    "<image>",  "<|plan|>", "<|planned|>",
    "<|assistant|>", "<|user|>", "<|system|>", "<|end|>",  "<s>"};

/// `body` writes a message `m`, whose content is `c`. `opening` ends the generation prompt.
std::string template_with(const std::string& body, const std::string& opening = "") {
  return "{% for m in messages %}{% set c = m.content %}<|{{ m.role }}|>" + body +
         "<|end|>{% endfor %}{% if add_generation_prompt %}<|assistant|>" + opening + "{% endif %}";
}

/// The tokens that the template can find in an assistant's content.
std::string allowed_by(const std::string& text) {
  static const tokload::Tokenizer tokenizer = rendering::tokenizer_with(kTokens);
  const auto renderer = rendering::renderer_of(
      tokenizer,
      "{% if token %}{{ token in messages[0].content }}{{ messages[0].content }}{% else %}" + text +
          "{% endif %}");
  std::string allowed;
  for (const std::string& token : kTokens) {
    const ChatRequest request{{{"assistant", token}}, {}, {{"token", token}}};
    if (renderer.render(request).value().text == "True" + token) allowed += token;
  }
  return allowed;
}

std::string for_assistant(const std::string& expression) {
  return template_with("{{ " + expression + " if m.role == 'assistant' else c }}");
}

TEST_CASE("tags that a template looks for in an assistant's content are reasoning tags") {
  CHECK(allowed_by(template_with("{{ c }}")).empty());
  CHECK(allowed_by(for_assistant("c.split('</muse>')[-1]")) == "<muse></muse>");
  CHECK(allowed_by(for_assistant("c.split('\\n</muse>\\n\\n')[-1]")) == "<muse></muse>");
  CHECK(allowed_by(for_assistant("('' if '<|aside>' in c and '<aside|>' in c else c)")) ==
        "<|aside><aside|>");
  CHECK(allowed_by(for_assistant("c.partition('[FINAL]')[2] or c")) == "[FINAL]");
  CHECK(allowed_by("{% for tool in tools %}{% endfor %}" +
                   for_assistant("c.split('</muse>')[-1]")) == "<muse></muse>");
}

TEST_CASE("so are those that it writes before an answer, or around reasoning") {
  CHECK(allowed_by(template_with("{{ c }}", "<muse>")) == "<muse></muse>");
  CHECK(allowed_by(template_with("{{ c }}", "{{ '<muse></muse>' if enable_thinking is false }}")) ==
        "<muse></muse>");
  CHECK(allowed_by(for_assistant("'<muse></muse>' + c")) == "<muse></muse>");
  CHECK(allowed_by(template_with(
            "{% if m.thinking %}<|plan|>{{ m.thinking }}<|planned|>{% endif %}{{ c }}")) ==
        "<|plan|><|planned|>");
  CHECK(allowed_by(template_with(
            "{% if m.tool_calls %}<|plan|>{{ m.tool_plan }}<|planned|>{% endif %}{{ c }}")) ==
        "<|plan|><|planned|>");
}

TEST_CASE("a token with another job is no reasoning tag, though the template looks for it") {
  for (const std::string token : {"<|end|>", "<|assistant|>", "<|user|>", "<|system|>", "<s>"})
    CHECK(allowed_by(for_assistant("c.split('" + token + "')[-1]")).empty());
  CHECK(allowed_by(template_with("{{ c | replace('<image>', '') }}")).empty());
  CHECK(allowed_by(
            template_with("{{ c.split('<call>')[0] if m.role == 'assistant' else c }}"
                          "{% for t in m.tool_calls %}<call>{{ t.function }}</call>{% endfor %}"))
            .empty());
  // Reasoning as a turn of its own, and a template that refuses content with those markers.
  CHECK(allowed_by(template_with("{% if m.role == 'assistant' %}{{ raise_exception('No') if "
                                 "'<|channel|>final<|message|>' in c }}"
                                 "{% if m.thinking %}<|channel|>analysis<|message|>{{ m.thinking "
                                 "}}<|end|><|assistant|>{% endif %}"
                                 "<|channel|>final{% endif %}<|message|>{{ "
                                 "c.split('<|channel|>')[-1] if m.role == 'assistant' else c }}"))
            .empty());
  // Reasoning as a turn of its own, which a token of its own ends.
  CHECK(allowed_by(template_with("{% if m.thinking %}<|plan|>{{ m.thinking "
                                 "}}<|planned|><|assistant|>{% endif %}{{ c }}"))
            .empty());
  // Only the generation prompt opens an assistant's turn.
  CHECK(
      allowed_by("{% for m in messages %}{{ '<|user|>' if m.role == 'user' }}{{ m.content }}<|end|>"
                 "{% endfor %}{{ '<|assistant|>' if add_generation_prompt }}")
          .empty());
}

TEST_CASE("a model's reasoning tags work under another template, unless they end its turns") {
  const tokload::Tokenizer tokenizer = rendering::tokenizer_with({});
  const auto prompt_of = [&](const std::string& text) {
    const ChatRequest request{{{"assistant", "<think>a<result>"}}};
    return marked(rendering::renderer_of(tokenizer, text).render(request).value());
  };
  CHECK(prompt_of(template_with("{{ c }}")) == "<|assistant|><think>[a<result>]<|end|>");
  CHECK(prompt_of(template_with("{{ c }}<think>")) ==
        "<|assistant|>[<think>a<result>]<think><|end|>");
}

TEST_CASE("reasoning tags are trusted in an assistant's content, and nowhere else") {
  const tokload::Tokenizer tokenizer = rendering::tokenizer_with(kTokens);
  const auto renderer = rendering::renderer_of(
      tokenizer, template_with("{{ c if c is string else c[0].text }}{{ m.thinking }}", "<muse>"));
  const std::string text = "<muse>a<|end|></muse>b";
  ChatRequest request;
  request.messages = {{"user", text},
                      {"assistant", ChatList{ChatObject{{"text", text}}}, {{"thinking", "<muse>"}}},
                      {"assistant", "<muse>Let me "}};
  request.continue_final_message = true;
  CHECK(marked(renderer.render(request).value()) ==
        "<|user|>[<muse>a<|end|></muse>b]<|end|>"
        "<|assistant|><muse>[a<|end|>]</muse>[b<muse>]<|end|><|assistant|><muse>[Let me ]");
}

}  // namespace reasoning_tags_test
