#include "tokload/detail/support/unit_index.hpp"
#include "testing.hpp"

namespace unit_index_test {

using tokload::OffsetUnit;
using tokload::detail::UnitIndex;

TEST_CASE("a position counts the characters before it, wherever they lie in a block") {
  struct Character {
    std::string_view bytes;
    std::size_t utf16;
  };
  // The last three are ill-formed: a stray byte, and two characters that are cut short.
  const Character character =
      GENERATE(Character{"a", 1}, Character{"\xC3\xA9", 1}, Character{"\xE4\xB8\xAD", 1},
               Character{"\xF0\x9F\x98\x80", 2}, Character{"\x80", 1}, Character{"\xE4\xB8", 1},
               Character{"\xF0\x9F\x98", 1});
  constexpr std::size_t kAfter = 64;
  for (std::size_t before = 0; before < 140; ++before) {
    const std::string text =
        std::string(before, 'x') + std::string(character.bytes) + std::string(kAfter, 'y');
    const UnitIndex bytes(text, OffsetUnit::Bytes), points(text, OffsetUnit::CodePoints),
        utf16(text, OffsetUnit::Utf16);
    REQUIRE(bytes.units_before(text.size()) == text.size());
    REQUIRE(points.units_before(text.size()) == before + 1 + kAfter);
    REQUIRE(points.units_before(before) == before);
    REQUIRE(utf16.units_before(before + character.bytes.size()) == before + character.utf16);
    REQUIRE(utf16.units_before(text.size()) == before + character.utf16 + kAfter);
  }
}

TEST_CASE("an empty text has one position") {
  REQUIRE(UnitIndex("", OffsetUnit::Utf16).units_before(0U) == 0);
}

}  // namespace unit_index_test
