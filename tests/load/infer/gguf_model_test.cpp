// GGUFs that hold another model than they name, or leave its habits out.
#include "mend/mending.hpp"
#include "tokload/detail/load/infer/piece_scores.hpp"
#include "tokload/detail/mend/loaded_files.hpp"
#include "tokload/detail/write/gguf_token_list.hpp"

namespace gguf_model_test {

using namespace testing;
using namespace tokload;
using Type = Gguf::Type;

detail::Spec real_spec(const std::string& file) {
  return detail::spec_of(detail::load_whole(real_data() / "models" / file).value());
}

/// A tokenizer.json as Ollama's converter stores it, if no config says that it adds BOS.
Gguf as_ollama_stores(const detail::Spec& source) {
  using namespace detail::gguf;
  TokenList list = tokens_of(source, Model::Gpt2);
  for (std::size_t id = 0; id < list.size(); ++id) list.scores[id] = static_cast<float>(id);
  Builder builder;
  list.write(builder, true, true);
  builder.set_texts(tokenizer_key("merges"),
                    merges_of(std::get<detail::spec::Bpe>(source.model), source.vocabulary));
  builder.set_number(role_key("bos"), detail::to_u32(source.roles.bos));
  builder.set_flag(tokenizer_key("add_bos_token"), false);
  return Gguf(builder.write()).set("model", "gpt2").set("pre", "default");
}

TEST_CASE("Ollama's Gemma gives the ids of its tokenizer.json", "[real]") {
  const Tokenizer source = Tokenizer::load(real_data() / "models/gemma3");
  Gguf file = as_ollama_stores(real_spec("gemma3"));
  check_same_ids(file.set("general.architecture", "gemma3").load().value(), source);
  file.set("general.architecture", "gemma4").set("model", "llama").set("pre", "gemma4");
  check_same_ids(file.load().value(), source);
}

TEST_CASE("Ollama's Llama 3 adds BOS, and llama.cpp is told so", "[real]") {
  const TemporaryFolder folder;
  const fs::path file = folder.write(
      "model.gguf", as_ollama_stores(real_spec("llama3")).set("pre", "llama-bpe").bytes());
  check_same_ids(Tokenizer::load(file), Tokenizer::load(real_data() / "models/llama3"));
  CHECK(findings_in(file) == "bos-off");
}

TEST_CASE("published scores tell Unigram from BPE", "[real]") {
  for (const char* file : {"albert/spiece.model", "xlnet/spiece.model", "llm-jp/tokenizer.model"}) {
    CHECK(detail::has_log_probabilities(real_spec(file).vocabulary));
  }
  for (const std::string model : {"llama2", "mistral-v0.3", "spm-bpe-nfkc", "spm-nerdstash"}) {
    const detail::spec::Vocabulary vocabulary = real_spec(model + "/tokenizer.model").vocabulary;
    CHECK_FALSE(detail::has_log_probabilities(vocabulary));
    detail::Buffer<TokenKind> kinds = vocabulary.kinds.copy();
    detail::restore_user_defined(vocabulary, kinds);
    CHECK(std::equal(kinds.begin(), kinds.end(), vocabulary.kinds.begin()));
  }
}

TEST_CASE("ranks are no probabilities, on whatever scale") {
  const std::string name = "seed-gguf-llama-scores-no-merges";
  const Tokenizer whole = Gguf::of_case(name).load().value();
  const std::size_t size = whole.info().vocab_size;
  for (const auto& [scale, shift] : {std::pair{1.0, -0.5}, {0.001, -0.0003}, {0.37, 9.0}}) {
    std::string scores;
    for (TokenId id = 0; detail::to_u32(id) < size; ++id)
      scores += Gguf::raw(static_cast<float>(whole.token(id).score * scale + shift));
    check_ids(Gguf::of_case(name).set_array("scores", Type::F32, size, scores).load(), name);
  }
}

TEST_CASE("the first merge is no user-defined piece, whatever the score of the second") {
  detail::gguf::TokenList list;
  list.resize(7);
  std::size_t id = 0;
  list.set(id++, "<unk>", TokenKind::Unknown, 0);
  for (const auto& [text, score] : {std::pair{"th", -0.0F},
                                    {"ee", -1e9F},
                                    {"the", -2.0F},
                                    {"t", -3.0F},
                                    {"h", -4.0F},
                                    {"e", -5.0F}})
    list.set(id++, text, TokenKind::Normal, score);
  detail::gguf::Builder builder;
  list.write(builder, true, true);
  builder.set_flag(detail::gguf::tokenizer_key("add_space_prefix"), false);
  const TemporaryFolder folder;
  const fs::path file = folder.write("a.gguf", Gguf(builder.write()).set("model", "llama").bytes());
  CHECK(plain_ids(Tokenizer::load(file), "the") == Ids{3});
  CHECK(findings_in(file).empty());
}

TEST_CASE("roles that no key names go by their spellings before their usual ids") {
  const Roles roles = Gguf::of_case("gguf-ollama-user-defined").load().value().info().roles;
  CHECK(Ids{roles.eos, roles.bos, roles.unk} == Ids{1, 2, 3});
}

TEST_CASE("byte tokens that Ollama calls ordinary decode as bytes") {
  for (const char* name : {"gguf-ollama-from-json", "gguf-ollama-marks-as-gpt2"}) {
    const Tokenizer tokenizer = Gguf::of_case(name).load().value();
    CHECK(tokenizer.token(tokenizer.find("<0xFF>")).kind == TokenKind::Byte);
    CHECK(tokenizer.decode(plain_ids(tokenizer, "a \xE6\xBD\xAE")) == "a \xE6\xBD\xAE");
  }
}

}  // namespace gguf_model_test
