// Supplies the order of merging to a GGUF that has lost it: from the tokenizer.json beside it, or
// else from the order of its tokens. Each call returns whether the former gave its stages too.
#pragma once

#include <string_view>

#include "tokload/detail/load/infer/sibling.hpp"
#include "tokload/detail/load/infer/token_order.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr Advice kRestoreOrder{
    Remedy::AddTokenizerJson,
    "put the model's tokenizer.json beside it if it has one, or else convert the model again"};

inline Error lacks_order(std::string_view what) {
  return fail(ErrorCode::MissingFact,
              {what, ", and the order of its tokens does not prove how they merge"}, kRestoreOrder);
}

inline Result<bool> recover_merges(Spec& spec, const Source& source) {
  TOKLOAD_ASSIGN(const bool adopted, adopt_sibling(spec, source, "the lost merges"));
  if (adopted) return true;
  TokenOrder order(spec.vocabulary);
  if (!order.is_proven()) return lacks_order("has no tokenizer.ggml.merges and no scores");
  std::get<spec::Bpe>(spec.model).merges = std::move(order).merges();
  spec.notes.push_back("The file has no merges; the order of its tokens proves them.");
  return false;
}

/// `lack` says what the file has in place of usable scores.
inline Result<bool> recover_scores(Spec& spec, const Source& source, std::string_view lack) {
  TOKLOAD_ASSIGN(const bool adopted, adopt_sibling(spec, source, "the lost merges"));
  if (adopted) return true;
  const TokenOrder order(spec.vocabulary);
  if (!order.is_proven()) return lacks_order(concat({"has no merges and ", lack}));
  spec.vocabulary.scores = order.scores();
  spec.notes.push_back(concat({"The file has no merges and ", lack,
                               "; pairs merge in the order of their ids, runs of spaces last."}));
  return false;
}

}  // namespace tokload::TOKLOAD_DETAIL
