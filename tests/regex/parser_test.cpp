#include "tokload/detail/regex/parser.hpp"

#include "testing.hpp"
#include "tokload/detail/spec/pattern.hpp"

namespace regex_parser_test {

using namespace tokload;
using namespace tokload::detail;

regex::Tree tree_of(std::string_view pattern, regex::Syntax syntax = regex::Syntax::Oniguruma) {
  return regex::parse(pattern, syntax).value();
}

Error refusal(const std::string& pattern) {
  const Result<Regex> compiled = compile({pattern, spec::Pattern::Syntax::Oniguruma});
  REQUIRE_FALSE(compiled);
  return compiled.error();
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST_CASE("spellings of one pattern give one tree") {
  const char* const pairs[][2] = {
      {R"([\p{L}]+)", R"(\p{Letter}{1,})"},
      {R"([^\r\n\p{L}])", "[^\\p{L}\n\r]"},
      {"(?i:'t|'re)", "(?:'[tT]|'[rR][eE])"},
      {"(a)(?:b(?:c))d{1}", "abcd"},
      {"a|(?:b|(cd|ef))", "[ab]|cd|ef"},
      {"(?>a+)", "a++"},
      {"a{2,2}?", "a{2}"},
  };
  for (const auto& pair : pairs) {
    INFO(pair[0]);
    CHECK((tree_of(pair[0]) == tree_of(pair[1])));
  }
  CHECK((tree_of("a{1,3}+$", regex::Syntax::Tiktoken) == tree_of(R"((?>a{1,3})\z)")));
  CHECK((parse(spec::Pattern{"a.b"}).value() == tree_of(R"(a\.b)")));
  for (const char* other : {"a+?", "a++", "a*", "b+", "(?=a+)", "a{1,3}"}) {
    CHECK((tree_of("a+") != tree_of(other)));
  }
}

TEST_CASE("facts about a tree") {
  CHECK((regex::alphabet(tree_of("a+(?!b)|c")) == CharSet('a', 'c')));
  CHECK(regex::can_match_empty(tree_of("a|(?=b)c*")));
  CHECK_FALSE(regex::can_match_empty(tree_of(R"((a)\1*|b?c)")));
  CHECK(regex::contains(tree_of("a|(?=b$)"), regex::Kind::Anchor));
  CHECK_FALSE(regex::contains(tree_of("a(?!b)"), regex::Kind::Anchor));
  CHECK_FALSE(regex::contains(tree_of("a(?!b)"), regex::Kind::LookBehind));
  CHECK(regex::as_literal(tree_of(R"(a[.]\u2581)")) == "a.\xE2\x96\x81");
  CHECK_FALSE(regex::as_literal(tree_of("a[bc]")));
  CHECK(regex::starts_of(tree_of(R"((?<!\n)^ |\Ga)")) == regex::Starts::AtFirstPosition);
  CHECK(regex::starts_of(tree_of(R"(^a|\Ab)")) == regex::Starts::AtLines);
  CHECK(regex::starts_of(tree_of("^a|b")) == regex::Starts::Anywhere);
}

TEST_CASE("an unsupported construct is refused by name, with its pattern") {
  const char* const cases[][2] = {
      {R"(a\Kb)", R"(escape "\K")"},
      {R"(\X)", R"(escape "\X")"},
      {R"((a)\g<1>)", R"(escape "\g")"},
      {"(?~a)", R"(group "(?~")"},
      {"(a)(?(1)b)", R"(group "(?(")"},
      {R"(\p{InThai})", R"(property "InThai")"},
      {R"((?i)(a)\1)", "back-reference that ignores case"},
      {R"((a\1))", "back-reference"},
      {"(?<=a++)", "in a look-behind"},
      {R"((?<!\Bc*))", "word boundary in a look-behind"},
      {"(?<!(?<!|a)|b)", "inside another"},
      {"(?:|a){2}", "counted repeat"},
  };
  for (const auto& [pattern, named] : cases) {
    const Error error = refusal(pattern);
    INFO(error.what());
    CHECK(error.code() == ErrorCode::Unsupported);
    CHECK(testing::contains(error.what(), pattern));
    CHECK(testing::contains(error.what(), named));
  }
}

TEST_CASE("a pattern past a limit is refused") {
  for (const std::string& pattern :
       {repeated("a", limits::kPatternBytes + 1), repeated("(", 10000), repeated("[", 10000),
        repeated("(?i)", 10000), "a" + repeated("{2}", 10000), repeated(R"(\w)", 10000),
        std::string("(?:(?:(?:ab){999}){999}){999}")}) {
    INFO(pattern.substr(0, 40));
    CHECK(refusal(pattern).code() == ErrorCode::LimitExceeded);
  }
  CHECK(refusal("a\xFF").code() == ErrorCode::Malformed);
}

}  // namespace regex_parser_test
