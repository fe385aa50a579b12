#include "tokload/detail/encode/chunking/boundaries.hpp"

#include "random_text.hpp"
#include "testing.hpp"

namespace boundaries_test {

using namespace tokload::detail;

/// `marked` has a bar at the place in question.
void check_each(Boundary kind, std::initializer_list<std::string_view> texts) {
  for (const std::string_view marked : texts) {
    const std::size_t bar = marked.find('|');
    const std::string text = std::string(marked).erase(bar, 1);
    CAPTURE(marked);
    CHECK(Boundaries(text).at(bar) == kind);
  }
}

TEST_CASE("each place in a text has its kind of boundary") {
  check_each(Boundary::Paragraph,
             {"a\n\n|b", "a\r\n\r\n|b", "a\n \t\n|  b", "a\r\r|b", "a\f|b", "a\u2029|b"});
  check_each(Boundary::SentenceAndLine, {"Go.\n|b", "Go. \r\n|b", "\u6E2F\u3002\n|\u6E2F"});
  check_each(Boundary::Sentence,
             {"It is. |So", "Why?  |so", "\"Go.\" |So", "In 1990. |So", "It can't. |So",
              "\u6E2F\u3002|\u6E2F", "\u6E2F\uFF01\u300D|\u6E2F", "\u0928\u0964 |\u0928"});
  check_each(Boundary::Line, {"a\n|b", "a\r\n|b", "a,\n|  b"});
  check_each(Boundary::Word, {"a |b", "Dr. |Who", "e.g. |this", "J. |Smith", "a\n2. |Stir",
                              "Go.\n  |b", "\u6E2F\uFF0C|\u6E2F", "\u6E2F\u3000|\u6E2F"});
  check_each(Boundary::Unspaced, {"\u6E2F|\u53E3", "\u0E01|\u0E02"});
  check_each(Boundary::Grapheme, {"a|b", "3.|14", "a| b", "a\n|\nb", "a\u00A0|b", "\u6E2F|\u3002",
                                  "\u3002|\u300D", "\xFF|\x80", "\xC3\xA9|\x80"});
  check_each(Boundary::Character, {"e|\u0301", "a\r|\nb", "\U0001F469\u200D|\U0001F52C",
                                   "\U0001F1E8|\U0001F1ED", "\u0E01|\u0E34"});
  check_each(Boundary::None, {"\xC3|\xA9", "\xF0\x9F\x98|\x80", "\xE4|\xB8 "});
}

TEST_CASE("searches pass over no boundary") {
  testing::RandomText random(1);
  const std::vector<std::string> extra{". ",   "? ",   ".\" ",   "\n\n",    "\r",      "\f",
                                       "\xFF", "\x80", "\u2028", "\u3002)", "\u0964 ", ".\u2003"};
  testing::with_each_simd_path([&] {
    for (int round = 0; round < 400; ++round) {
      const std::string text = random.awkward(200, extra);
      const Boundaries boundaries(text);
      const auto kind = static_cast<Boundary>(1 + random.below(to_u32(Boundary::Paragraph)));
      std::vector<std::size_t> wanted, forward, backward;
      for (std::size_t at = 1; at <= text.size(); ++at) {
        if (boundaries.at(at) >= kind) wanted.push_back(at);
      }
      for (std::size_t at = 0; (at = boundaries.first(kind, at, text.size())) != 0;)
        forward.push_back(at);
      for (std::size_t at = text.size(); (at = boundaries.last(kind, 0, at)) != 0; --at)
        backward.push_back(at);
      std::reverse(backward.begin(), backward.end());
      CAPTURE(text, kind);
      REQUIRE(forward == wanted);
      REQUIRE(backward == wanted);
    }
  });
}

}  // namespace boundaries_test
