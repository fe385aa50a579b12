// Requests are respelled for the template, and nothing that they say is lost in silence.
#include "chat/rendering.hpp"

namespace adapter_test {

using namespace rendering;
using tokload::ErrorCode;
using tokload::detail::Json;

const std::string kAsk = R"({"role": "user", "content": "When?"})";
const std::string kCall =
    R"({"id": "call_1", "function": {"name": "f", "arguments": "{\"a\": 1}"}})";
const std::string kImage = R"({"type": "image", "url": "a"})";

std::string turns(const std::string& body) {
  return "{% for m in messages %}<|{{ m.role }}|>" + body + "{% endfor %}";
}
std::string request(const std::string& messages, const std::string& more = "") {
  return "{\"messages\": [" + messages + "]" + more + "}";
}
std::string user(const std::string& parts) {
  return R"({"role": "user", "content": [)" + parts + R"(, {"type": "text", "text": "a"}]})";
}
std::string calling(const std::string& calls) {
  return kAsk + R"(, {"role": "assistant", "tool_calls": [)" + calls + "]}";
}

TEST_CASE("a request renders as transformers renders it once it is spelled for the template") {
  const auto recorded = testing::read_json(testing::fixture("chat/adaptations.json"));
  REQUIRE(recorded.root().size() > 25);
  for (const Json& one : recorded.root()) {
    INFO(one["about"].string());
    check_recorded(render(one["template"].string(), one["request"].string()), one["text"]);
  }
}

TEST_CASE("what a template has no place for is named") {
  const std::string text = turns("{{ m.content }}"),
                    parts = "{% for p in m.content %}{{ p.text }}{{ '<img>' if p.type == 'image' ",
                    system = R"({"role": "system", "content": "When?"})";
  const std::string cases[][3] = {
      {text, request(kAsk, R"(, "tools": [{"name": "f"}])"), "tools (tools[0])"},
      {text, request(kAsk, R"(, "tools": [{"type": "web_search"}])"), "tools (tools[0])"},
      {text + "{{ tools[0] }}",
       request(kAsk, R"(, "tools": [{"name": "f"}, {"type": "custom", "custom": {"name": "g"}}])"),
       "tools (tools[1])"},
      {turns("{{ m.content }}{% for c in m.tool_calls %}{{ c.name }}{{ c.arguments }}{% endfor %}"),
       request(calling(R"({"type": "custom", "custom": {"name": "g", "input": "a"}})")),
       "a tool call (messages[1])"},
      {text, request(kAsk, R"(, "documents": [{"text": "a"}])"), "documents"},
      {text + "{{ tools }}", request(kAsk, R"(, "functions": [{"name": "f"}])"), "\"functions\""},
      {text, request(calling(kCall)), "a tool call (messages[1])"},
      {text, request(kAsk + R"(, {"role": "assistant", "function_call": {"name": "f"}})"),
       "a tool call"},
      {text, request(user(kImage)), "an image (messages[0])"},
      {text, request(user(R"({"type": "input_audio", "input_audio": {}})")), "audio"},
      {text, request(user(R"({"type": "file", "file": {}})")), "content that is not text"},
      {turns(parts + "and false }} {% endfor %}"), request(user(R"({"type": "image"})")),
       "an image"},
      {turns(parts + "}}{% endfor %}"),
       request(user(kImage + R"(, {"type": "video", "url": "a"})")), "a video"},
      {turns(parts + "and loop.first }}{% endfor %}"),
       request(user(kImage + "," + kImage) + "," + user(kImage)), "an image (messages[0])"},
      {turns("{{ m.content if m.role != 'tool' }}"),
       request(kAsk + R"(, {"role": "tool", "content": "6"})"), "a tool's result (messages[1])"},
      {turns("{{ m.content if m.role == 'user' }}"),
       request(kAsk + R"(, {"role": "critic", "content": "No"})"), "the role \"critic\""},
      // The lost text is that of another message, and the messages before it are joined.
      {turns("{{ m.content if m.role != 'system' or loop.first }}"),
       request(system + "," + system + "," + kAsk + "," + system),
       "a system message (messages[3])"},
      {turns("{{ m.content }}{{ m.tool_calls[0].function if m.tool_calls }}"),
       request(calling(kCall + "," + kCall)), "a second tool call in one message (messages[1])"},
      {turns("{{ m.content }}{% for c in m.tool_calls %}{{ c.function.name }}{% endfor %}"),
       request(calling(kCall)), "the arguments of a tool call"},
      {turns("{{ m.content if not hide }}"), request(kAsk, R"(, "hide": true)"), "(messages[0])"},
  };
  for (const auto& [source, json, named] : cases) {
    INFO(source << "\n" << json);
    const auto prompt = render(source, json);
    REQUIRE(!prompt);
    INFO(prompt.error().what());
    CHECK(prompt.error().code() == ErrorCode::Unsupported);
    CHECK(testing::contains(prompt.error().what(), "the chat template has no place for"));
    CHECK(testing::contains(prompt.error().what(), named));
  }
}

TEST_CASE("a template that fails on what it never takes is quoted, and the cause is named") {
  const auto prompt = render(turns("{{ '' + m.content }}"), request(user(kImage)));
  REQUIRE(!prompt);
  CHECK(prompt.error().code() == ErrorCode::Template);
  CHECK(testing::contains(prompt.error().what(), "an image (messages[0]): chat template, line 1"));
}

TEST_CASE("text beside a call is named if the template refuses it as a message of its own") {
  const std::string source = turns(
      "{{ raise_exception('Alternate') if not loop.first and loop.previtem.role == m.role "
      "and not loop.last }}{{ m.tool_calls | tojson if m.tool_calls else m.content }}");
  const auto prompt =
      render(source, request(kAsk + R"(, {"role": "assistant", "content": "So", "tool_calls": [)" +
                             kCall + "]}, " + kAsk));
  REQUIRE(!prompt);
  CHECK(testing::contains(prompt.error().what(), "text beside a tool call (messages[1])"));
}

TEST_CASE("functions pass where the template reads them, or there are none") {
  const std::string text = turns("{{ m.content }}");
  CHECK(render(text + "{{ functions[0].name }}", request(kAsk, R"(, "functions": [{"name": "f"}])"))
            .value()
            .text == "<|user|>When?f");
  CHECK(render(text, request(kAsk, R"(, "functions": [])")).value().text == "<|user|>When?");
}

TEST_CASE("a call may be written as its id and its arguments") {
  const std::string source = turns(
      "{{ m.content }}{% for c in m.tool_calls %}{{ c.id }}{{ c.function.arguments }}{% endfor %}");
  CHECK(render(source, request(calling(kCall))).value().text ==
        R"(<|user|>When?<|assistant|>call_1{"a": 1})");
}

TEST_CASE("a null variable or field of a tool is left out if the template stumbles on it") {
  const std::string text = turns("{{ m.content }}"), json = request(kAsk, R"(, "effort": null)");
  CHECK(render(text + "{{ ' ' + effort | default('low') }}", json).value().text ==
        "<|user|>When? low");
  CHECK(render(text + "{{ effort is defined }}", json).value().text == "<|user|>When?True");
  CHECK(render(text + "{{ tools[0].name }}{{ tools[0].strict }}",
               request(kAsk, R"(, "tools": [{"name": "f", "strict": null}])"))
            .value()
            .text == "<|user|>When?f");
}

TEST_CASE("a call and its result get the same short id where a template demands one") {
  const auto prompt = render(
      turns("{{ m.content }}{% for c in m.tool_calls %}{{ c.function }}"
            "{{ raise_exception('Id') if c.id | length != 9 }}#{{ c.id }}{% endfor %}"
            "{{ '#' + m.tool_call_id if m.tool_call_id }}"),
      request(calling(kCall) + R"(, {"role": "tool", "content": "6", "tool_call_id": "call_1"})"));
  const std::string& text = prompt.value().text;
  CHECK(text.substr(text.find('#'), 10) == text.substr(text.rfind('#')));
}

TEST_CASE("text keeps its origin in every spelling") {
  const auto shown = [](const std::string& body, const std::string& json) {
    return marked(render(turns(body), json).value());
  };
  CHECK(shown("{{ m.content }}", request(user(R"({"type": "text", "text": "b"})"))) ==
        "<|user|>[b\na]");
  CHECK(shown("{{ m.content[0].text }}", request(kAsk)) == "<|user|>[When?]");
  CHECK(shown("{{ m.content }}{% for c in m.tool_calls %}{{ c.function.name }}:"
              "{% for k, v in c.function.arguments | items %}{{ k }}={{ v }}{% endfor %}"
              "{% endfor %}",
              request(calling(kCall))) == "<|user|>[When?]<|assistant|>[f]:[a]=[1]");
  CHECK(shown("{{ m.content }}{% for c in m.tool_calls %}{{ c.function.name + ':' + "
              "c.function.arguments }}{% endfor %}",
              request(calling(R"({"function": {"name": "f", "arguments": {"a": 1}}})"))) ==
        R"(<|user|>[When?]<|assistant|>[f]:[{"a": 1}])");
  CHECK(shown("{{ m.content }}{{ tools[0].a }} {{ b }}",
              request(kAsk, R"(, "chat_template_kwargs": {"tools": [{"a": "t"}], "b": "c"})")) ==
        "<|user|>[When?t] c");
  CHECK(!render(turns(""), request(kAsk, ", \"chat_template_kwargs\": " + request(kAsk))));

  tokload::ChatOptions options;
  options.template_text =
      turns("{{ m.content if m.role != 'developer' and (loop.first or m.role == 'user') }}");
  options.trusted_roles = {"system"};
  const auto renderer = tokload::detail::chat::Renderer::create({}, options);
  const tokload::ChatRequest joined{{{"system", "a"}, {"developer", "b"}}};
  CHECK(marked(renderer->render(joined).value()) == "<|system|>a[\n\nb]");
}

}  // namespace adapter_test
