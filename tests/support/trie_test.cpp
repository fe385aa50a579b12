#include <map>

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/support/string_index.hpp"
#include "tokload/detail/support/trie.hpp"

namespace trie_test {

using namespace tokload::detail;

TEST_CASE("the trie and the index find what a map does") {
  testing::RandomText random(5);
  const auto draw = [&] {
    std::string text(1 + random.below(random.below(8) == 0 ? 40 : 4), '\0');
    for (char& byte : text) byte = static_cast<char>(random.below(random.below(4) == 0 ? 256 : 3));
    return text;
  };
  StringsBuilder builder;
  std::map<std::string, int> expected;
  for (int position = 0; position < 5000; ++position) {
    const std::string text = draw();
    builder.push_back(text);
    if (position % 7 != 0) expected[text] = position;
  }
  const Strings strings = std::move(builder).finish();
  const auto wanted = [](std::size_t position) { return position % 7 != 0; };
  const Trie trie(strings, wanted);
  const StringIndex index(strings, wanted);
  REQUIRE(Trie::valid(trie.nodes(), strings.size()));
  REQUIRE(StringIndex::valid(index.slots(), strings.size()));

  for (std::size_t round = 0; round < 10000; ++round) {
    std::string text = round < strings.size() ? std::string(strings[round]) : draw();
    const Trie::Match match = trie.longest(text);
    REQUIRE(index.find(text) == (expected.count(text) != 0 ? expected[text] : -1));
    while (!text.empty() && expected.count(text) == 0) text.pop_back();
    REQUIRE(match.size == text.size());
    REQUIRE(match.value == (text.empty() ? -1 : expected[text]));
  }
}

}  // namespace trie_test
