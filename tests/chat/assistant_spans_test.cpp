// The mask of the assistant's tokens.
#include "chat/rendering.hpp"
#include "tokload/chat.hpp"

namespace assistant_spans_test {

using tokload::ErrorCode;
using tokload::detail::Json;

tokload::Result<tokload::ChatEncoding> masked(const std::string& text, std::string_view request) {
  tokload::ChatOptions options;
  options.template_text = text;
  tokload::ChatFullOptions full;
  full.assistant_mask = true;
  return tokload::ChatTemplate::load(rendering::tokenizer_with({}), options)
      .encode_full_json(request, full);
}

TEST_CASE("the mask is that of transformers, also without the tag and from inside a macro") {
  const auto recorded = testing::read_json(testing::fixture("chat/masks.json"));
  REQUIRE(recorded.root().size() == 3);
  for (const Json& one : recorded.root()) {
    const std::string tagged(one["template"].string());
    std::string untagged = tagged;
    for (const char* tag : {"{% generation %}", "{% endgeneration %}"})
      untagged = tokload::detail::replace_all(untagged, tag, "");
    for (const std::string& body : {tagged, untagged}) {
      for (const std::string& text :
           {body, "{% macro all() %}" + body + "{% endmacro %}{{ all() }}"}) {
        INFO(text);
        const tokload::ChatEncoding encoding = masked(text, one["request"].string()).value();
        const std::vector<std::uint8_t>& mask = encoding.assistant_mask;
        CHECK(encoding.ids == testing::ids_in(one["ids"]));
        CHECK(std::vector<tokload::TokenId>(mask.begin(), mask.end()) ==
              testing::ids_in(one["mask"]));
      }
    }
  }
}

TEST_CASE("a template that does not set the assistant's turns apart is refused") {
  const char* request = R"({"messages": [{"role": "user", "content": "a"},
      {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}]})";
  for (const char* text : {"{{ messages | join(attribute='content') }}",
                           "{% for m in messages[:2] %}{{ m.content }}{{ messages[2].content if "
                           "loop.last }}{% endfor %}"}) {
    const auto encoding = masked(text, request);
    REQUIRE(!encoding);
    CHECK(encoding.error().code() == ErrorCode::Unsupported);
    CHECK(testing::contains(encoding.error().what(), "{% generation %}"));
  }
  CHECK(masked("{{ messages[0].content }}",
               R"({"messages": [{"content": "a"}], "continue_final_message": true})")
            .error()
            .code() == ErrorCode::InvalidArgument);
}

}  // namespace assistant_spans_test
