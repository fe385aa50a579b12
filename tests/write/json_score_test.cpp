// Scores as JSON text.
#include "tokload/detail/write/json_score.hpp"
#include "testing.hpp"

namespace json_score_test {

namespace detail = tokload::detail;

TEST_CASE("a score is written so that `tokenizers` reads the same one") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 5000; ++round) {
    detail::JsonNumber number;
    number.significand = random() >> random() % 64;
    number.exponent =
        static_cast<std::int64_t>(round % 10 == 0 ? random() % 500 : 230 + random() % 20) - 250;
    number.negative = true;
    const double score = detail::score_as_tokenizers_reads(number);
    const std::string text = detail::json_score(score).text();
    if (detail::score_as_tokenizers_reads(detail::JsonNumber::parse(text).value()) != score)
      FAIL(number.significand << "e" << number.exponent << ": " << text);
  }
  CHECK(detail::json_score(-12.5).text() == "-12.5");
  CHECK(detail::json_score(-1000).text() == "-1000.0");
}

}  // namespace json_score_test
