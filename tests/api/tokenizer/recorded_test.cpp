// Whole pipelines against what tools/record/pipelines.py recorded from `tokenizers`.
#include "testing.hpp"
#include "tokload/tokload.hpp"

namespace recorded_test {

using namespace tokload;
using detail::Json;
namespace fs = std::filesystem;

/// Calls `check(tokenizer, row)` for each row of each pipeline's file of this name.
template <class Check>
void for_each_row(const char* name, const Check& check) {
  std::size_t rows = 0;
  for (const fs::path& folder : testing::list_folder(testing::fixture("pipelines"))) {
    if (!fs::exists(folder / name)) continue;
    const Tokenizer tokenizer = Tokenizer::load(folder);
    const detail::JsonDocument recorded = testing::read_json(folder / name);
    for (std::size_t at = 0; at < recorded.root().size(); ++at, ++rows) {
      INFO((folder.filename() / name).string() << ", line " << at + 2);
      check(tokenizer, recorded.root().at(at));
    }
  }
  CHECK(rows > 0);
}

/// As `describe` in the recording script.
std::string describe_window(const Encoding& encoding) {
  std::ostringstream text;
  for (std::size_t at = 0; at < encoding.ids.size(); ++at) {
    const Offset offset = encoding.offsets.at(at);
    text << (at == 0 ? "" : " ") << encoding.ids[at] << ':' << offset.begin << '-' << offset.end
         << ':' << encoding.word_ids.at(at);
    if (encoding.type_ids.at(at) != 0) text << 't' << encoding.type_ids[at];
    if (encoding.special_tokens_mask.at(at) == 1) text << 's';
    if (encoding.attention_mask.at(at) == 0) text << 'p';
  }
  return text.str();
}

std::string describe(const Encoding& encoding) {
  std::string text = describe_window(encoding);
  for (const Encoding& window : encoding.overflowing) text += " | " + describe_window(window);
  return text;
}

std::string text_in(const Json& value) { return std::string(value.string()); }

std::uint32_t number_in(const Json& value) {
  return static_cast<std::uint32_t>(value.integer().value_or(0));
}

FullOptions options_in(const Json& row) {
  using Strategy = Truncation::Strategy;
  const auto side = [](const Json& shape) {
    return shape["direction"].string() == "left" ? Side::Left : Side::Right;
  };
  FullOptions options;
  options.add_special = row["add_special"].bool_or(true);
  options.keep_overflow = true;
  if (const Json& cut = row["truncation"]; cut.size() > 0) {
    const std::string_view name = cut["strategy"].string();
    const Strategy strategy = name == "only_first"    ? Strategy::OnlyFirst
                              : name == "only_second" ? Strategy::OnlySecond
                                                      : Strategy::LongestFirst;
    options.truncation = {number_in(cut["max_length"]), number_in(cut["stride"]), strategy,
                          side(cut)};
  }
  if (const Json& pad = row["padding"]; pad.size() > 0) {
    options.padding = {number_in(pad["length"]), number_in(pad["pad_to_multiple_of"]), side(pad),
                       static_cast<TokenId>(number_in(pad["pad_id"])),
                       number_in(pad["pad_type_id"])};
  }
  return options;
}

TEST_CASE("ids equal the reference's") {
  for_each_row("texts.json", [](const Tokenizer& tokenizer, const Json& row) {
    const std::string_view text = row["text"].string();
    const std::vector<TokenId> ids = testing::ids_in(row["ids"]);
    CHECK(tokenizer.encode(text) == ids);
    CHECK(tokenizer.count(text).value() == ids.size());

    std::vector<TokenId> half(ids.size() / 2);
    CHECK(tokenizer.encode_into(text, half).value() == ids.size());
    CHECK(std::equal(half.begin(), half.end(), ids.begin()));
    FullOptions limited;
    limited.max_tokens = half.size();
    CHECK(tokenizer.encode(text, limited) == half);
    CHECK(tokenizer.encode_full(text, limited).value().truncated == !ids.empty());
    limited.max_tokens = ids.size();
    CHECK_FALSE(tokenizer.encode_full(text, limited).value().truncated);

    EncodeOptions plain;
    plain.add_special = plain.parse_special = false;
    CHECK(tokenizer.encode(text, plain) == testing::ids_in(row["plain_ids"]));
  });
}

TEST_CASE("offsets, word ids, type ids and masks equal the reference's") {
  for_each_row("texts.json", [](const Tokenizer& tokenizer, const Json& row) {
    CHECK(describe(tokenizer.encode_full(row["text"].string()).value()) == text_in(row["tokens"]));
  });
}

TEST_CASE("decoded text equals the reference's") {
  for_each_row("texts.json", [](const Tokenizer& tokenizer, const Json& row) {
    const std::vector<TokenId> ids = testing::ids_in(row["ids"]);
    CHECK(tokenizer.decode(ids) == text_in(row["decoded"]));
    DecodeOptions skipping;
    skipping.skip_special = true;
    CHECK(tokenizer.decode(ids, skipping) == text_in(row["decoded_skipping"]));
  });
}

TEST_CASE("pairs, truncation and padding equal the reference's") {
  for_each_row("shapes.json", [](const Tokenizer& tokenizer, const Json& row) {
    std::vector<TextPair> batch;
    for (const Json& texts : row["batch"]) {
      batch.emplace_back(texts.at(0).string());
      if (texts.size() == 2) batch.back().second = texts.at(1).string();
    }
    FullOptions options = options_in(row);
    const auto encodings = tokenizer.encode_full_batch(batch, options).value();
    options.keep_overflow = false;
    const auto without_windows = tokenizer.encode_full_batch(batch, options).value();
    REQUIRE(encodings.size() == batch.size());
    for (std::size_t at = 0; at < batch.size(); ++at) {
      CHECK(describe(encodings[at]) == text_in(row["tokens"].at(at)));
      const bool overflows = !encodings[at].overflowing.empty();
      CHECK(encodings[at].truncated == overflows);
      CHECK(without_windows[at].truncated == overflows);
    }
  });
}

}  // namespace recorded_test
