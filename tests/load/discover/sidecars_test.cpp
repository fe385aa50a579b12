// What the files beside a tokenizer add to it.
#include "load/loading.hpp"

namespace sidecars_test {

using namespace testing;
using namespace tokload;

/// A small tokenizer.json with `sidecars` beside it.
Tokenizer load_with(Files sidecars) {
  sidecars["tokenizer.json"] =
      R"({"model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}})";
  return load(sidecars).value();
}

TEST_CASE("template files come before the config's templates") {
  const auto templates = [](const Files& sidecars) {
    std::string listed;
    const Tokenizer tokenizer = load_with(sidecars);
    for (const auto& [name, text] : tokenizer.info().chat_templates)
      listed += name + "=" + text + ";";
    return listed;
  };
  Files files = {{"chat_template.json", R"({"chat_template": "P"})"}};
  CHECK(templates(files) == "default=P;");
  files["tokenizer_config.json"] =
      R"({"chat_template": [{"name": "default", "template": "C"}, {"name": "rag", "template": "R"}]})";
  CHECK(templates(files) == "default=C;rag=R;");
  files["chat_template.jinja"] = "\xEF\xBB\xBFJ\r\nK\r\n";
  files["additional_chat_templates/tool_use.jinja"] = "T";
  CHECK(templates(files) == "default=J\nK\n;tool_use=T;");
}

TEST_CASE("stop ids are the union of what the sidecars name") {
  const Tokenizer tokenizer =
      load_with({{"config.json",
                  R"({"eos_token_id": 2, "text_config": {"eos_token_id": 7, "vocab_size": 8}})"},
                 {"generation_config.json", R"({"eos_token_id": [2, 1, 99]})"},
                 {"tokenizer_config.json", R"({"eos_token": "</s>", "add_eos_token": true})"}});
  CHECK(tokenizer.info().stop_ids == Ids{1, 2, 3, 7});
  CHECK(tokenizer.info().model_vocab_size == 8);
  CHECK(has_note(tokenizer, "\"99\""));
  CHECK(has_note(tokenizer, "add_eos_token"));
}

TEST_CASE("ids and sizes may be spelled as fractions or strings") {
  const Tokenizer tokenizer = load_with(
      {{"config.json", R"({"vocab_size": "64"})"},
       {"added_tokens.json", R"({"<y>": "4", "<x>": 3.0})"},
       {"generation_config.json", R"({"eos_token_id": [2.0, "1", [1e1], 2.5, "x", true, {}]})"}});
  CHECK(tokenizer.info().stop_ids == Ids{1, 2, 10});
  CHECK(tokenizer.info().model_vocab_size == 64);
  CHECK(tokenizer.encode("<x><y>") == Ids{3, 4});
  CHECK(has_note(tokenizer, R"("2.5", "x", "true", an object)"));
  for (const std::string size : {"1e30", "\"large\"", "-1", "[]"}) {
    CHECK(has_note(load_with({{"config.json", "{\"vocab_size\": " + size + "}"}}), "no size"));
  }
}

TEST_CASE("a damaged sidecar is passed over, unless it could decide an id") {
  for (const char* damaged : {"", "[1]", "// Mine.\n{}", "{\"port\": 1,}", "\xFF\xFE{", "<html>"}) {
    CAPTURE(damaged);
    for (const std::string name : {"config.json", "generation_config.json", "chat_template.json"}) {
      CHECK(has_note(load_with({{name, damaged}}), name));
      Files files = files_of("vocab-txt-cased");
      files[name] = damaged;
      check_ids(load(files), "vocab-txt-cased");
    }
    for (const char* name :
         {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"}) {
      check_refusal(load({{"vocab.txt", "[UNK]\n"}, {name, damaged}}), {name});
    }
  }
  // Only config.json would say that these pieces are XLM-R's, whose ids are shifted.
  Files files = {{"spiece.model", files_of("spm-unigram-own-normalizer").at("spiece.model")}};
  const std::string zeros(64, '\0');
  for (const std::string& lost : std::vector<std::string>{"", R"({"model_type": "xlm-rob)",
                                                          R"({"archi)", "\xFF\xFE{", zeros}) {
    files["config.json"] = lost;
    check_refusal(load(files), {"config.json"});
  }
  files["config.json"] = "port = 1";
  CHECK(load(files));
}

TEST_CASE("no other template stands in for a damaged one") {
  const Tokenizer tokenizer = load_with(
      {{"chat_template.jinja", "caf\xE9"}, {"tokenizer_config.json", R"({"chat_template": "C"})"}});
  CHECK(tokenizer.info().chat_templates.empty());
  CHECK(has_note(tokenizer, "chat_template.jinja"));
}

TEST_CASE("a sidecar that is a dangling link is passed over") {
  const TemporaryFolder folder;
  folder.write("tokenizer.json", files_of("untyped-bpe").at("tokenizer.json"));
  std::error_code no_links;
  fs::create_symlink("gone", folder.path() / "generation_config.json", no_links);
  if (no_links) return;
  CHECK(has_note(Tokenizer::load(folder.path()), "generation_config.json"));
}

TEST_CASE("half of a surrogate pair never makes two tokens one") {
  check_refusal(load({{"tokenizer.json",
                       R"({"model": {"vocab": {"\ufffd": 0, "\ud83d": 1}, "merges": []}})"}}),
                {"surrogate"});
  check_refusal(
      load({{"vocab.txt", "[UNK]\n"}, {"added_tokens.json", R"({"a\ud83d": 1, "a\ud83e": 2})"}}),
      {"added_tokens.json", "surrogate"});
}

}  // namespace sidecars_test
