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

}  // namespace sidecars_test
