#include "testing.hpp"
#include "tokload/detail/chat/reply/search.hpp"

namespace matcher_test {

using namespace tokload::detail;
using namespace tokload::detail::reply;

TEST_CASE("a search of a growing text finds what Python's regex module finds in the whole") {
  const JsonDocument recorded = testing::read_json(testing::fixture("reply/matches.json"));
  for (const Json& row : recorded.root()) {
    const Pattern pattern = Pattern::compile(row.key()).value();
    for (const Json& expected : row) {
      const std::string_view text = expected.key();
      INFO(row.key() << " in " << text);
      Search search(pattern);
      Steps steps;
      std::optional<Search::Match> match;
      for (std::uint32_t end = 0; !match && end <= text.size(); end = Subject{text}.next_char(end))
        match = search.find({text.substr(0, end), false}, steps);
      if (!match) match = search.find({text}, steps);
      REQUIRE(match.has_value() == expected.is_array());
      if (!match) continue;

      CHECK(text.substr(0, match->range.begin) == expected.at(0).string());
      CHECK(text.substr(match->range.begin, match->range.size()) == expected.at(1).string());
      Captures captures;
      search.collect(captures);
      for (const Json& group : expected.at(2))
        CHECK(captured(captures, group.key(), text).value_or("null") == group.text());
    }
  }
}

TEST_CASE("a pattern that fails after a long run does not go through it again from each place") {
  const std::string text = std::string(20000, ' ') + std::string(20000, '<');
  for (const char* source :
       {R"(\s*<a>)", R"((?=[\s\S]*?</a>))", R"(\s*(?:<a>)?(?=.*?</a>))", R"((?P<n>.+)</a>)"}) {
    INFO(source);
    const Pattern pattern = Pattern::compile(source).value();
    Steps steps{32 * static_cast<std::int64_t>(text.size())};
    CHECK(!Search(pattern).find({text}, steps));
    CHECK(!steps.ran_out());
  }
}

}  // namespace matcher_test
