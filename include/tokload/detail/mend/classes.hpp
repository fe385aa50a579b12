// What a tokenizer_class promises. transformers builds its own pipeline around the vocabulary for
// these classes, and swift-transformers picks the model by the class alone.
#pragma once

#include <string_view>

#include "tokload/detail/load/discover/sidecars.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr std::string_view kGenericClass = "PreTrainedTokenizerFast";

/// The kind of model that the sidecars' class stands for, if `info` is of another; else null.
inline const char* contradicted_model(const Sidecars& sidecars, const Info& info) {
  const bool is_bpe = info.model == ModelKind::Bpe || info.model == ModelKind::Spm;
  const bool is_byte_level = info.spelling == Spelling::ByteLevel;
  const struct {
    NameList<9> classes;
    const char* model;
    bool fits;
  } promises[] = {
      {{"Llama", "CodeLlama", "Gemma"}, "SentencePiece-style BPE", is_bpe && !is_byte_level},
      {{"GPT2", "Qwen2", "Roberta", "Bart", "CodeGen", "GPTNeoX", "Whisper", "CLIP", "Cohere"},
       "byte-level BPE",
       is_bpe && is_byte_level},
      {{"Bert", "DistilBert", "Electra", "MPNet", "MobileBert"},
       "WordPiece",
       info.model == ModelKind::WordPiece},
      {{"T5", "XLMRoberta", "Albert", "XLNet", "Camembert", "MBart", "Pegasus"},
       "Unigram",
       info.model == ModelKind::Unigram},
  };
  for (const auto& promise : promises) {
    if (sidecars.has_class(promise.classes) && !promise.fits) return promise.model;
  }
  return nullptr;
}

}  // namespace tokload::TOKLOAD_DETAIL
