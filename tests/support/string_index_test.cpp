#include "tokload/detail/support/string_index.hpp"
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

}  // namespace string_index_test
