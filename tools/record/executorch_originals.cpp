// ExecuTorch's own tokenizers as C functions, for adapters.py. Their Python binding lacks calls.
#include <pytorch/tokenizers/hf_tokenizer.h>
#include <pytorch/tokenizers/llama2c_tokenizer.h>
#include <pytorch/tokenizers/sentencepiece.h>
#include <pytorch/tokenizers/tekken.h>
#include <pytorch/tokenizers/tiktoken.h>

#include "../../tests/adapters/executorch_calls.hpp"

namespace {

std::unique_ptr<tokenizers::Tokenizer> loaded;
std::string last_answer;

}  // namespace

extern "C" bool load(const char* class_name, const char* path) try {
  const std::string kind = class_name;
  if (kind == "HFTokenizer") loaded = std::make_unique<tokenizers::HFTokenizer>();
  if (kind == "SPTokenizer") loaded = std::make_unique<tokenizers::SPTokenizer>();
  if (kind == "Tiktoken") loaded = std::make_unique<tokenizers::Tiktoken>();
  if (kind == "Tekken") loaded = std::make_unique<tokenizers::Tekken>();
  if (kind == "Llama2cTokenizer") loaded = std::make_unique<tokenizers::Llama2cTokenizer>();
  return loaded->load(path) == tokenizers::Error::Ok;
} catch (const std::exception&) {
  return false;
}

extern "C" const char* ask(const char* name, const std::int64_t* numbers, int count,
                           const char* text, int size) try {
  last_answer = calls::answer(*loaded, {name, {numbers, numbers + count}, {{text, text + size}}});
  return last_answer.c_str();
} catch (const std::exception&) {
  return "throws";
}
