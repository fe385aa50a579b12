#include "tokload/detail/unicode/properties.hpp"

#include <simdjson.h>

#include "testing.hpp"

namespace properties_test {

using namespace tokload::detail;

/// `recorded` holds the number and the sum of the members that are not surrogates.
void check_members(const CharSet& set, simdjson::dom::element recorded) {
  const CharSet chars = set - CharSet(0xD800, 0xDFFF);
  std::uint64_t count = 0, sum = 0;
  for (const CharRange range : chars.ranges()) {
    const std::uint64_t size = range.last - range.first + 1;
    count += size;
    sum += size * (range.first + range.last) / 2;
  }
  CHECK(count == std::uint64_t(recorded.at(0)));
  CHECK(sum == std::uint64_t(recorded.at(1)));
}

TEST_CASE("classes of characters are those of the reference") {
  simdjson::dom::parser parser;
  const simdjson::dom::element recorded = parser.load(testing::fixture("properties.json").string());
  for (const auto field : simdjson::dom::object(recorded["properties"])) {
    INFO(field.key);
    const std::optional<CharSet> set = unicode::property(field.key);
    REQUIRE(set);
    check_members(*set, field.value);
  }
  check_members(unicode::word_chars(), recorded["word_chars"]);
  check_members(unicode::numeric(), recorded["numeric"]);
  check_members(unicode::bert_punctuation(), recorded["bert_punctuation"]);

  std::uint8_t last = unicode::kAnyScript;
  for (const std::string_view piece : simdjson::dom::array(recorded["script_pieces"])) {
    INFO(piece);
    const std::uint8_t first = unicode::script_of(utf8::decode(piece.data()).code);
    CHECK(first != std::exchange(last, first));
    for (std::size_t at = 0; at < piece.size(); at += utf8::char_size(piece[at])) {
      const std::uint8_t script = unicode::script_of(utf8::decode(&piece[at]).code);
      CHECK((script == first || script == unicode::kAnyScript));
    }
  }
}

TEST_CASE("only whole property names are known") {
  for (const char* name : {"", "Lett", "l,letter", "gc=L"}) CHECK_FALSE(unicode::property(name));
}

TEST_CASE("is_white_space agrees with the table") {
  std::vector<CharRange> found;
  for (char32_t code = 0; code <= utf8::kLastCode; ++code) {
    if (unicode::is_white_space(code)) found.push_back({code, code});
  }
  CHECK((CharSet::of(found) == unicode::white_space()));
}

}  // namespace properties_test
