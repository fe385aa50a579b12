#include "subjects.hpp"

namespace incremental_encoder_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("any sequence of edits gives the ids of the last text") {
  testing::RandomText random(32);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    IncrementalEncoder encoder(tokenizer);
    std::vector<std::pair<std::string, bool>> parts;
    for (int edit = 0; edit < 14; ++edit) {
      if (const std::size_t kind = random.below(6); kind < 3 || parts.empty()) {
        parts.emplace_back(random.prose(random.below(2500), added), random.below(2) == 0);
      } else if (auto& part = parts[random.below(parts.size())]; kind == 3) {
        part.second = !part.second;
      } else {
        part.first.resize(random.below(part.first.size() + 1));  // Perhaps inside a character.
      }
      std::vector<Segment> segments;
      std::string joined;
      for (const auto& [text, trusted] : parts) {
        segments.push_back({text, trusted});
        joined += text;
      }
      const Input input = edit % 5 == 4 ? Input(joined) : Input(segments);
      const Ids before = encoder.ids(), expected = tokenizer.encode(input);
      const auto same =
          std::mismatch(before.begin(), before.end(), expected.begin(), expected.end()).first -
          before.begin();
      REQUIRE(encoder.update(input).value() == static_cast<std::size_t>(same));
      REQUIRE(encoder.ids() == expected);
    }
  }
}

TEST_CASE("it keeps the language that it was given") {
  const Tokenizer tokenizer = load("cases/family-mbart-50");
  std::string language = "de_DE";
  EncodeOptions options;
  options.language = language;
  IncrementalEncoder encoder(tokenizer, options);
  language = "fr_XX";
  REQUIRE(encoder.update("the train"));
  CHECK(encoder.ids()[0] == tokenizer.find("de_DE"));
}

TEST_CASE("with split_special_tokens, a text may follow the same bytes in a trusted segment") {
  const Tokenizer tokenizer = load("cases/config-split-special");
  std::string text;
  while (text.size() < 6000) text += "the train <|end|> ";
  IncrementalEncoder encoder(tokenizer);
  REQUIRE(encoder.update({{text, true}}));
  REQUIRE(encoder.update(text));
  CHECK(encoder.ids() == tokenizer.encode(text));
}

}  // namespace incremental_encoder_test
