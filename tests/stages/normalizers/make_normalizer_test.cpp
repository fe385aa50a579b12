#include "tokload/detail/stages/normalizers/make_normalizer.hpp"

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/support/json_value.hpp"

namespace make_normalizer_test {
using namespace tokload;
using namespace tokload::detail;
using Steps = std::vector<std::unique_ptr<const Normalizer>>;

Table<char> table_of(std::string_view bytes) {
  Buffer<char> buffer;
  append(buffer, bytes);
  return buffer;
}

std::string stored_charsmap() {
  return testing::read_file(testing::fixture("normalizers/charsmap.bin"));
}

spec::Normalizer described(const Json& step) {
  const std::string_view type = step["type"].string();
  const auto flag = [&](std::string_view name) { return step[name].bool_or(false); };
  const auto text = [&](std::string_view name) { return std::string(step[name].string()); };
  if (type == "NFC") return spec::UnicodeForm::Nfc;
  if (type == "NFD") return spec::UnicodeForm::Nfd;
  if (type == "NFKC") return spec::UnicodeForm::Nfkc;
  if (type == "NFKD") return spec::UnicodeForm::Nfkd;
  if (type == "Lowercase") return spec::Lowercase{};
  if (type == "StripAccents") return spec::StripAccents{};
  if (type == "Nmt") return spec::Nmt{};
  if (type == "ByteLevel") return spec::ByteLevel{};
  if (type == "Strip") return spec::Strip{flag("left"), flag("right")};
  if (type == "Prepend") return spec::Prepend{text("prepend")};
  if (type == "Precompiled") return spec::Precompiled{table_of(stored_charsmap())};
  if (type == "Replace") {
    const spec::Pattern regex{text("regex"), spec::Pattern::Syntax::Oniguruma};
    return spec::Replace{step["regex"] ? regex : spec::Pattern{text("pattern")}, text("content")};
  }
  if (type == "BertNormalizer") {
    return spec::BertNormalizer{flag("clean_text"), flag("handle_chinese_chars"),
                                flag("strip_accents"), flag("lowercase")};
  }
  REQUIRE(type == "SentencePiece");
  spec::SentencePieceNormalizer options;
  if (flag("charsmap")) options.charsmap = table_of(stored_charsmap());
  options.add_dummy_prefix = flag("prefix");
  options.remove_extra_whitespaces = flag("squeeze");
  options.whitespace_as_suffix = flag("suffix");
  for (const Json& piece : step["verbatim"]) options.verbatim.emplace_back(piece.string());
  return options;
}

Steps steps_of(const spec::Normalizer& normalizer) {
  Steps steps;
  REQUIRE(make_normalizer(normalizer, steps));
  return steps;
}

Steps steps_in(const Json& row) {
  Steps steps;
  for (const Json& step : row["steps"]) REQUIRE(make_normalizer(described(step), steps));
  return steps;
}

struct Normalized {
  std::string text;
  std::vector<std::int32_t> origins;  ///< A begin and an end for each character.
};

Result<Normalized> normalize(const Steps& steps, std::string_view input, bool tracks = false,
                             bool continues = false, char padding = ' ') {
  const std::string padded = std::string(input) + std::string(kPadding, padding);
  Text text{{padded.data(), input.size()}};
  std::vector<TextBuffer> buffers(steps.size());
  for (std::size_t at = 0; at < steps.size() && !text.bytes.empty(); ++at) {
    Rewriter rewriter(text, buffers[at], tracks);
    TOKLOAD_TRY(steps[at]->apply(rewriter, continues));
    text = rewriter.finish();
  }
  Normalized result{std::string(text.bytes), {}};
  for (std::size_t at = 0; tracks && at < text.size(); at += utf8::char_size(text.bytes[at])) {
    result.origins.push_back(static_cast<std::int32_t>(text.origin(at).begin));
    result.origins.push_back(static_cast<std::int32_t>(text.origin(at).end));
  }
  return result;
}

std::string repeated(std::string_view unit, std::size_t count) {
  std::string text;
  while (count-- > 0) text += unit;
  return text;
}

TEST_CASE("Normalizers give the references' text and origins, whatever follows the text") {
  const JsonDocument rows = testing::read_json(testing::fixture("normalizers/texts.json"));
  for (const Json& row : rows.root()) {
    const Steps steps = steps_in(row);
    for (const Json& answer : row["answers"]) {
      const std::string_view input = answer.at(0).string();
      INFO(row["steps"].at(0)["type"].string() << " on " << quote(input));
      for (const char padding : {' ', '\n', '\xCC', '\xE4'}) {
        testing::with_each_simd_path([&] {
          const Normalized tracked = normalize(steps, input, true, false, padding).value();
          CHECK(tracked.text == answer.at(1).string());
          CHECK(tracked.origins == testing::ids_in(answer.at(2)));
          CHECK(normalize(steps, input, false, false, padding).value().text == tracked.text);
        });
      }
    }
  }
}

TEST_CASE("Normalizers treat every character as the reference does") {
  std::string text;
  for (char32_t code = 0; code < 0xE0200; ++code) {
    if (code == 0xD800) code = 0xE000;
    if (code == 0x30000) code = 0xE0000;
    text += 'a';
    utf8::append(text, code);
    utf8::append(text, 0x323);
  }
  const auto rows = testing::read_json(testing::fixture("normalizers/every_character.json"));
  for (const Json& row : rows.root()) {
    INFO(row["steps"].at(0)["type"].string());
    const Normalized normalized = normalize(steps_in(row), text).value();
    std::uint32_t checksum = 0;
    for (const char byte : normalized.text) checksum = checksum * 31 + byte_of(byte);
    CHECK(std::int64_t{checksum} == row["checksum"].integer().value());
  }
}

TEST_CASE("A text that continues another gets no prefix, and keeps its leading spaces") {
  const auto continued = [](const spec::Normalizer& normalizer) {
    return normalize(steps_of(normalizer), "  a  b ", false, true).value().text;
  };
  CHECK(continued(spec::Prepend{"_"}) == "  a  b ");
  CHECK(continued(spec::Strip{true, true}) == "  a  b");
  CHECK(continued(spec::SentencePieceNormalizer{}) == " a b");
  CHECK(continued(spec::Replace{{"^", spec::Pattern::Syntax::Oniguruma}, "_"}) == "  a  b ");
}

TEST_CASE("A text that is already normal is not copied") {
  const Table<char> input = table_of("caf\xC3\xA9 \xE4\xB8\xAD\xE3\x81\x8C");
  TextBuffer output;
  Rewriter rewriter(Text{{input.data(), input.size()}}, output, true);
  REQUIRE(steps_of(spec::UnicodeForm::Nfc)[0]->apply(rewriter, false));
  CHECK((rewriter.finish().bytes.data() == input.data()));
}

TEST_CASE("A long run of marks is sorted by class, with equals in their order") {
  constexpr std::size_t kCount = 30000;
  const std::string above = "\xCC\x81\xCC\x80", below = "\xCC\x96";
  const std::string sorted = "q" + repeated(below, kCount) + repeated(above, kCount);
  const std::string mixed = "q" + repeated(above + below, kCount);
  CHECK((normalize(steps_of(spec::UnicodeForm::Nfc), mixed).value().text == sorted));
}

TEST_CASE("Replace refuses to grow a text past the limit") {
  const Steps steps = steps_of(spec::Replace{{"a"}, std::string(1 << 16, 'b')});
  const auto result = normalize(steps, std::string(1 << 15, 'a'));
  REQUIRE(!result);
  CHECK(result.error().code() == ErrorCode::LimitExceeded);
}

TEST_CASE("A charsmap that is plainly damaged is refused") {
  const auto error_of = [](std::string_view stored) -> std::string {
    Steps steps;
    const Status status = make_normalizer(spec::Precompiled{table_of(stored)}, steps);
    return status ? "" : status.error().what();
  };
  const std::string whole = stored_charsmap();
  const std::size_t trie_end = 4 + load<std::uint32_t>(whole.data());
  CHECK(error_of("").empty());
  CHECK(error_of("ab") == "precompiled_charsmap: its trie does not fit in it");
  CHECK(testing::contains(error_of(whole.substr(0, trie_end - 1)), "does not fit"));
  CHECK(testing::contains(error_of(whole.substr(0, trie_end + 1)), "points past"));
  CHECK(testing::contains(error_of(whole + "\xFF"), "not UTF-8"));
  CHECK(testing::contains(error_of(whole + repeated("a", 3 * limits::kRuleBytes)), "longer than"));
}

TEST_CASE("A charsmap with a cycle fails rather than take quadratic time") {
  std::uint32_t words[1 + 256 + 1] = {4 * 256, 1 << 10};  // The root's children are at 1 ^ byte.
  words[1 + (1 ^ 'a')] = 'a' << 10 | 'a';                 // And so are this child's.
  spec::SentencePieceNormalizer options;
  options.charsmap = table_of({reinterpret_cast<const char*>(words), sizeof words});
  const auto result = normalize(steps_of(options), repeated("a", 1000));
  REQUIRE(!result);
  CHECK(result.error().code() == ErrorCode::LimitExceeded);
}

TEST_CASE("A charsmap with random damage is refused, or gives valid text and an origin for it") {
  const auto rows = testing::read_json(testing::fixture("normalizers/texts.json"));
  std::string text;
  for (const Json& row : rows.root()) {
    if (row["steps"].at(0)["type"].string() != "Precompiled") continue;
    for (const Json& answer : row["answers"]) text += answer.at(0).string();
  }
  const std::string whole = stored_charsmap();
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 400; ++round) {
    std::string damaged = whole;
    for (int flip = 0; flip < 12; ++flip) {
      char& byte = damaged[random() % damaged.size()];
      byte = static_cast<char>(byte ^ (1 << random() % 8));
    }
    spec::SentencePieceNormalizer options;
    options.charsmap = table_of(damaged);
    Steps steps;
    if (!make_normalizer(spec::Precompiled{options.charsmap}, steps)) continue;
    REQUIRE(make_normalizer(options, steps));
    if (round % 2 == 0) std::swap(steps[0], steps[1]);
    const Normalized result = normalize(steps, text, true).value();
    CHECK(simdjson::validate_utf8(result.text));
    CHECK(*std::max_element(result.origins.begin(), result.origins.end()) <=
          static_cast<std::int32_t>(text.size()));
    ++accepted;
  }
  CHECK(accepted > 50);
}

}  // namespace make_normalizer_test
