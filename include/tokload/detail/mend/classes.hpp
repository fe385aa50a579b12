// What a tokenizer_class promises. transformers builds its own pipeline around the vocabulary for
// these classes, and swift-transformers picks the model by the class alone.
#pragma once

#include <string_view>

#include "tokload/detail/load/infer/json_folder.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr std::string_view kGenericClass = "PreTrainedTokenizerFast";

/// The kind of model that the sidecars' class stands for, if `spec` is of another; else null.
inline const char* contradicted_model(const Sidecars& sidecars, const Spec& spec) {
  using families::Sort;
  for (const FamilyMatch& match : families_named_by(sidecars)) {
    if (!match->classes.has(sidecars.tokenizer_class()) || fits_json(*match.row, spec)) continue;
    switch (match->sort) {
      case Sort::WordPiece: return "WordPiece";
      case Sort::ByteLevel: return "byte-level BPE";
      case Sort::Unigram: return "Unigram";
      case Sort::PieceBpe: return "SentencePiece-style BPE";
      default: return "BPE that marks the ends of words";
    }
  }
  return nullptr;
}

}  // namespace tokload::TOKLOAD_DETAIL
