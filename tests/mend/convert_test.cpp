#include "mend/mending.hpp"
#include "tokload/detail/write/json.hpp"

namespace convert_test {

using namespace tokload;
using namespace testing;

ConvertOptions forced() {
  ConvertOptions options;
  options.force = true;
  return options;
}

TEST_CASE("a converted case gives the reference's ids, or is refused with the reason") {
  const Format target = GENERATE(Format::TokenizerJson, Format::Gguf);
  std::size_t converted = 0;
  for (const fs::path& source : list_folder(fixture("cases"))) {
    const auto about = read_json(source / "case.json");
    if (about["error"] || about["options"] || about["encode"].size() == 0) continue;
    const TemporaryFolder folder;
    const auto written =
        convert(source / about["load"].string(), target, folder.path() / "tokenizer.json");
    if (!written) {
      check_error(written, "cannot express");
      CHECK(fs::is_empty(folder.path()));
      continue;
    }
    ++converted;
    check_ids(Tokenizer::try_load(folder.path()), source.filename().string());
  }
  CHECK(converted >= (target == Format::Gguf ? 15U : 35U));
}

TEST_CASE("JSON is written back with the stages that `tokenizers` wrote") {
  for (const fs::path& source : list_folder(fixture("pipelines"))) {
    CAPTURE(source);
    const TemporaryFolder folder;
    REQUIRE(convert(source, Format::TokenizerJson, folder.path()));
    const auto before = read_json(source / "tokenizer.json"),
               after = read_json(folder.path() / "tokenizer.json");
    const auto text = [](const detail::Json& json) {
      return detail::JsonText::copy_of(json).text();
    };
    for (const char* key : {"added_tokens", "pre_tokenizer", "truncation", "padding"})
      CHECK(text(after[key]) == text(before[key]));
    // Equal compiled files mean equal Specs, down to the last bit of each score.
    REQUIRE(convert(source / "tokenizer.json", Format::Compiled, folder.path() / "before"));
    fs::remove(folder.path() / "tokenizer_config.json");
    REQUIRE(convert(folder.path() / "tokenizer.json", Format::Compiled, folder.path() / "after"));
    if (!fs::exists(source / "tokenizer_config.json"))
      CHECK((read_file(folder.path() / "before") == read_file(folder.path() / "after")));
  }
}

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

TEST_CASE("tiktoken's patterns are respelled for Oniguruma") {
  CHECK(detail::respell_for_oniguruma(R"(\p{N}{1,3}+|\s++$|^a)") == R"((?>\p{N}{1,3})|\s++\z|\Aa)");
  CHECK(detail::respell_for_oniguruma(R"(x(a|[)$]){2}+[^\]{]{1,2}+\$)") ==
        R"(x(?>(a|[)$]){2})(?>[^\]{]{1,2})\$)");
}

TEST_CASE("merges are strings unless they cannot be, or pairs are asked for") {
  const TemporaryFolder folder;
  ConvertOptions options = forced();
  const auto lists_pairs = [&](const char* name) {
    REQUIRE(convert(fixture("cases") / name, Format::TokenizerJson, folder.path(), options));
    return read_json(folder.path() / "tokenizer.json")["model"]["merges"].at(0).is_array();
  };
  CHECK_FALSE(lists_pairs("seed-merges-pair-arrays"));
  CHECK(lists_pairs("seed-merges-pair-arrays-with-space"));
  options.merges = ConvertOptions::Merges::Pairs;
  CHECK(lists_pairs("seed-merges-strings"));
  options.merges = ConvertOptions::Merges::Strings;
  check_error(convert(fixture("cases/seed-merges-pair-arrays-with-space"), Format::TokenizerJson,
                      folder.path(), options),
              "--merges pairs");
}

TEST_CASE("the config keeps what tokload does not know, and the stop ids go beside it") {
  const TemporaryFolder folder;
  folder.write("in/tokenizer.json", read_file(fixture("pipelines/gpt2/tokenizer.json")));
  folder.write(
      "in/tokenizer_config.json",
      R"({"model_max_length": 1e30, "tokenizer_class": "LlamaTokenizer", "legacy": true, "chat_template": "x"})");
  folder.write("in/generation_config.json", R"({"eos_token_id": [7, 5], "top_k": 20})");
  const Written written =
      convert(folder.path() / "in", Format::TokenizerJson, folder.path() / "new/").value();
  CHECK(written.files.size() == 3);
  const auto config = read_json(folder.path() / "new/tokenizer_config.json");
  CHECK(config["model_max_length"].text() == "1e30");
  CHECK(config["tokenizer_class"].string() == "PreTrainedTokenizerFast");
  CHECK(config["chat_template"].string() == "x");
  CHECK_FALSE(config["legacy"]);
  CHECK(read_json(folder.path() / "new/generation_config.json")["top_k"].integer() == 20);
  CHECK(Tokenizer::load(folder.path() / "new").info().stop_ids == Ids{5, 7});
}

TEST_CASE("a loss is an error that names it, unless it is allowed") {
  const TemporaryFolder folder;
  const fs::path output = folder.path() / "out";
  check_error(convert(fixture("cases/spm-unigram-own-normalizer"), Format::TokenizerJson, output),
              "single precision");
  check_error(convert(fixture("cases/added-lstrip-rstrip"), Format::Gguf, output),
              "absorb the spaces");
  check_error(convert(fixture("cases/split-literal-and-no-regex"), Format::Gguf, output),
              "no name for");
  ConvertOptions options;
  options.allow_lossy = true;
  check_error(convert(fixture("pipelines/word-level"), Format::Gguf, output, options),
              "a model of whole words");
  CHECK(fs::is_empty(folder.path()));
  CHECK_FALSE(
      convert(fixture("cases/spm-unigram-own-normalizer"), Format::TokenizerJson, output, options)
          .value()
          .losses.empty());
  CHECK(Tokenizer::load(output).encode("the first train") ==
        Tokenizer::load(fixture("cases/spm-unigram-own-normalizer")).encode("the first train"));
}

TEST_CASE("an output replaces a file only by force, and never an input") {
  const TemporaryFolder folder;
  const std::string json = read_file(fixture("pipelines/gpt2/tokenizer.json"));
  const fs::path source = folder.write("tokenizer.json", json), output = folder.write("out", "old");
  const fs::path config = folder.write("tokenizer_config.json", "{}");
  check_error(convert(source, Format::Compiled, output), "--force");
  CHECK(read_file(output) == "old");
  fs::create_hard_link(source, folder.path() / "link");
  for (const fs::path& input :
       {source, config, folder.path() / "link", folder.path() / "." / "tokenizer.json"}) {
    check_error(convert(folder.path(), Format::Compiled, input, forced()), "is an input");
  }
  check_error(convert(source, Format::Compiled, folder.path(), forced()), "not a regular file");
  check_error(convert(source, Format::Compiled, output / "below"), "cannot be written");
  check_error(convert(source, Format::Tekken, output, forced()), "does not write");
  CHECK(read_file(source) == json);
  CHECK(list_folder(folder.path()).size() == 4);

  REQUIRE(convert(source, Format::Compiled, output, forced()));
  const Tokenizer mapped = Tokenizer::load(output);
  REQUIRE(convert(fixture("pipelines/bert"), Format::Compiled, output, forced()));
  CHECK(mapped.encode("still the old file") ==
        Tokenizer::load(source).encode("still the old file"));
  CHECK(Tokenizer::load(output).info().model == ModelKind::WordPiece);
}

}  // namespace convert_test
