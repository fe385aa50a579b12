// Published files with a fact taken away, against the same files whole.
#include "load/loading.hpp"
#include "random_text.hpp"
#include "tokload/detail/support/json.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace published_formats_test {

using namespace testing;
using namespace tokload;

Ids plain_ids(const Tokenizer& tokenizer, std::string_view text) {
  EncodeOptions options;
  options.add_special = options.parse_special = false;
  return tokenizer.encode(text, options);
}

/// Checks the answers that llama.cpp publishes beside a vocabulary.
void check_published(const Result<Tokenizer>& tokenizer, const fs::path& gguf) {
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
    for (TokenId id = 0; numbers >> id;) wanted.push_back(id);
    CHECK(plain_ids(*tokenizer, text) == wanted);
  }
  CHECK(at > 0);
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

TEST_CASE("a bare vocab.json gets its own split pattern, or is refused", "[real]") {
  std::string refused;
  for (const char* name : {"clip", "deepseek-v3", "falcon", "gpt-oss", "gpt2", "granite-code",
                           "llama3", "mistral-nemo", "modernbert", "nougat", "olmo2",
                           "pleias-monad", "qwen3", "qwen3.5", "roberta", "trinity", "whisper"}) {
    CAPTURE(name);
    const std::string json = read_file(real_data() / "models" / name / "tokenizer.json");
    const detail::JsonDocument document = detail::parse_json(json).value();
    std::string vocab, merges = "#version: 0.2\n";
    for (const detail::Json& token : document["model"]["vocab"]) {
      detail::append_json_string(vocab += vocab.empty() ? "{" : ",", token.key());
      (vocab += ":") += token.text();
    }
    for (const detail::Json& merge : document["model"]["merges"]) {
      merges += merge.is_string()
                    ? detail::concat({merge.text(), "\n"})
                    : detail::concat({merge.at(0).text(), " ", merge.at(1).text(), "\n"});
    }
    const auto bare = load({{"vocab.json", vocab + "}"}, {"merges.txt", merges}});
    if (!bare) {
      check_refusal(bare, {"--pattern"});
      (refused += " ") += name;
      continue;
    }
    const Tokenizer whole = Tokenizer::try_load_memory(json).value();
    RandomText random(5);
    for (int round = 0; round < 2000; ++round) {
      const std::string text = random.awkward(8);
      CAPTURE(text);
      const Ids wanted = plain_ids(whole, text);
      // The bare files do not say what becomes of a byte that they lack.
      if (std::count(wanted.begin(), wanted.end(), whole.info().roles.unk) != 0) continue;
      REQUIRE(plain_ids(*bare, text) == wanted);
    }
  }
  CHECK(refused == " modernbert nougat trinity");
}

}  // namespace published_formats_test
