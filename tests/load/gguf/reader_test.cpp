#include "load/loading.hpp"

namespace gguf_test {

using namespace testing;
using tokload::Tokenizer;
using Type = Gguf::Type;

const std::string kByteLevel = "gguf-end-of-turn-and-implied-bos";
const std::string kScored = "seed-gguf-llama-scores-no-merges";

TEST_CASE("only the header of a GGUF is read, and it gives the embedding rows") {
  const std::string tensor = Gguf::string("token_embd.weight") + Gguf::raw<std::uint32_t>(2) +
                             Gguf::raw<std::uint64_t>(64) + Gguf::raw<std::uint64_t>(600) +
                             std::string(12, '\0');
  const TemporaryFolder folder;
  const fs::path path = folder.write("sha256-0a1b", Gguf::of_case(kByteLevel).bytes(2, 1) + tensor);
  fs::resize_file(path, tokload::limits::kFileBytes + 1);
  const auto loaded = Tokenizer::try_load(path);
  check_ids(loaded, kByteLevel);
  CHECK(loaded->info().model_vocab_size == 600);
}

TEST_CASE("a GGUF without token types or role ids loads") {
  check_ids(Gguf::of_case(kByteLevel).erase("token_type").load(), kByteLevel);
  check_ids(Gguf::of_case(kScored).erase("token_type").erase("bos_token_id").load(), kScored);
  const Tokenizer tokenizer = Gguf::of_case(kByteLevel).set("eos_token_id", 9999).load().value();
  CHECK(has_note(tokenizer, "eos_token_id is out of range"));
}

TEST_CASE("a llama GGUF without scores goes by its merges, its order or the file beside it") {
  check_ids(Gguf::of_case(kScored).erase("scores").load(), kScored);

  const Files source = files_of("prepend-normalizer-legacy-false");
  const auto json = tokload::detail::parse_json(source.at("tokenizer.json")).value();
  std::vector<std::string> merges;
  for (const auto& pair : json["model"]["merges"]) {
    merges.push_back(pair.is_string()
                         ? std::string(pair.text())
                         : std::string(pair.at(0).text()) + " " + std::string(pair.at(1).text()));
  }
  const auto merged = Gguf::of_case(kScored).erase("scores").set_strings("merges", merges).load();
  check_ids(merged, kScored);
  CHECK(has_note(*merged, "its merges decide"));

  const TemporaryFolder folder;
  folder.write("tokenizer.json", source.at("tokenizer.json"));
  const auto helped =
      Tokenizer::try_load(folder.write("m.gguf", Gguf::of_case(kScored).erase("scores").bytes()));
  check_ids(helped, kScored);
  CHECK(has_note(*helped, "supplies the lost merges"));
}

TEST_CASE("lost merges are not guessed") {
  const Gguf shuffled = Gguf::of_case("seed-gguf-gpt2-no-merges-with-sidecar");
  check_refusal(shuffled.load(), {"merges", "scores", "tokenizer.json"});
  const TemporaryFolder folder;
  folder.write("tokenizer.json", files_of("seed-merges-strings").at("tokenizer.json"));
  check_refusal(Tokenizer::try_load(folder.write("m.gguf", shuffled.bytes())), {"merges"});
  Gguf flat = Gguf::of_case("seed-gguf-no-merges-no-scores");
  check_refusal(flat.set_array("scores", Type::F32, 542, std::string(542 * 4, '\0')).load(),
                {"merges", "flat scores"});
  check_refusal(Gguf::of_case("gguf-unigram-charsmap").erase("scores").load(), {"scores"});
}

TEST_CASE("an embedded tokenizer.json defines the pipeline, and the keys add to it") {
  const Files source = files_of("seed-merges-strings");
  const auto loaded = Gguf::of_case("gguf-unknown-pre-tokenizer")
                          .set("tokenizer.huggingface.json", source.at("tokenizer.json"))
                          .set("tokenizer.chat_template.rag", "R")
                          .set("tokenizer.chat_template", "D")
                          .load();
  check_ids(loaded, "seed-merges-strings");
  const tokload::Info& info = loaded->info();
  CHECK(info.format == tokload::Format::Gguf);
  CHECK(info.roles.eos == 517);
  REQUIRE(info.chat_templates.size() == 2);
  CHECK(info.chat_templates[0].text == "D");
  CHECK(info.chat_templates[1].name == "rag");
}

TEST_CASE("filler tokens are neither matched nor decoded") {
  const Tokenizer tokenizer = Gguf::of_case("gguf-normalizer-lost").load().value();
  CHECK(tokenizer.encode("[PAD520]").size() > 1);
  CHECK(tokenizer.decode({520}).empty());
}

TEST_CASE("faults in a GGUF name their key") {
  const auto fresh = [] { return Gguf::of_case(kByteLevel); };
  check_refusal(load({{"m", fresh().bytes(1)}}), {"version 1"});
  check_refusal(load({{"m", fresh().bytes(3U << 24)}}), {"big-endian"});
  check_refusal(fresh().set("model", "rwkv").load(), {"\"rwkv\""});
  check_refusal(fresh().set("model", 1).load(), {"tokenizer.ggml.model must be a string"});
  check_refusal(fresh().set("tokens", "a").load(), {"tokens must be an array of strings"});
  check_refusal(fresh().set("bos_token_id", "a").load(), {"bos_token_id must be a number"});
  check_refusal(fresh().set("x.y", Type{99}, "").load(), {"x.y", "no known type"});
  check_refusal(fresh().set_array("tokens", Type::String, UINT64_MAX, "").load(),
                {"tokens", "damaged"});
  check_refusal(fresh().set_array("x.y", Type::F64, UINT64_MAX / 4, "").load(), {"x.y", "damaged"});
  check_refusal(fresh().set_array("token_type", Type::I32, 1, "1234").load(),
                {"1 entries for 519 tokens"});
  check_refusal(fresh().set_strings("merges", {"a zzz"}).load(), {"tokenizer.ggml.merges", "zzz"});
  check_refusal(fresh().set_strings("tokens", {"\xC3", "\xA9"}).load(), {"not UTF-8"});
  check_refusal(fresh().set("llama.vocab_size", 4000000000).load(), {"vocab_size", "limit"});
}

}  // namespace gguf_test
