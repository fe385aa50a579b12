#pragma once

#include <utility>
#include <variant>

#include "tokload/detail/build/folding.hpp"
#include "tokload/detail/encode/stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a stage asks if a piece comes from the very start of the input, after edits.
inline bool start_needs_origins(const FoldedStages& folded) {
  bool may_be_edited = !folded.normalizers.empty();
  for (const spec::PreTokenizer& stage : folded.pre_tokenizers) {
    const auto* metaspace = std::get_if<spec::Metaspace>(&stage);
    if (may_be_edited && metaspace != nullptr &&
        metaspace->prepend == spec::Metaspace::Prepend::First)
      return true;
    may_be_edited |= metaspace != nullptr || std::holds_alternative<spec::ByteLevel>(stage);
  }
  return false;
}

TOKLOAD_COLD inline Result<Stages> make_stages(const FoldedStages& folded, Edition edition) {
  Stages::Normalizers normalizers;
  for (const spec::Normalizer& normalizer : folded.normalizers) {
    if (const Status made = make_normalizer(normalizer, normalizers, edition); !made) {
      return within("normalizer", made.error());
    }
  }
  auto pre_tokenizers = PreTokenizerMaker::make(
      folded.pre_tokenizers, folded.surface != Surface::Spelled && !folded.in_normalizer, edition);
  if (!pre_tokenizers) return within("pre_tokenizer", pre_tokenizers.error());
  return Stages(std::move(normalizers), std::move(*pre_tokenizers),
                edition == Edition::Tokenizers0 && start_needs_origins(folded));
}

}  // namespace tokload::TOKLOAD_DETAIL
