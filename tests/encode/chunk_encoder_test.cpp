#include "subjects.hpp"

namespace chunk_encoder_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("a byte-level model keeps bytes that are not UTF-8, and others see U+FFFD") {
  const Tokenizer bytes = load("pipelines/gpt2"), chars = load("pipelines/llama2");
  testing::RandomText random(41);
  DecodeOptions raw;
  raw.raw_bytes = true;
  for (int round = 0; round < 300; ++round) {
    std::string text = random.awkward(12) + " ";
    for (int left = 3; left > 0; --left)
      text[random.below(text.size())] = static_cast<char>(0x80 + random.below(128));
    REQUIRE(bytes.decode(bytes.encode(text), raw) == text);
    REQUIRE(bytes.encode_full(text).value().offsets.back().end == text.size());
  }
  CHECK(chars.encode("a\xE2\x82 b\xFF") == chars.encode("a\uFFFD b\uFFFD"));
  CHECK(chars.encode_full("a\xE2\x82").value().offsets.back() == Offset{1, 3});
}

TEST_CASE("a text that continues another gets no prefix space") {
  const Tokenizer tokenizer = load("pipelines/llama2");
  CHECK(tokenizer.info().adds_prefix_space);
  CHECK_FALSE(load("pipelines/llama3").info().adds_prefix_space);
  EncodeOptions bare;
  bare.add_special = false;
  const Ids with_prefix = tokenizer.encode("the end", bare);
  bare.continues = true;
  CHECK(tokenizer.encode(" the end", bare) == with_prefix);
  CHECK(tokenizer.encode("the end", bare) != with_prefix);
}

}  // namespace chunk_encoder_test
