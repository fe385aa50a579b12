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
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    std::string text = random.prose(5000, added);
    while (text.size() <= detail::kTaskBytes + 1000) text += text.substr(0, 4001);
    EncodeOptions options;
    options.threads = random.below(9);
    options.executor = options.threads == 1 ? &backwards : nullptr;
    REQUIRE(tokenizer.encode(text, options) == tokenizer.encode(text));

    const std::string_view long_one = std::string_view(text).substr(0, detail::kTaskBytes / 4);
    const std::vector<Ids> batch =
        tokenizer.encode_batch({long_one, "", "the end"}, options).value();
    REQUIRE(batch == std::vector<Ids>{tokenizer.encode(long_one), tokenizer.encode(""),
                                      tokenizer.encode("the end")});
  }
}

}  // namespace encode_ids_test
