// Templates that are odd, too large or damaged.
#include "chat/rendering.hpp"

namespace template_parser_test {

using namespace rendering;
using tokload::ErrorCode;
using tokload::detail::Json;

TEST_CASE("a template's byte order mark is not part of the prompt") {
  CHECK(render("\xEF\xBB\xBF  {% if true %}\r\nyes{% endif %}\r\n").value().text == "yes");
}

TEST_CASE("a template's size and nesting are bounded") {
  check_failure(std::string(tokload::limits::kChatTemplateBytes + 1, 'a'), ErrorCode::LimitExceeded,
                "bytes");
  for (const char* opener :
       {"(", "[", "{1:", "-", "not ", "f(", "a[", "1 if 1 else ", "1 is eq(", "1|f("}) {
    check_failure("{{ " + repeated(opener, 1000), ErrorCode::LimitExceeded, "nested");
  }
  check_failure(repeated("{% if 1 %}", 1000), ErrorCode::LimitExceeded, "nested");
  check_failure("{% for " + repeated("(", 1000), ErrorCode::LimitExceeded, "nested");
}

TEST_CASE("a damaged template renders, or fails with a position") {
  const auto recorded = testing::read_json(testing::fixture("chat/language.json"));
  const std::string request = testing::read_file(testing::fixture("chat/language_request.json"));
  std::mt19937 random(8);
  for (const Json& one : recorded.root()) {
    for (int round = 0; round < 4; ++round) {
      std::string text(one["template"].string());
      const std::size_t at = random() % text.size();
      if (round == 0) text.resize(at);
      if (round == 1) text.erase(at, random() % 8);
      if (round == 2) text.insert(at, text.substr(random() % text.size(), 6));
      if (round == 3) text[at] = static_cast<char>(random());
      const auto prompt = render(text, request, {20000, 1 << 20, 1 << 16});
      INFO(text);
      CHECK((prompt || testing::contains(prompt.error().what(), ", column ")));
    }
  }
}

}  // namespace template_parser_test
