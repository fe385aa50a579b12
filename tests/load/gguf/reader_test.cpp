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

TEST_CASE("a GGUF's context length is the model's length") {
  const auto length = [](std::uint32_t stored) {
    return Gguf::of_case(kByteLevel).set("llama.context_length", stored).load()->info().max_length;
  };
  CHECK(length(512) == 512);
  CHECK(length(4000000000) == 0);
}

TEST_CASE("a GGUF without token types or role ids loads") {
  check_ids(Gguf::of_case(kByteLevel).erase("token_type").load(), kByteLevel);
  check_ids(Gguf::of_case(kScored).erase("token_type").erase("bos_token_id").load(), kScored);
  const Tokenizer tokenizer = Gguf::of_case(kByteLevel).set("eos_token_id", 9999).load().value();
  CHECK(has_note(tokenizer, "eos_token_id is out of range"));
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

TEST_CASE("an infill token stops only if no key gives its role to another") {
  const auto loaded = Gguf::of_case("gguf-infill-stops").set("fim_pad_token_id", 3).load();
  CHECK(loaded.value().info().stop_ids == Ids{3, 4, 6, 7});
}

TEST_CASE("faults in a GGUF name their key") {
  const auto fresh = [] { return Gguf::of_case(kByteLevel); };
  check_refusal(load({{"m", fresh().bytes(1)}}), {"version 1"});
  check_refusal(load({{"m", fresh().bytes(3U << 24)}}), {"big-endian"});
  check_refusal(fresh().set("model", "hybriddna").load(), {"\"hybriddna\"", "llama, gpt2"});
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

/// Checks the answers that llama.cpp publishes beside a vocabulary.
void check_published(const tokload::Result<Tokenizer>& tokenizer, const fs::path& gguf) {
  INFO(gguf.filename() << (tokenizer ? "" : tokenizer.error().what()));
  REQUIRE(tokenizer);
  const std::string texts = read_file(gguf.string() + ".inp"), end = "\n__ggml_vocab_test__\n";
  std::istringstream answers(read_file(gguf.string() + ".out"));
  std::size_t at = 0;
  for (std::string line; std::getline(answers, line);) {
    const std::string text = texts.substr(at, texts.find(end, at) - at);
    at += text.size() + end.size();
    std::istringstream numbers(line);
    Ids wanted;
    for (tokload::TokenId id = 0; numbers >> id;) wanted.push_back(id);
    CHECK(plain_ids(*tokenizer, text) == wanted);
  }
  CHECK(at == texts.size());
  REQUIRE(at > 0);
}

fs::path gguf_path(const std::string& name) {
  return real_data() / "models" / ("gguf-" + name) / ("ggml-vocab-" + name + ".gguf");
}

TEST_CASE("published GGUFs give their ids without merges, pre or scores", "[real]") {
  for (const char* name : {"llama-bpe", "qwen2", "gpt-2", "falcon", "starcoder", "mpt", "command-r",
                           "deepseek-llm", "deepseek-coder"}) {
    const Gguf whole(read_file(gguf_path(name)));
    check_published(Gguf(whole).erase("merges").load(), gguf_path(name));
    check_published(Gguf(whole).erase("pre").load(), gguf_path(name));
    check_published(Gguf(whole).erase("pre").erase("merges").load(), gguf_path(name));
  }
  for (const char* name : {"llama-spm", "phi-3"}) {
    std::string flat;
    for (int id = 0; id < 32064; ++id) flat += Gguf::raw(-1000.0F);
    Gguf gguf(read_file(gguf_path(name)));
    check_published(gguf.set_array("scores", Gguf::Type::F32, 32064, flat).load(), gguf_path(name));
  }
}

}  // namespace gguf_test
