// Nanoseconds a call to encode through the adapters for tokenizers-cpp and llama.cpp, each after
// the plain call that it wraps. Given a GGUF and built with libllama, it times that too.
//
//   adapters SOURCE TEXT_FILE
#include <tokenizers_cpp.h>

#include <fstream>
#include <tokload_llama.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
  std::string text(kTextBytes, '\0');
  if (argc != 3 || !std::ifstream(argv[2], std::ios::binary).read(text.data(), kTextBytes)) {
    std::fputs("Give a tokenizer, and a text of 1 MiB.\n", stderr);
    return 2;
  }
  const auto tokenizer = tokload::Tokenizer::load(argv[1]);
  const std::unique_ptr<tokenizers::Tokenizer> mlc =
      std::make_unique<tokenizers::HFTokenizer>(tokenizer);
  const tokload::adapters::LlamaVocab vocab(tokenizer);
  tokload::EncodeOptions bare;
  bare.add_special = false;
  constexpr std::int32_t kRoom = 1 << 16;
  std::vector<tokload::TokenId> ids(kRoom);
  const auto tokenize_with = [&](const auto* vocabulary) {
    return [&ids, vocabulary](const std::string& part) {
      const auto size = static_cast<std::int32_t>(part.size());
      return static_cast<std::size_t>(
          llama_tokenize(vocabulary, part.data(), size, ids.data(), kRoom, false, true));
    };
  };

  for (const std::size_t size : kPartSizes) {
    measure("C++ encode", text, size,
            [&](const std::string& part) { return tokenizer.encode(part, bare).size(); });
    measure("tokenizers-cpp adapter", text, size,
            [&](const std::string& part) { return mlc->Encode(part).size(); });
    measure("C++ encode_into", text, size, [&](const std::string& part) {
      return tokenizer.encode_into(part, ids, bare).value();
    });
    measure("llama.cpp adapter", text, size, tokenize_with(&vocab));
  }

#if defined(TOKLOAD_BENCH_LIBLLAMA)
  if (tokenizer.info().format != tokload::Format::Gguf) return 0;
  llama_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  llama_model_params params = llama_model_default_params();
  params.vocab_only = true;
  llama_model* model = llama_model_load_from_file(tokenizer.info().files[0].c_str(), params);
  if (model == nullptr) return 1;
  for (const std::size_t size : kPartSizes)
    measure("libllama", text, size, tokenize_with(llama_model_get_vocab(model)), 2);
  llama_model_free(model);
#endif
}
