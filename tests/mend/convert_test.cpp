#include "mend/mending.hpp"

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
  check_remedy(convert(source, Format::Compiled, output), Remedy::Force);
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
