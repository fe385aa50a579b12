#include "tokload/detail/decode/space_tidier.hpp"

#include "random_text.hpp"
#include "testing.hpp"

namespace space_tidier_test {

using namespace tokload::detail;

TEST_CASE("spaces are tidied the same however the text is split") {
  static constexpr std::string_view kBits[] = {" ", " ",  " ",  " ",   "'",       "'",
                                               "n", "t",  "s",  "m",   ".",       ",",
                                               "?", "ve", "re", "n't", " do not", "x"};
  testing::RandomText random(1);
  SpaceTidier tidier;
  for (int round = 0; round < 5000; ++round) {
    std::string text, joined;
    for (std::size_t count = random.below(14); count != 0; --count) text += random.one_of(kBits);
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = random.below(5);
      joined += tidier.feed(std::string_view(text).substr(at, size), false);
    }
    joined += tidier.feed("", true);
    Buffer<char> whole;
    append(whole, text);
    tidy_spaces(Tidying::Transformers, 0, whole);
    CAPTURE(text);
    REQUIRE(joined == view(whole));
  }
}

TEST_CASE("only what may be tidied is held back") {
  SpaceTidier tidier;
  CHECK(tidier.feed(" never seems", false) == " never seems");
  CHECK(tidier.feed(" do n", false) == " do");
  CHECK(tidier.feed("'t ", false) == "n't");
  CHECK(tidier.feed("", true) == " ");
}

}  // namespace space_tidier_test
