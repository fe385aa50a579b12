// The rows for GGUF's `pre` names, against what tools/record/pre_names.py recorded.
#include <set>
#include "load/loading.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/write/pre_name.hpp"

namespace pre_table_test {

using namespace testing;
using namespace tokload;

TEST_CASE("every pre name is listed once, and builds") {
  std::set<std::string_view> seen;
  const Gguf gguf = Gguf::of_case("gguf-unknown-pre-tokenizer");
  for (const detail::pre::Row& row : detail::pre::kRows) {
    for (const std::string_view name : row.names.list()) CHECK(seen.insert(name).second);
    CAPTURE(row.name());
    const Tokenizer tokenizer = gguf.load(with_pattern(std::string(row.name()))).value();
    if (row.has(detail::pre::kSpaceMarks | detail::pre::kPlainText | detail::pre::kEndSuffix))
      continue;
    const std::string text = "It's 1234567 \xE6\xB8\xAF  miles,\r\n  friend! ";
    DecodeOptions plain;
    plain.skip_special = true;
    CHECK(tokenizer.decode(tokenizer.encode(text), plain) == text);
  }
  for (const auto& known : detail::families::kKnown) CHECK(seen.count(known.family->pre) == 1);
  for (const auto& family : detail::families::kAll) {
    if (family.pre != nullptr) CHECK(seen.count(family.pre) == 1);
  }
}

/// The words that a row's stages make of `text`. Only those in `expected` keep their text.
std::vector<std::string> words_of(const detail::pre::Row& row, std::string_view text,
                                  const std::vector<std::string>& expected) {
  detail::VocabularyBuilder builder(0, 0);
  for (const std::string& word : std::set(expected.begin(), expected.end()))
    REQUIRE(builder.push_back(word));
  const auto unknown = static_cast<TokenId>(builder.size());
  REQUIRE(builder.push_back("(another word)"));

  detail::Spec spec = detail::pre::stages_of(row);
  spec.vocabulary = std::move(builder).finish().value();
  spec.model = detail::spec::WordLevel{detail::spec::WordLevel::Unit::Word, unknown};
  const Tokenizer tokenizer =
      detail::build_tokenizer(std::move(spec), detail::Keep::WholeSpec).value();
  std::vector<std::string> words;
  for (const TokenId id : tokenizer.encode(text)) words.emplace_back(tokenizer.token(id).spelling);
  return words;
}

TEST_CASE("each pre row cuts text as the reference does with the publisher's stages") {
  // No pattern but our own is at hand for these.
  std::set<std::string_view> accounted = {
      "flint",   "k2-horizon", "mmbert",      "nemotron-3.5-embed", "raon",  "sarvam-moe",
      "soprano", "spark2_5",   "tekken-num3", "ufakzeka",           "zonos3"};
  const auto recorded = read_json(fixture("pre_names.json"));
  const std::string_view text = recorded.root().at(0)["text"].string();
  for (const detail::Json& entry : recorded.root()) {
    if (!entry["name"]) continue;
    CAPTURE(entry["name"].string(), entry["source"].string());
    const detail::pre::Row* row = detail::pre::find(entry["name"].string());
    REQUIRE(row != nullptr);
    std::vector<std::string> expected;
    for (const detail::Json& word : entry["words"]) expected.emplace_back(word.string());
    CHECK(words_of(*row, text, expected) == expected);
    CHECK(accounted.insert(row->name()).second);
  }
  for (const detail::pre::Row& row : detail::pre::kRows) {
    CAPTURE(row.name());
    CHECK(accounted.count(row.name()) == 1);
  }
}

}  // namespace pre_table_test
