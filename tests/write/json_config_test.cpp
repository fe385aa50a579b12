// The files that `convert` writes beside tokenizer.json.
#include "mend/mending.hpp"

namespace json_config_test {

using namespace testing;
using namespace tokload;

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

}  // namespace json_config_test
