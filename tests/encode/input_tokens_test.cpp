#include <simdjson.h>

#include "subjects.hpp"

namespace input_tokens_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("offsets count bytes, code points or UTF-16 units") {
  const Tokenizer tokenizer = Tokenizer::load_memory(
      R"({"pre_tokenizer": {"type": "WhitespaceSplit"},
          "model": {"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0}}})");
  const std::string_view text = "Jos\xC3\xA9 \xF0\x9F\x98\x80 lives in Z\xC3\xBCrich";
  const auto [unit, expected] = GENERATE(std::pair(OffsetUnit::Bytes, Offset{20, 27}),
                                         std::pair(OffsetUnit::CodePoints, Offset{16, 22}),
                                         std::pair(OffsetUnit::Utf16, Offset{17, 23}));
  FullOptions options;
  options.offset_unit = unit;
  CHECK(tokenizer.encode_full(text, options).value().offsets.back() == expected);
  CHECK(tokenizer.encode_full({"\xC3\xA9", text}, options).value().offsets.back() == expected);
  CHECK(tokenizer.encode_full(WordList{"\xC3\xA9", text}, options).value().offsets.back() ==
        expected);

  options.truncation = Truncation{4};
  options.keep_overflow = true;
  CHECK(tokenizer.encode_full(text, options).value().overflowing.at(0).offsets.back() == expected);
}

TEST_CASE("offsets in code points count the characters before those in bytes") {
  testing::RandomText random(47);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    const std::string text = random.prose(600, added);
    if (!simdjson::validate_utf8(text)) continue;
    FullOptions options;
    options.truncation = Truncation{16 + random.below(100)};
    std::vector<Offset> expected = tokenizer.encode_full(text, options).value().offsets;
    const auto count = [&](std::uint32_t bytes) {
      return detail::to_u32(detail::utf8::count_chars(std::string_view(text).substr(0, bytes)));
    };
    for (Offset& offset : expected) offset = {count(offset.begin), count(offset.end)};
    options.offset_unit = OffsetUnit::CodePoints;
    REQUIRE(tokenizer.encode_full(text, options).value().offsets == expected);
  }
}

}  // namespace input_tokens_test
