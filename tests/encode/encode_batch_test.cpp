#include "subjects.hpp"

namespace encode_batch_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("a batch gives each text's own ids") {
  testing::RandomText random(37);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    EncodeOptions options;
    options.add_special = random.below(2) == 0;
    options.max_tokens = random.below(2) == 0 ? kNoLimit : 5;
    std::vector<std::string> texts;
    std::vector<Ids> expected;
    Ids joined;
    std::vector<std::size_t> expected_ends;
    for (int count = 0; count < 150; ++count)
      texts.push_back(
          random.prose(count == 70 ? 9000 : random.below(4) * random.below(120), added));
    const std::vector<Ids> batch = tokenizer.encode_batch(texts, options).value();
    for (const std::string& text : texts) {
      for (const TokenId id : expected.emplace_back(tokenizer.encode(text, options)))
        joined.push_back(id);
      expected_ends.push_back(joined.size());
    }
    REQUIRE(batch == expected);

    Ids buffer(joined.size() - random.below(3));
    std::vector<std::size_t> ends(texts.size());
    REQUIRE(tokenizer.encode_batch_into(texts, buffer, ends, options).value() == joined.size());
    REQUIRE(std::equal(buffer.begin(), buffer.end(), joined.begin()));
    REQUIRE(ends == expected_ends);
  }
}

TEST_CASE("a failure names its input, and leaves the next call whole") {
  const Tokenizer tokenizer =
      Tokenizer::try_load_memory(
          json_with(R"({"type": "Unigram", "vocab": [["a", -1], ["b", -1]]})", ""))
          .value();
  const auto batch = tokenizer.encode_batch({"ab", "a", "abc", "b"});
  REQUIRE_FALSE(batch);
  CHECK(testing::contains(batch.error().what(), "input 2: cannot encode \"abc\""));
  CHECK_FALSE(tokenizer.try_encode("abc"));
  CHECK(tokenizer.encode_batch({"ab", "b"}).value() == std::vector<Ids>{{0, 1}, {1}});
}

}  // namespace encode_batch_test
