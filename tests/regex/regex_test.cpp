#include "tokload/detail/regex/regex.hpp"

#include <simdjson.h>

#include "testing.hpp"
#include "tokload/detail/spec/pattern.hpp"

namespace regex_test {

using namespace tokload;
using namespace tokload::detail;
using Syntax = spec::Pattern::Syntax;
/// The begin and the end of each match in turn.
using Bounds = std::vector<std::size_t>;

Regex regex_of(std::string_view pattern, Syntax syntax = Syntax::Oniguruma) {
  return compile({std::string(pattern), syntax}).value();
}

/// With padding that patterns would match if they looked at it.
Buffer<char> padded(std::string_view text) {
  Buffer<char> bytes;
  append(bytes, text);
  std::fill_n(bytes.end(), kPadding, 'a');
  return bytes;
}

Bounds bounds_of(const Buffer<Range>& matches) {
  Bounds bounds;
  for (const Range match : matches) bounds.insert(bounds.end(), {match.begin, match.end});
  return bounds;
}

Result<Bounds> try_find(const Regex& regex, std::string_view text, bool continues = false) {
  Buffer<Range> matches;
  TOKLOAD_TRY(regex.find_all(view(padded(text)), matches, continues));
  return bounds_of(matches);
}

Bounds find(std::string_view pattern, std::string_view text, bool continues = false) {
  return try_find(regex_of(pattern), text, continues).value();
}

void check_recorded(std::string_view text, simdjson::dom::element recorded, Syntax syntax) {
  const std::string_view pattern = recorded["pattern"];
  INFO(pattern);
  const Bounds bounds = try_find(regex_of(pattern, syntax), text).value();
  std::vector<std::string> pieces, wanted;
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t at = 0; at < bounds.size(); done = bounds[at + 1], at += 2) {
    const std::string_view piece = text.substr(bounds[at], bounds[at + 1] - bounds[at]);
    if (!piece.empty()) pieces.emplace_back(piece);
    replaced.append(text.substr(done, bounds[at] - done)).append("_");
  }
  replaced += text.substr(done);
  for (const std::string_view piece : simdjson::dom::array(recorded["pieces"])) {
    wanted.emplace_back(piece);
  }
  CHECK(pieces == wanted);
  if (syntax == Syntax::Oniguruma)
    CHECK(replaced == std::string(std::string_view(recorded["replaced"])));
}

TEST_CASE("patterns match what the references match") {
  simdjson::dom::parser parser;
  const simdjson::dom::element recorded = parser.load(testing::fixture("patterns.json").string());
  for (const Syntax syntax : {Syntax::Oniguruma, Syntax::Tiktoken}) {
    const char* name = syntax == Syntax::Oniguruma ? "oniguruma" : "tiktoken";
    for (const auto text : simdjson::dom::object(recorded[name])) {
      for (const auto row : simdjson::dom::array(text.value)) check_recorded(text.key, row, syntax);
    }
  }
  for (const std::string_view pattern : simdjson::dom::array(recorded["refused"])) {
    INFO(pattern);
    CHECK_FALSE(compile({std::string(pattern), Syntax::Oniguruma}));
  }
}

TEST_CASE("a text that continues another has no start") {
  CHECK(find(R"((?<!\n)^)", "a\nb") == Bounds{0, 0});
  CHECK(find(R"((?<!\n)^)", "a\nb", true).empty());
  CHECK(find(R"(\Aa|^b)", "a\nb", true) == Bounds{2, 3});
}

TEST_CASE("literals are found as a plain search finds them") {
  std::mt19937 random(1);
  const auto letters = [&](std::size_t count, unsigned rarity) {
    std::string text;
    while (text.size() < count) text += random() % rarity == 0 ? 'b' : 'a';
    return text;
  };
  for (int round = 0; round < 400; ++round) {
    const bool is_long = round % 4 == 0;
    const unsigned rarity = is_long ? 60 : 3;
    const std::string needle = letters(is_long ? 60 + random() % 10 : 1 + random() % 5, rarity);
    const std::string text = letters(random() % 400, rarity);
    Bounds wanted;
    for (auto at = text.find(needle); at != text.npos; at = text.find(needle, wanted.back())) {
      wanted.insert(wanted.end(), {at, at + needle.size()});
    }
    simd::force_portable = round % 3 == 0;
    const Bounds found =
        try_find(Regex::compile(regex::literal_tree(needle)).value(), text).value();
    simd::force_portable = false;
    REQUIRE(found == wanted);
  }
  CHECK(try_find(Regex::compile(regex::literal_tree("")).value(), "a\xC3\xA9").value() ==
        find("(?:)", "a\xC3\xA9"));
}

TEST_CASE("long runs fit the budget") {
  constexpr std::size_t kSize = 1 << 18;
  const std::string spaces = std::string(kSize, ' ') + "x";
  CHECK(find(R"(\s*[\r\n]+|\s+(?!\S))", spaces) == Bounds{0, kSize - 1});
  CHECK(find(R"(\s+$)", spaces).empty());
  CHECK(find(R"(\s*\n|\s{512}(?!\S))", spaces).size() == 2 * (kSize / 512 - 1));
}

TEST_CASE("a loop that ends a pattern keeps no choices open") {
  const std::string run(limits::kRegexChoices + 2, '!');
  CHECK(find(R"(([!?])\1*)", run) == Bounds{0, run.size()});
}

TEST_CASE("a search that backtracks too much is an error") {
  const Regex quadratic = regex_of(R"(\d{1,510}(?=(?>\d{510})*(?:\D|$)))");
  CHECK(try_find(quadratic, std::string(1100, '7')).value() == Bounds{0, 80, 80, 590, 590, 1100});
  const Result<Bounds> found = try_find(regex_of(R"((a+)+\1b)"), std::string(4000, 'a'));
  REQUIRE_FALSE(found);
  CHECK(found.error().code() == ErrorCode::LimitExceeded);
}

#if TOKLOAD_HAS_RE2
TEST_CASE("RE2 finishes a text on which the backtracker gives up") {
  const std::string text = "ab " + std::string(4000, 'a') + " aab";
  CHECK(find("(a+)+b", text) == Bounds{0, 2, 4004, 4007});
}

TEST_CASE("RE2 takes a long list of words") {
  std::string words = "none";
  for (int number = 100; number < 300; ++number) words += "|" + std::to_string(number);
  CHECK(regex::is_faster_on_re2(regex::parse(words, regex::Syntax::Oniguruma).value()));
  CHECK(find(words, "99 32991 none") == Bounds{4, 7, 9, 13});
}

class PatternMaker {
 public:
  std::string pattern(int depth) {
    std::string text;
    do {
      for (auto items = 1 + random_() % 3; items > 0; --items) text += item(depth);
      text += pick({"", "", "", "", "$", R"(\z)", "(?=a+b)", R"((?!\S))"}) + "|";
    } while (random_() % 2 == 0);
    return text.substr(0, text.size() - 1);
  }

  std::string text() {
    std::string text;
    for (auto runs = 1 + random_() % 8; runs > 0; --runs) {
      const std::string letter = pick({"a", "a", "b", "c", " ", "\n", "\xC3\xA9", "\xE4\xB8\xAD"});
      for (int count = random_() % 8 == 0 ? 9 : 1; count > 0; --count) text += letter;
    }
    return text;
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string item(int depth) {
    std::string atom = pick({"a", "b", "[ab]", "[^a]", ".", R"(\s)", R"([\u00e9-\u4e2d])"});
    if (depth > 0 && random_() % 4 == 0) {
      atom = pick({"(", "(", "(?>"});
      atom += pattern(depth - 1) + ")";
    }
    return atom + pick({"", "", "", "", "?", "*", "+", "+", "??", "+?", "++", "{2}", "{1,3}"});
  }

  std::mt19937 random_{1};
};

TEST_CASE("RE2 and the backtracker agree") {
  PatternMaker maker;
  int compared = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string pattern = maker.pattern(1);
    const regex::Tree tree = regex::parse(pattern, regex::Syntax::Oniguruma).value();
    const Result<regex::Program> program = regex::Compiler().compile(tree);
    const regex::Re2Executor on_re2(tree);
    for (int texts = 0; program && texts < 6; ++texts) {
      const Buffer<char> text = padded(maker.text());
      INFO(pattern << " on " << view(text));
      Buffer<Range> found, wanted;
      regex::Cursor re2_cursor, cursor;
      if (!on_re2.find_matches(view(text), re2_cursor, found)) break;
      regex::Backtracker backtracker(*program, view(text), false);
      REQUIRE(regex::find_matches(backtracker, view(text), cursor, wanted));
      REQUIRE(bounds_of(found) == bounds_of(wanted));
      ++compared;
    }
  }
  CHECK(compared > 1500);
}
#endif

}  // namespace regex_test
