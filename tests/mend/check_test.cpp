// Folders with a fault put in.
#include "mend/mending.hpp"
#include "tokload/detail/load/discover/sniff.hpp"

namespace check_test {

using namespace tokload;
using namespace testing;

/// A Llama-style tokenizer, with <unk>, <s> and </s> at 0 to 2, that adds BOS.
Files llama(Files sidecars) {
  sidecars.emplace("tokenizer.json", read_file(fixture("pipelines/llama2/tokenizer.json")));
  return sidecars;
}

/// Where a finding has `repair` for its fix, also checks that it is gone after that.
std::string findings_for(const Files& files) {
  const TemporaryFolder folder;
  for (const auto& [name, bytes] : files) folder.write(fs::path("model") / name, bytes);
  for (const Finding& finding : check(folder.path() / "model").value()) {
    if (!finding.fix || finding.fix->call != Fix::Call::Repair) continue;
    const TemporaryFolder parent;
    const fs::path fixed = parent.path() / "fixed";
    REQUIRE(repair(finding.fix->source, fixed));
    CHECK(fs::is_directory(fixed));
    CHECK_FALSE(contains(findings_in(fixed), finding.id));
  }
  return replaced(findings_in(folder.path() / "model") + " ?merges-as-pairs", "?merges-as-pairs",
                  "");
}

void finds(std::string_view expected, const Files& files) {
  const std::string found = findings_for(files);
  CHECK(detail::trim_end(detail::skip_json_space(found)) == expected);
}

TEST_CASE("sound tokenizers have no problem") {
  for (const fs::path& source : list_folder(fixture("pipelines"))) {
    for (const Finding& finding : check(source).value()) {
      INFO(finding.file << ": " << finding.what);
      CHECK(finding.severity == Finding::Severity::Remark);
    }
  }
  CHECK(findings_in(fixture("cases/seed-merges-strings")) == "");
  CHECK(findings_in(fixture("cases/seed-merges-pair-arrays")) == "?merges-as-pairs");
  const Fix fix = check(fixture("cases/seed-merges-pair-arrays")).value().at(0).fix.value();
  CHECK(fix.call == Fix::Call::Convert);
  const TemporaryFolder fixed;
  REQUIRE(convert(fix.source, fix.target, fixed.path(), fix.options));
  CHECK(findings_in(fixed.path()) == "");
  CHECK_FALSE(check(fixture("cases/seed-merges-pair-arrays-with-space")).value().at(0).fix);
}

TEST_CASE("a source that does not load is a finding, and one that is absent an error") {
  finds("unreadable", files_of("download-cut-short"));
  finds("unreadable", files_of("lfs-pointer"));
  finds("unreadable", llama({{"tokenizer_config.json", "{"}}));
  for (const char* name : {"generation_config.json", "config.json", "chat_template.jinja"})
    finds("unreadable", llama({{name, "{\xFF"}}));
  CHECK(check(fixture("cases/tiktoken-pattern-unknown")).value().at(0).needs ==
        Remedy::GivePattern);
  CHECK(check(fixture("absent")).error().code() == ErrorCode::Io);
}

TEST_CASE("a class that misleads a runtime is a problem") {
  Files wrong = files_of("seed-wrong-class-llama-over-byte-level");
  finds("class-contradicts-model", wrong);
  wrong["config.json"] = R"({"model_type": "deepseek_v3"})";
  finds("?class-contradicts-model", wrong);
  finds("class-hides-model", files_of("seed-unigram-generic-class"));
  finds("?class-rebuilds-stages",
        llama({{"tokenizer_config.json", R"({"tokenizer_class": "LlamaTokenizerFast"})"}}));
}

TEST_CASE("a class whose stages differ from the file's is a remark that shows a text") {
  Files files{{"tokenizer.json", read_file(fixture("pipelines/llama3/tokenizer.json"))},
              {"tokenizer_config.json", R"({"tokenizer_class": "GPT2Tokenizer"})"}};
  const TemporaryFolder folder;
  for (const auto& [name, bytes] : files) folder.write(name, bytes);
  CHECK(contains(findings_in(folder.path()), "?class-rebuilds-stages"));
  folder.write("tokenizer.json", read_file(fixture("pipelines/gpt2/tokenizer.json")));
  CHECK_FALSE(contains(findings_in(folder.path()), "class-rebuilds-stages"));
}

TEST_CASE("empty merges and flat scores are problems") {
  std::string json = files_of("seed-merges-strings").at("tokenizer.json");
  json.replace(json.rfind("\"merges\""), 8, R"("merges": [], "old")");
  finds("merges-missing", {{"tokenizer.json", json}});
  finds(
      "scores-flat",
      {{"tokenizer.json",
        R"({"model": {"type": "Unigram", "unk_id": 0, "vocab": [["a", 0], ["b", 0], ["ab", 0]]}})"}});
  finds(
      "?duplicate-tokens",
      {{"tokenizer.json",
        R"({"model": {"type": "Unigram", "unk_id": 0, "vocab": [["a", -1], ["b", -2], ["a", -3]]}})"}});
}

TEST_CASE("the tokenizer's size is held against the config and the weights") {
  const auto weights = [](const std::string& rows) {
    return Gguf::string(R"({"model.embed_tokens.weight": {"dtype": "F16", "shape": [)" + rows +
                        ", 8]}}");
  };
  finds("", llama({{"config.json", R"({"vocab_size": 4096})"},
                   {"model.safetensors", weights("4096")}}));
  finds("vocab-size", llama({{"config.json", R"({"vocab_size": 4096})"},
                             {"model.safetensors", weights("4097")}}));
  finds("vocab-size", llama({{"config.json", R"({"vocab_size": 100})"}}));
  finds("vocab-size", llama({{"model.safetensors", weights("100")}}));
  finds("role-out-of-range",
        llama({{"generation_config.json", R"({"eos_token_id": [2, 70000]})"}}));
}

TEST_CASE("sidecars that disagree are found, and written afresh") {
  const std::string config = "tokenizer_config.json";
  finds("sidecars-disagree", llama({{config, R"({"bos_token": "<s>", "add_bos_token": false})"}}));
  finds("sidecars-disagree",
        llama({{config, R"({"added_tokens_decoder": {"7": {"content": "</s>"}}})"}}));
  finds("sidecars-disagree", llama({{config, R"({"eos_token": "</s>"})"},
                                    {"special_tokens_map.json", R"({"eos_token": "<unk>"})"}}));
  finds("sidecars-disagree", llama({{config, R"({"eos_token": "</s>"})"},
                                    {"generation_config.json", R"({"eos_token_id": 0})"}}));
  finds("?sidecars-disagree",
        llama({{config, R"({"chat_template": "a"})"}, {"chat_template.jinja", "b"}}));
}

TEST_CASE("a template is judged by what it renders") {
  const auto with = [](const std::string& start, const std::string& end) {
    return llama({{"tokenizer_config.json", R"({"bos_token": "<s>", "eos_token": "</s>"})"},
                  {"chat_template.jinja",
                   start + "{% for m in messages %}{{ m.content }}" + end + "{% endfor %}"}});
  };
  finds("", with("", " </s>"));
  finds("?bos-in-template-and-framing", with("{{ bos_token }}", "</s>"));
  finds("bos-doubled", with("{{ bos_token + bos_token }}", "</s>"));
  finds("?turn-end-not-stop", with("", "<unk></s>"));
}

TEST_CASE("files of one folder that tokenize differently are a problem") {
  const std::string name = "seed-gguf-llama-scores-no-merges";
  const TemporaryFolder folder;
  folder.write("model.gguf", files_of(name).at("model.gguf"));
  REQUIRE(convert(folder.path(), Format::TokenizerJson, folder.path()));
  CHECK(findings_in(folder.path()) == "");
  fs::remove(folder.path() / "tokenizer_config.json");
  folder.write("tokenizer.model", files_of("spm-unigram-own-normalizer").at("spiece.model"));
  CHECK(findings_in(folder.path()) == "files-differ");
}

}  // namespace check_test
