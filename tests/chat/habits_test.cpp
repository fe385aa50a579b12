// What a template is found to have a place for.
#include "chat/rendering.hpp"

namespace habits_test {

/// A letter for each member of ChatSupport that is set, in its order.
std::string support_of(const std::string& text) {
  static const tokload::Tokenizer tokenizer = rendering::tokenizer_with({});
  const tokload::ChatSupport has = rendering::renderer_of(tokenizer, text).support();
  const bool flags[] = {has.system,       has.tools,     has.tool_calls, has.parallel_tool_calls,
                        has.tool_results, has.reasoning, has.images,     has.audio,
                        has.video};
  std::string letters;
  for (std::size_t at = 0; at < std::size(flags); ++at) {
    if (flags[at]) letters += "stcprRiav"[at];
  }
  return letters;
}

std::string turns(const std::string& body) {
  return "{% for m in messages %}" + body + "{{ '' + eos_token }}{% endfor %}";
}

TEST_CASE("a template supports what comes through it") {
  CHECK(support_of("").empty());
  CHECK(support_of(turns("{{ m.content if m.role != 'system' }}")).empty());
  CHECK(support_of(turns("{{ m.content }}")) == "s");
  CHECK(support_of("{{ tools | map(attribute='function') | join }}" + turns("{{ m.content }}")) ==
        "st");
  CHECK(support_of(turns("{{ m.content }}{{ m.tool_calls }}")) == "scpr");
  CHECK(support_of(turns(
            "{{ m.content if m.role != 'tool' }}{{ m.tool_calls[0] if m.tool_calls }}")) == "sc");
  CHECK(support_of(turns("{{ m.reasoning if enable_thinking }}{{ m.content }}")) == "sR");
  CHECK(support_of(turns("{% for p in m.content %}{{ p.text }}{{ p.type if p.type in ['image', "
                         "'video_url'] }}{% endfor %}")) == "siv");
}

}  // namespace habits_test
