#include "tokload/detail/encode/encode_ids.hpp"
#include "subjects.hpp"

namespace encode_ids_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("buffers, counts and limits give the start of the same ids") {
  testing::RandomText random(34);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    const std::string text = random.prose(random.below(2) == 0 ? 100 : 20000, added);
    const Ids all = tokenizer.encode(text);
    const Ids start(all.begin(),
                    all.begin() + static_cast<std::ptrdiff_t>(random.below(all.size() + 1)));
    Ids buffer(start.size());
    REQUIRE(tokenizer.count(text).value() == all.size());
    REQUIRE(tokenizer.encode_into(text, buffer).value() == all.size());
    REQUIRE(buffer == start);
    FullOptions limited;
    limited.max_tokens = start.size();
    REQUIRE(tokenizer.encode(text, limited) == start);
    REQUIRE(tokenizer.encode_full(text, limited).value().ids == start);
  }
}

TEST_CASE("any number of threads gives the same ids", "[threads]") {
  testing::RandomText random(35);
  const Executor backwards = [](std::size_t count, const std::function<void(std::size_t)>& task) {
    while (count > 0) task(--count);
  };
  const ThreadPool pool(3);
  const Executor* const executors[] = {nullptr, &backwards, &backwards, &pool, &pool, &pool};
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    EncodeOptions options;
    options.threads = 2 + random.below(7);
    options.executor = executors[random.below(6)];
    // Some tasks find no place to cut.
    std::string text = random.prose(5000, added) + std::string(random.below(3) * 5000, 'a');
    while (detail::threads_for(text.size(), options).is_serial()) text += text.substr(0, 4001);
    const Ids expected = tokenizer.encode(text);
    REQUIRE(tokenizer.encode(text, options) == expected);
    Ids start(random.below(expected.size()));
    REQUIRE(tokenizer.encode_into(text, start, options).value() == expected.size());
    REQUIRE(std::equal(start.begin(), start.end(), expected.begin()));
  }
}

}  // namespace encode_ids_test
