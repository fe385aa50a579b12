#include <map>

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/support/string_index.hpp"
#include "tokload/detail/support/trie.hpp"

namespace tables_test {

using namespace tokload::detail;

TEST_CASE("the trie and the index find what a map does") {
  testing::RandomText random(5);
  const auto draw = [&] {
    std::string text(1 + random.below(random.below(8) == 0 ? 40 : 4), '\0');
    for (char& byte : text) byte = static_cast<char>(random.below(random.below(4) == 0 ? 256 : 3));
    return text;
  };
  StringsBuilder builder;
  std::map<std::string, int> expected;
  for (int position = 0; position < 5000; ++position) {
    const std::string text = draw();
    builder.push_back(text);
    if (position % 7 != 0) expected[text] = position;
  }
  const Strings strings = std::move(builder).finish();
  const auto wanted = [](std::size_t position) { return position % 7 != 0; };
  const Trie trie(strings, wanted);
  const StringIndex index(strings, wanted);
  REQUIRE(Trie::valid(trie.nodes(), strings.size()));
  REQUIRE(StringIndex::valid(index.slots(), strings.size()));

  for (std::size_t round = 0; round < 10000; ++round) {
    std::string text = round < strings.size() ? std::string(strings[round]) : draw();
    const Trie::Match match = trie.longest(text);
    REQUIRE(index.find(text) == (expected.count(text) != 0 ? expected[text] : -1));
    while (!text.empty() && expected.count(text) == 0) text.pop_back();
    REQUIRE(match.size == text.size());
    REQUIRE(match.value == (text.empty() ? -1 : expected[text]));
  }
}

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

struct CheckPrimitives {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE std::array<std::uint64_t, 4> run(std::uint8_t* bytes,
                                                                const ByteSet& set,
                                                                const simd::AsciiTable& table,
                                                                const std::uint32_t* numbers) {
    Block block(bytes);
    const std::array<std::uint64_t, 4> results{block.template bit<2>(), block.equal(bytes[9]),
                                               block.in(set), Block::least(numbers)};
    block.translate(table);
    block.store(bytes);
    return results;
  }
};

TEST_CASE("SIMD primitives do what loops do") {
  testing::RandomText random(6);
  const auto draw = [&] { return static_cast<std::uint8_t>(random.below(256)); };
  testing::with_each_simd_path([&] {
    for (int round = 0; round < 200; ++round) {
      std::array<std::uint8_t, 128> values{};
      std::generate(values.begin(), values.end(), draw);
      ByteSet set;
      for (const std::uint8_t member : values) set.add(member);
      std::array<std::uint8_t, 64> bytes{}, translated{};
      std::array<std::uint32_t, 64> numbers{};
      std::generate(bytes.begin(), bytes.end(), draw);
      std::array<std::uint64_t, 4> expected{0, 0, 0, 0xFFFFFFFF};
      for (std::size_t at = 0; at < 64; ++at) {
        expected[0] |= std::uint64_t{(bytes[at] & 4) != 0} << at;
        expected[1] |= std::uint64_t{bytes[at] == bytes[9]} << at;
        expected[2] |= std::uint64_t{std::count(values.begin(), values.end(), bytes[at]) != 0}
                       << at;
        expected[3] =
            std::min<std::uint64_t>(expected[3], numbers[at] = to_u32(random.below(0xFFFFFFFF)));
        translated[at] = bytes[at] < 128 ? values[bytes[at]] : std::uint8_t{0};
      }
      REQUIRE(simd::run<CheckPrimitives>(bytes.data(), set, simd::AsciiTable(values.data()),
                                         numbers.data()) == expected);
      REQUIRE(bytes == translated);
    }
  });
}

}  // namespace tables_test
