// The adapter beside libllama, on the GGUFs in $TOKLOAD_TEST_DATA/models/gguf-*.
#include <llama.h>

#include <tokload_llama.hpp>

#include "testing.hpp"

namespace llama_test {

namespace fs = std::filesystem;
using Ids = std::vector<std::int32_t>;
using tokload::adapters::kLlamaFailed;
using tokload::adapters::LlamaVocab;

/// What `call(buffer, capacity)` writes, once it has asked for the size as llama.cpp's users do.
template <class Buffer, class Call>
Buffer filled(const Call& call) {
  const std::int32_t needed = -call(nullptr, 0);
  REQUIRE(needed >= 0);
  Buffer buffer(static_cast<std::size_t>(needed), {});
  if (needed > 0) CHECK(call(buffer.data(), needed - 1) == -needed);
  CHECK(call(buffer.data(), needed) == needed);
  return buffer;
}

/// A program for llama.h, which runs unchanged on either kind of vocabulary.
template <class Vocab>
struct Calls {
  Ids tokenize(std::string_view text, bool add_special = false, bool parse_special = false) const {
    const auto size = static_cast<std::int32_t>(text.size());
    return filled<Ids>([&](std::int32_t* ids, std::int32_t capacity) {
      return llama_tokenize(vocab, text.data(), size, ids, capacity, add_special, parse_special);
    });
  }
  std::string piece(std::int32_t id, std::int32_t lstrip = 0, bool special = false) const {
    return filled<std::string>([&](char* text, std::int32_t capacity) {
      return llama_token_to_piece(vocab, id, text, capacity, lstrip, special);
    });
  }
  std::string detokenize(const Ids& ids, bool remove_special = false, bool unparse = false) const {
    const auto count = static_cast<std::int32_t>(ids.size());
    std::string text(4096, '\0');  // llama.cpp may ask for more than it then writes.
    const std::int32_t size =
        llama_detokenize(vocab, ids.data(), count, text.data(), 4096, remove_special, unparse);
    REQUIRE(size >= 0);
    return text.substr(0, static_cast<std::size_t>(size));
  }

  Ids facts() const {
    return {
        llama_vocab_type(vocab),    llama_vocab_n_tokens(vocab),    llama_vocab_bos(vocab),
        llama_vocab_eos(vocab),     llama_vocab_sep(vocab),         llama_vocab_pad(vocab),
        llama_vocab_mask(vocab),    llama_vocab_fim_pre(vocab),     llama_vocab_fim_suf(vocab),
        llama_vocab_fim_mid(vocab), llama_vocab_get_add_bos(vocab), llama_vocab_get_add_eos(vocab)};
  }
  /// Those that llama.cpp misses or makes up in some vocabularies.
  Ids guessed_facts() const {
    return {llama_vocab_eot(vocab),     llama_vocab_nl(vocab),      llama_vocab_fim_pad(vocab),
            llama_vocab_fim_rep(vocab), llama_vocab_fim_sep(vocab), llama_vocab_get_add_sep(vocab)};
  }
  auto entry(std::int32_t id) const {
    return std::tuple(std::string_view(llama_vocab_get_text(vocab, id)),
                      llama_vocab_get_score(vocab, id), llama_vocab_get_attr(vocab, id),
                      llama_vocab_is_eog(vocab, id), llama_vocab_is_control(vocab, id));
  }

  const Vocab* vocab;
};

fs::path gguf(const std::string& name) {
  return testing::real_data() / "models" / ("gguf-" + name) / ("ggml-vocab-" + name + ".gguf");
}

llama_model* load_vocabulary(const fs::path& file) {
  llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  llama_model_params params = llama_model_default_params();
  params.vocab_only = true;
  llama_model* model = llama_model_load_from_file(file.string().c_str(), params);
  REQUIRE(model != nullptr);
  return model;
}

struct Both {
  explicit Both(const std::string& name)
      : model(load_vocabulary(gguf(name)), llama_model_free),
        llama{llama_model_get_vocab(model.get())},
        vocab(tokload::Tokenizer::load(gguf(name))) {}

  std::unique_ptr<llama_model, void (*)(llama_model*)> model;
  Calls<llama_vocab> llama;
  LlamaVocab vocab;
  Calls<LlamaVocab> ours{&vocab};
};

/// The texts of llama.cpp's own tests, where they lie beside the file.
std::vector<std::string> texts_for(const std::string& name) {
  const fs::path path = gguf(name).string() + ".inp";
  const std::string all = fs::exists(path) ? testing::read_file(path) : "";
  const std::string separator = "\n__ggml_vocab_test__\n";
  std::vector<std::string> texts = {"High water is at 6:12, isn't it?", "\xE6\xBD\xAE  tide\n"};
  for (std::size_t at = 0, end; (end = all.find(separator, at)) != all.npos;
       at = end + separator.size())
    texts.push_back(all.substr(at, end - at));
  return texts;
}

TEST_CASE("the adapter gives what libllama gives", "[real][llama]") {
  std::size_t models = 0;
  for (const fs::path& folder : testing::list_folder(testing::real_data() / "models")) {
    if (folder.filename().string().rfind("gguf-", 0) != 0) continue;
    const std::string name = folder.filename().string().substr(5);
    const Both both(name);
    ++models;
    const bool is_bert = llama_vocab_type(both.llama.vocab) == LLAMA_VOCAB_TYPE_WPM;
    for (const std::string& text : texts_for(name)) {
      INFO(name << ": " << text);
      CHECK(both.ours.tokenize(text) == both.llama.tokenize(text));
      const Ids ids = both.llama.tokenize(text, true, true);
      CHECK(both.ours.tokenize(text, true, true) == ids);
      for (const std::int32_t id : ids) {
        if (!is_bert) CHECK(both.ours.piece(id) == both.llama.piece(id));
        CHECK(both.ours.piece(id, 2, true) == both.llama.piece(id, 2, true));
      }
    }

    INFO(name);
    CHECK(both.ours.facts() == both.llama.facts());
    const std::string eos =
        is_bert ? "[SEP]" : both.llama.piece(llama_vocab_eos(both.llama.vocab), 0, true);
    for (const bool parse : {false, true})
      CHECK(both.ours.tokenize(eos, false, parse) == both.llama.tokenize(eos, false, parse));
    const Ids framed = both.llama.tokenize("high water", true);
    CHECK(both.ours.detokenize(framed) == "high water");
    CHECK(both.ours.detokenize(framed, true, true) == "high water");
  }
  CHECK(models > 0);
}

TEST_CASE("the adapter describes each token as libllama does", "[real][llama]") {
  for (const char* name : {"llama-spm", "llama-bpe", "gpt-2", "falcon"}) {
    INFO(name);
    const Both both(name);
    CHECK(both.ours.guessed_facts() == both.llama.guessed_facts());
    Ids different;
    for (std::int32_t id = 0; id < llama_vocab_n_tokens(both.llama.vocab); ++id) {
      if (both.ours.entry(id) != both.llama.entry(id)) different.push_back(id);
    }
    CHECK(different == Ids{});
  }
  const Both phi("phi-3");
  CHECK((llama_vocab_get_attr(phi.llama.vocab, 32001) & LLAMA_TOKEN_ATTR_RSTRIP) != 0);
  CHECK(phi.ours.entry(32001) == phi.llama.entry(32001));
}

TEST_CASE("the adapter answers for an id that is out of range", "[llama]") {
  const LlamaVocab vocab(tokload::Tokenizer::load(testing::fixture("cases/gguf-infill-stops")));
  for (const std::int32_t id : {-1, llama_vocab_n_tokens(&vocab)}) {
    CHECK(Calls<LlamaVocab>{&vocab}.entry(id) ==
          std::tuple("", 0.0F, LLAMA_TOKEN_ATTR_UNUSED, false, false));
    CHECK(llama_token_to_piece(&vocab, id, nullptr, 0, 0, true) == kLlamaFailed);
    CHECK(llama_detokenize(&vocab, &id, 1, nullptr, 0, false, false) == kLlamaFailed);
    CHECK(testing::contains(tokload::adapters::last_error(), "out of range"));
  }
}

TEST_CASE("the adapter follows the source tokenizer where libllama does not", "[real][llama]") {
  const auto follows = [](const Both& both, const char* source, std::string_view text) {
    tokload::EncodeOptions bare;
    bare.add_special = false;
    const Ids ids =
        tokload::Tokenizer::load(testing::real_data() / "models" / source).encode(text, bare);
    return both.ours.tokenize(text, false, true) == ids &&
           both.llama.tokenize(text, false, true) != ids;
  };
  const Both qwen("qwen2"), bert("bert-bge"), gpt2("gpt-2"), llama2("llama-spm");
  CHECK(follows(qwen, "qwen3", "cafe\xCC\x81"));
  CHECK(follows(qwen, "qwen3", "hi</s>"));
  CHECK(follows(bert, "bert-uncased", "cafe\xCC\x81"));
  CHECK(follows(bert, "bert-uncased", "\xED\x95\x9C\xEA\xB8\x80"));
  CHECK(follows(bert, "bert-uncased", std::string(120, 'a')));

  const Ids spaced = gpt2.ours.tokenize("a , b");
  CHECK(gpt2.ours.detokenize(spaced) == "a , b");
  CHECK(gpt2.llama.detokenize(spaced) == "a, b");
  const Ids framed = llama2.ours.tokenize("a", true);
  CHECK(llama2.ours.detokenize(framed, true) == "a");
  CHECK(llama2.llama.detokenize(framed, true) == " a");
  const std::int32_t comma = bert.ours.tokenize(",").at(0);
  CHECK(bert.ours.piece(comma) == ",");
  CHECK(bert.llama.piece(comma) == " ,");
  CHECK(qwen.ours.piece(151700).empty());
  CHECK(qwen.llama.piece(151700) == "[PAD151700]");

  char text[8];
  CHECK(llama_detokenize(gpt2.ours.vocab, spaced.data(), 3, text, 4, false, false) == -5);
}

}  // namespace llama_test
