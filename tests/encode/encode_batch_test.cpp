#include "subjects.hpp"

namespace encode_batch_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("a batch gives each text's own ids", "[threads]") {
  const Executor backwards = [](std::size_t count, const std::function<void(std::size_t)>& task) {
    while (count > 0) task(--count);
  };
  const ThreadPool pool(3);
  const Executor* const executors[] = {nullptr, &backwards, &pool};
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
    for (int count = 0; count < 250; ++count)
      texts.push_back(
          random.prose(count == 70 ? 24000 : random.below(4) * random.below(120), added));
    for (const std::string& text : texts) {
      for (const TokenId id : expected.emplace_back(tokenizer.encode(text, options)))
        joined.push_back(id);
      expected_ends.push_back(joined.size());
    }
    options.executor = executors[random.below(3)];
    REQUIRE(tokenizer.encode_batch(texts, options).value() == expected);

    const FlatBatch flat = tokenizer.encode_batch_flat(texts, options).value();
    REQUIRE(flat.ids == joined);
    REQUIRE(flat.ends == expected_ends);
    REQUIRE(Ids(flat[70].begin(), flat[70].end()) == expected[70]);

    Ids buffer(joined.size() - random.below(3));
    std::vector<std::size_t> ends(texts.size());
    REQUIRE(tokenizer.encode_batch_into(texts, buffer, ends, options).value() == joined.size());
    REQUIRE(std::equal(buffer.begin(), buffer.end(), joined.begin()));
    REQUIRE(ends == expected_ends);
  }
}

TEST_CASE("a failure names its input, and leaves the next call whole", "[threads]") {
  const Tokenizer tokenizer =
      Tokenizer::try_load_memory(
          json_with(R"({"type": "Unigram", "vocab": [["a", -1], ["b", -1]]})", ""))
          .value();
  const auto batch = tokenizer.encode_batch({"ab", "a", "abc", "b"});
  REQUIRE_FALSE(batch);
  CHECK(testing::contains(batch.error().what(), "input 2: cannot encode \"abc\""));
  CHECK_FALSE(tokenizer.try_encode("abc"));
  CHECK(tokenizer.encode_batch({"ab", "b"}).value() == std::vector<Ids>{{0, 1}, {1}});

  std::vector<std::string> texts(3000, "abab");
  texts[1500] = texts[2900] = "c";
  const ThreadPool pool(3);
  EncodeOptions options;
  options.executor = &pool;
  const auto flat = tokenizer.encode_batch_flat(texts, options);
  REQUIRE_FALSE(flat);
  CHECK(testing::contains(flat.error().what(), "input 1500: "));
  CHECK(tokenizer.encode_batch_flat({}, options).value().size() == 0);
}

}  // namespace encode_batch_test
