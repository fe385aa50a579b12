#include "tokload/detail/regex/seam.hpp"

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/spec/pattern.hpp"

namespace seam_test {

using namespace tokload;
using namespace tokload::detail;

std::string random_pattern(testing::RandomText& random, int depth) {
  static constexpr std::string_view kAtoms[] = {"a",   "b",    " ",   "\\n", "[ab]", "\\s",
                                                "\\S", "[^a]", ".",   "\\b", "\\B",  "^",
                                                "$",   "\\A",  "\\z", "\\Z", "\\G",  "\\1"};
  static constexpr std::string_view kGroups[] = {"(", "(?:", "(?>", "(?=", "(?!", "(?<=", "(?<!"};
  static constexpr std::string_view kRepeats[] = {"",  "",   "",   "",   "?",  "*",
                                                  "+", "?+", "*+", "+?", "{2}"};
  std::string pattern;
  for (std::size_t items = 1 + random.below(3); items > 0; --items) {
    if (depth > 0 && random.below(4) == 0) {
      (pattern += random.one_of(kGroups)) += random_pattern(random, depth - 1) + ")";
    } else {
      pattern += kAtoms[random.below(random.below(2) == 0 ? 9 : std::size(kAtoms))];
    }
    pattern += random.one_of(kRepeats);
  }
  return depth > 0 && random.below(3) == 0 ? pattern + "|" + random_pattern(random, depth - 1)
                                           : pattern;
}

using Matches = std::vector<std::pair<std::size_t, std::size_t>>;

/// Adds the matches in `text[begin, end)`, but for an empty one at `seam`.
void add_matches(const Regex& regex, const std::string& text, std::size_t begin, std::size_t end,
                 std::size_t seam, Matches& matches) {
  Buffer<char> padded;
  append(padded, std::string_view(text).substr(begin, end - begin));
  Buffer<Range> found;
  regex.find_all(view(padded), found, begin != 0).value();
  for (const Range match : found) {
    if (!match.empty() || begin + match.begin != seam)
      matches.emplace_back(begin + match.begin, begin + match.end);
  }
}

TEST_CASE("a pattern that does not see across a seam matches each side alone") {
  testing::RandomText random(51);
  std::size_t compared = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string pattern = random_pattern(random, 2);
    const Result<regex::Tree> tree = regex::parse(pattern, regex::Syntax::Oniguruma);
    if (!tree) continue;
    const Result<Regex> compiled = Regex::compile(*tree);
    for (int sample = 0; compiled && sample < 12; ++sample) {
      std::string text(2 + random.below(7), ' ');
      for (char& letter : text) letter = "aab \n"[random.below(5)];
      const std::size_t seam = 1 + random.below(text.size() - 1);
      text[seam - 1] = "ab "[random.below(3)];
      const regex::SeamAnalysis analysis(*tree, byte_of(text[seam - 1]), byte_of(text[seam]));
      if (analysis.sees_across()) continue;

      CAPTURE(pattern, text, seam);
      Matches whole, parts;
      add_matches(*compiled, text, 0, text.size(), seam, whole);
      add_matches(*compiled, text, 0, seam, seam, parts);
      add_matches(*compiled, text, seam, text.size(), seam, parts);
      REQUIRE(parts == whole);
      ++compared;

      if (regex::can_match_empty(*tree)) continue;
      const bool ends =
          std::any_of(whole.begin(), whole.end(), [&](auto match) { return match.second == seam; });
      const bool starts =
          std::any_of(whole.begin(), whole.end(), [&](auto match) { return match.first == seam; });
      REQUIRE((ends ? analysis.may_take_left() : !analysis.must_take_left()));
      REQUIRE((starts ? analysis.may_take_right() : !analysis.must_take_right()));
    }
  }
  CHECK(compared > 3000);
}

}  // namespace seam_test
