#include "tokload/detail/support/simd.hpp"
#include "random_text.hpp"
#include "testing.hpp"

namespace simd_test {

using namespace tokload::detail;

struct CheckPrimitives {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE std::array<std::uint64_t, 4> run(std::uint8_t* bytes,
                                                                const ByteSet& set,
                                                                const simd::AsciiTable& table,
                                                                const std::uint32_t* numbers) {
    Block block(bytes);
    const std::array<std::uint64_t, 4> results{block.template bit<2>(), block.equal(bytes[9]),
                                               block.in(set), Block::least(numbers, 4)};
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
      REQUIRE(simd::run_widest<CheckPrimitives>(bytes.data(), set, simd::AsciiTable(values.data()),
                                                numbers.data()) == expected);
      REQUIRE(bytes == translated);
    }
  });
}

struct CheckLeadPrimitives {
  /// `bytes` holds three blocks.
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE simd::Planes run(const std::uint8_t* bytes,
                                                const simd::LeadTable& table) {
    Block block(bytes);
    block.translate(table);
    block.take_if_less(Block(bytes + 64), Block(bytes + 128), Block(bytes));
    return block.planes();
  }
};

TEST_CASE("SIMD primitives look up, choose and transpose as loops do") {
  testing::RandomText random(7);
  testing::with_each_simd_path([&] {
    for (int round = 0; round < 200; ++round) {
      std::array<std::uint8_t, 256> bytes{};
      for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.below(256));
      const std::uint8_t* const values = &bytes[192];
      simd::Planes expected{};
      for (std::size_t at = 0; at < 64; ++at) {
        const bool less =
            static_cast<std::int8_t>(bytes[64 + at]) < static_cast<std::int8_t>(bytes[128 + at]);
        const std::uint64_t byte = less ? bytes[at] : values[bytes[at] % 64];
        for (std::size_t bit = 0; bit < 8; ++bit) expected[bit] |= (byte >> bit & 1) << at;
      }
      REQUIRE(simd::run_widest<CheckLeadPrimitives>(bytes.data(), simd::LeadTable(values)) ==
              expected);
    }
  });
}

}  // namespace simd_test
