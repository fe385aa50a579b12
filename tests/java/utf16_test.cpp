// The Java binding's conversion, on each kind of CPU. Its other tests are in bindings/java.
#include "../../bindings/java/jni/utf16.hpp"

#include <random>

#include "random_text.hpp"
#include "testing.hpp"

namespace java_utf16_test {

namespace utf16 = tokload::jni::utf16;

/// A text in both forms. A surrogate stands for half of a pair.
struct Text {
  void add(char32_t code) {
    const bool is_half = code >= 0xD800 && code < 0xE000;
    tokload::detail::utf8::append(bytes, is_half ? 0xFFFD : code);
    if (code >= 0x10000) units.push_back(static_cast<utf16::Unit>(0xD7C0 + (code >> 10)));
    units.push_back(static_cast<utf16::Unit>(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code));
    if (is_half && code < 0xDC00) add(U'.');  // So that no second half follows.
  }

  [[nodiscard]] std::string converted() const {
    std::vector<utf16::Unit> padded = units;
    padded.resize(units.size() + utf16::kBlock, 0xDC00);
    std::vector<char> room(utf16::room_for(units.size()));
    return {room.data(), utf16::to_utf8(padded.data(), units.size(), room.data())};
  }

  std::vector<utf16::Unit> units;
  std::string bytes;
};

TEST_CASE("Every UTF-16 unit becomes its UTF-8") {
  Text text;
  for (char32_t code = 0; code < 0x10800; ++code) text.add(code);
  testing::with_each_simd_path([&] { CHECK((text.converted() == text.bytes)); });
}

TEST_CASE("Characters of any sizes become UTF-8 at any place in a block") {
  const char32_t codes[] = {0,      'a',    0x7F,     0x80,    0x7FF,  0x800,
                            0xD7FF, 0xFFFF, 0x10FFFF, 0x1F30A, 0xD83C, 0xDF0A};
  std::mt19937 random(1);
  for (std::size_t round = 0; round < 1200; ++round) {
    Text text;
    const std::size_t kinds = 1 + round % std::size(codes);
    for (std::size_t left = round / std::size(codes); left > 0; --left)
      text.add(codes[random() % kinds]);
    testing::with_each_simd_path([&] { REQUIRE(text.converted() == text.bytes); });
  }
}

}  // namespace java_utf16_test
