// tokenizer.json as `convert` writes it.
#include "mend/mending.hpp"
#include "tokload/detail/support/json_builder.hpp"

namespace write_json_test {

using namespace testing;
using namespace tokload;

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

TEST_CASE("merges are strings unless they cannot be, or pairs are asked for") {
  const TemporaryFolder folder;
  ConvertOptions options;
  options.force = true;
  const auto lists_pairs = [&](const char* name) {
    REQUIRE(convert(fixture("cases") / name, Format::TokenizerJson, folder.path(), options));
    return read_json(folder.path() / "tokenizer.json")["model"]["merges"].at(0).is_array();
  };
  CHECK_FALSE(lists_pairs("seed-merges-pair-arrays"));
  CHECK(lists_pairs("seed-merges-pair-arrays-with-space"));
  options.merges = ConvertOptions::Merges::Pairs;
  CHECK(lists_pairs("seed-merges-strings"));
  options.merges = ConvertOptions::Merges::Strings;
  check_remedy(convert(fixture("cases/seed-merges-pair-arrays-with-space"), Format::TokenizerJson,
                       folder.path(), options),
               Remedy::MergesAsPairs);
}

}  // namespace write_json_test
