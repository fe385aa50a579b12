#include "load/family_folders.hpp"

namespace model_facts_test {

using namespace tokload;
using namespace testing;

Tokenizer bert_with(Files sidecars) {
  sidecars["tokenizer.json"] = files_of("roles-unnamed").at("tokenizer.json");
  return load(sidecars).value();
}

TEST_CASE("a model's length is the tokenizer's, or else its positions") {
  const auto length = [](const char* stated, const char* positions) {
    return bert_with(
               {{"tokenizer_config.json", detail::concat({"{\"model_max_length\": ", stated, "}"})},
                {"config.json",
                 detail::concat({"{\"max_position_embeddings\": ", positions, "}"})}})
        .info()
        .max_length;
  };
  CHECK(length("77", "512") == 77);
  CHECK(length("1000000000000000019884624838656", "512") == 512);
  CHECK(length("1e30", "514") == 512);
  CHECK(length("null", "-1") == 0);

  const Tokenizer sentences =
      bert_with({{"sentence_bert_config.json", R"({"max_seq_length": 256})"}});
  CHECK(sentences.info().sentence_max_length == 256);
  CHECK(sentences.info().max_length == 0);
}

TEST_CASE("config.json gives a role only to a special token") {
  const Tokenizer tokenizer = bert_with(
      {{"config.json",
        R"({"pad_token_id": 0, "bos_token_id": 50, "eos_token_id": [3, 2], "sep_token_id": 99999, "image_token_index": 4})"}});
  const Info& info = tokenizer.info();
  CHECK(Ids{info.roles.pad, info.roles.bos, info.roles.eos, info.roles.sep} ==
        Ids{0, kNoToken, 3, kNoToken});
  CHECK(origin_of(tokenizer, "pad_id") == "config.json");
  REQUIRE(info.named_tokens.size() == 1);
  CHECK(std::pair(info.named_tokens[0].name, info.named_tokens[0].id) ==
        std::pair(std::string("image_token"), 4));
}

TEST_CASE("a processor's config names tokens and holds a template") {
  const Info info =
      bert_with({{"processor_config.json", R"({"video_token": "[MASK]", "chat_template": "x"})"}})
          .info();
  REQUIRE(info.named_tokens.size() == 1);
  CHECK(info.named_tokens[0].name == "video_token");
  REQUIRE(info.chat_templates.size() == 1);
  CHECK(info.chat_templates[0].text == "x");
}

TEST_CASE("the sides to pad and cut are the config's") {
  const Info info = bert_with({{"tokenizer_config.json",
                                R"({"padding_side": "left", "truncation_side": "left"})"}})
                        .info();
  CHECK((info.padding_side == Side::Left && info.truncation_side == Side::Left));
}

}  // namespace model_facts_test
