// Against what tools/record/version_2.py recorded from `tokenizers` 1.0.
#include "load/loading.hpp"
#include "tokload/mend.hpp"

namespace version_2_test {

using namespace testing;
using namespace tokload;
using detail::Json;

void check_answers(const Tokenizer& tokenizer, const Json& rows) {
  DecodeOptions skipping;
  skipping.skip_special = true;
  for (const Json& row : rows) {
    const std::string text(row["text"].string());
    CAPTURE(text);
    const Ids ids = ids_in(row["ids"]);
    CHECK(tokenizer.encode(text) == ids);
    CHECK(tokenizer.encode_full(text).value().ids == ids);
    if (!row["decoded"]) continue;
    CHECK(tokenizer.decode(ids) == std::string(row["decoded"].string()));
    CHECK(tokenizer.decode(ids, skipping) == std::string(row["decoded_skipping"].string()));
  }
}

TEST_CASE(
    "each part of version 2.0 gives the reference's answers, whatever the label, and compiled") {
  const auto recorded = read_json(fixture("version_2.json"));
  for (const Json& file : recorded["files"]) {
    const std::string members(file["members"].string());
    CAPTURE(members);
    const std::string_view model = recorded["models"][file["model"].string()].string();
    const std::string json =
        detail::concat({R"({"version": "2.0", )", members, R"(, "model": )", model, "}"});
    const TemporaryFolder folder;
    const fs::path source = folder.write("tokenizer.json", json), output = folder.path() / "out";
    check_answers(Tokenizer::load(source), file["texts"]);
    REQUIRE(convert(source, Format::Compiled, output));
    check_answers(Tokenizer::load(output), file["texts"]);

    if (!contains(model, "byte_level")) continue;  // Nothing else would show its version.
    const Tokenizer relabelled =
        load({{"tokenizer.json", replaced(json, R"("2.0")", R"("1.0")")}}).value();
    CHECK(has_note(relabelled, "not labelled as version 2.0"));
    check_answers(relabelled, file["texts"]);
  }
}

TEST_CASE("a file of version 1.0 that is labelled 2.0 keeps its ids") {
  for (const fs::path& folder : list_folder(fixture("pipelines"))) {
    CAPTURE(folder);
    const std::string json = replaced(read_file(folder / "tokenizer.json"), R"("1.0")", R"("2.0")");
    const Tokenizer tokenizer = load({{"tokenizer.json", json}}).value();
    const auto rows = read_json(folder / "texts.json");
    for (const Json& row : rows.root())
      CHECK(tokenizer.encode(row["text"].string()) == ids_in(row["ids"]));
  }
}

TEST_CASE("version 2.0 keeps its safe cuts, and converts to version 1.0") {
  for (const char* name : {"json-2-byte-level", "json-2-metaspace"}) {
    const fs::path source = fixture("cases") / name / "tokenizer.json";
    CHECK(Tokenizer::load(source).last_safe_cut("the ferry leaves the harbour") > 0);
    const TemporaryFolder folder;
    REQUIRE(convert(source, Format::TokenizerJson, folder.path()));
    check_ids(Tokenizer::try_load(folder.path()), name);
  }
}

Result<Tokenizer> load_with(const std::string& members) {
  return load({{"tokenizer.json", R"({"version": "2.0", )" + members + R"(, "model":
      {"type": "WordLevel", "vocab": {"a": 0, "</s>": 1, "<image>": 2}, "unk_token": "a"}})"}});
}

TEST_CASE("role_to_token gives roles and named tokens") {
  const Tokenizer tokenizer = load_with(R"("role_to_token":
      {"eos_token": "</s>", "image_token": "<image>", "pad_token": "<gone>"})")
                                  .value();
  const Info& info = tokenizer.info();
  CHECK(info.roles.eos == 1);
  CHECK(info.stop_ids == Ids{1});
  CHECK(info.roles.pad == kNoToken);
  CHECK(has_note(tokenizer, "<gone>"));
  REQUIRE(info.named_tokens.size() == 1);
  CHECK(info.named_tokens[0].name == "image_token");
  CHECK(info.named_tokens[0].id == 2);
}

TEST_CASE("faults in the parts of version 2.0 name their field") {
  const std::pair<std::string, std::string_view> faults[] = {
      {R"("piece_normalizer": {"type": "X"})", R"(piece_normalizer has the unknown type "X")"},
      {R"("piece_normalizer": {"type": "Metaspace", "replacement": "_", "prepend": "first"})",
       "piece_normalizer.whitespace_match is missing"},
      {R"("pre_tokenizer": {"type": "Split", "pattern": {"Regex": {"pattern": "a", "syntax": "x"}}})",
       "pre_tokenizer.pattern.Regex.syntax"},
      {R"("post_processor": {"type": "TemplateProcessing", "single": [{"ids": [-1]}]})",
       "post_processor.single[0].ids"},
      {R"("role_to_token": {"eos_token": 1})", "role_to_token.eos_token must be a string"}};
  for (const auto& [members, reason] : faults) check_refusal(load_with(members), {reason});
}

}  // namespace version_2_test
