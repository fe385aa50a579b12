// The template language against transformers, as tools/record/chat_templates.py recorded it.
#include "chat/rendering.hpp"

namespace evaluator_test {

using namespace rendering;
using tokload::ErrorCode;
using tokload::detail::Json;

TEST_CASE("templates render as in transformers") {
  const auto recorded = testing::read_json(testing::fixture("chat/language.json"));
  const std::string request = testing::read_file(testing::fixture("chat/language_request.json"));
  REQUIRE(recorded.root().size() > 150);
  for (const Json& one : recorded.root()) {
    INFO(one["template"].string());
    check_recorded(render_as_given(one["template"].string(), request), one["text"]);
  }
}

TEST_CASE("a template's errors say where and what") {
  check_failure("one\r\n\xC3\xA9 {{ 1 + }}", ErrorCode::Template,
                "line 2, column 10: expected an expression");
  check_failure("\n\n{{ a.b }}", ErrorCode::Template, "line 3, column 6: \"a\" is undefined");
  check_failure("{% if x %}", ErrorCode::Template, "expected endif, found the end");
  check_failure("{{ raise_exception('No ' ~ messages[0].role ~ '\\x1b') }}", ErrorCode::Template,
                ": No user\\x1B");
  check_failure("{% include '/a' %}", ErrorCode::Unsupported,
                "the tag \"include\" is not supported");
  check_failure("{{ 'a' | urlize }}", ErrorCode::Unsupported, "the filter \"urlize\"");
  check_failure("{{ 'a'.encode() }}", ErrorCode::Unsupported, "the method \"encode\"");
  check_failure("{{ messages.strip() }}", ErrorCode::Unsupported,
                "\"strip\" is not supported on a value of type list");
  check_failure("{{ strftime_now('%q') }}", ErrorCode::Unsupported, "%q");
  for (const char* sum :
       {"2 ** 63", "3 * 2 ** 62", "2 ** 62 + 2 ** 62", "-2 - 9223372036854775807", "1e19 | int"}) {
    check_failure(std::string("{{ ") + sum + " }}", ErrorCode::Unsupported, "64 bits");
  }
}

}  // namespace evaluator_test
