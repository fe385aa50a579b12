#include "tokload/detail/support/string_index.hpp"

#include <random>

#include "testing.hpp"

namespace string_index_test {

using namespace tokload::detail;

TEST_CASE("the index finds strings that were made to share one hash") {
  // `mix` is linear, so steps in its two halves can cancel.
  const auto colliding = [](std::uint64_t number) {
    const Bytes16 bytes{number * mix({0, 1}), (0 - number) * mix({1, 0})};
    return std::string(reinterpret_cast<const char*>(&bytes), sizeof bytes);
  };
  constexpr std::int32_t kCount = 3000;
  StringsBuilder builder;
  for (std::uint64_t at = 0; at < 2 * kCount; ++at) builder.push_back(colliding(at % kCount));
  const StringIndex made(std::move(builder).finish());
  REQUIRE(hash_padded(made.strings()[1]) == hash_padded(made.strings()[kCount - 1]));
  REQUIRE(StringIndex::valid(made.slots(), 2 * kCount));
  const StringIndex stored(made.strings(), made.slots());
  for (std::int32_t at = 0; at < kCount + 10; ++at) {
    REQUIRE(stored.find(colliding(to_u32(at))) == (at < kCount ? kCount + at : -1));
  }
}

TEST_CASE("many look-ups give what single ones do, and forged buckets give no wrong string") {
  StringsBuilder builder;
  for (int number = 0; number < 4000; ++number)
    builder.push_back(std::string(to_u32(number % 23), 'x') + std::to_string(number));
  const Strings strings = std::move(builder).finish();
  std::vector<std::string_view> texts;
  for (std::size_t at = 0; at < strings.size(); ++at) texts.push_back(strings[at]);
  std::vector<std::int32_t> found(texts.size());

  const StringIndex index(strings, [](std::size_t at) { return at % 3 != 0; });
  index.find_many(texts, found.data());
  for (std::int32_t at = 0; at < 4000; ++at) REQUIRE(found[to_u32(at)] == (at % 3 != 0 ? at : -1));

  std::mt19937 random(3);
  Buffer<std::uint32_t> slots = index.slots().copy();
  for (std::uint32_t& word : slots) word = random() % 2 == 0 ? word : to_u32(random());
  const StringIndex forged(strings, Table<std::uint32_t>(std::move(slots)));
  REQUIRE(StringIndex::valid(forged.slots(), strings.size()));
  forged.find_many(texts, found.data());
  for (std::int32_t at = 0; at < 4000; ++at) {
    for (const std::int32_t position : {found[to_u32(at)], forged.find(texts[to_u32(at)])})
      REQUIRE((position == at || position == -1));
  }
}

}  // namespace string_index_test
