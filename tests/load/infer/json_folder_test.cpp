// The cases config-overrides-*, source-language and json-suffix-decode hold the reference's ids.
#include "load/family_folders.hpp"

namespace json_folder_test {

using namespace tokload;
using namespace testing;

Files beside(const std::string& pipeline, Files sidecars) {
  sidecars["tokenizer.json"] = read_file(fixture("pipelines") / pipeline / "tokenizer.json");
  return sidecars;
}

TEST_CASE("a model type names a family, unless a generic class is stated") {
  Files files = files_of("roles-unnamed");
  files["config.json"] = R"({"model_type": "bert"})";
  files["tokenizer_config.json"] = "{}";
  const Tokenizer named = load(files).value();
  CHECK(named.info().family == "BERT");
  CHECK(origin_of(named, "family") == "config.json");
  CHECK(origin_of(named, "pad_id") == "the BERT family");

  for (const std::string generic : {"PreTrainedTokenizerFast", "TokenizersBackend"}) {
    files["tokenizer_config.json"] = R"({"tokenizer_class": ")" + generic + "\"}";
    CHECK(load(files).value().info().family.empty());
    CHECK(load(files).value().info().roles.pad == kNoToken);
  }
}

TEST_CASE("a role that the config sets to null stays empty") {
  Files files = files_of("roles-unnamed");
  files["tokenizer_config.json"] = config_of("Bert", R"(, "pad_token": null)");
  files["config.json"] = R"({"pad_token_id": 0})";
  CHECK(load(files).value().info().roles.pad == kNoToken);
}

TEST_CASE("a class that the content contradicts changes nothing, and is noted") {
  const Tokenizer bare = load(beside("bert", {})).value();
  const Tokenizer named =
      load(beside("bert",
                  {{"tokenizer_config.json", config_of("Roberta", R"(, "do_lower_case": false)")}}))
          .value();
  CHECK(named.encode("The Harbour") == bare.encode("The Harbour"));
  CHECK(named.info().vocab_size == bare.info().vocab_size);
  CHECK(has_note(named, "RobertaTokenizer, which does not fit"));
}

TEST_CASE("a setting that transformers 5 ignores for a model type is ignored") {
  Files files = beside(
      "gpt2", {{"tokenizer_config.json", config_of("GPT2", R"(, "add_prefix_space": true)")}});
  CHECK(load(files).value().info().adds_prefix_space);
  CHECK(origin_of(load(files).value(), "add_prefix_space") == "tokenizer_config.json");
  files["config.json"] = R"({"model_type": "granite"})";
  CHECK_FALSE(load(files).value().info().adds_prefix_space);
}

TEST_CASE("Llama's class obeys add_prefix_space where the SentencePiece model is there too") {
  Files files = beside(
      "llama2", {{"tokenizer_config.json", config_of("Llama", R"(, "add_prefix_space": false)")}});
  CHECK(load(files).value().info().adds_prefix_space);
  files["tokenizer.model"] = read_file(fixture("families/llama.model"));
  const Tokenizer tokenizer = load(files).value();
  CHECK_FALSE(tokenizer.info().adds_prefix_space);
  CHECK(tokenizer.decode(plain_ids(tokenizer, " the train")) == " the train");
}

TEST_CASE("a bare tokenizer.json stops at the EOS of the model beside it", "[real]") {
  const Tokenizer tokenizer = Tokenizer::load(real_data() / "models" / "mistral-v0.3");
  CHECK(tokenizer.info().roles.bos == tokenizer.find("<s>"));
  CHECK(tokenizer.info().stop_ids == Ids{tokenizer.find("</s>")});
}

TEST_CASE("split_special_tokens leaves trusted segments their tokens") {
  const Tokenizer tokenizer = load(files_of("config-split-special")).value();
  const Ids end{tokenizer.find("<|end|>")};
  CHECK(tokenizer.encode("<|end|>") != end);
  CHECK(tokenizer.encode_full("<|end|>").value().ids != end);
  CHECK(tokenizer.encode({{"<|end|>", true}}) == end);
}

}  // namespace json_folder_test
