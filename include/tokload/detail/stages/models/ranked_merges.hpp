#pragma once

#include <optional>

#include "tokload/detail/spec/derive_merges.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// To SentencePiece's BPE, a character is unknown if only a control or an unused piece spells it.
inline bool withholds(const spec::Bpe& model, TokenKind kind) {
  return model.order == spec::Bpe::Order::Scores &&
         (kind == TokenKind::Control || kind == TokenKind::Unused);
}

/// A model's merges with their ranks, worked out on first use.
///
/// Two symbols are only ever neighbours as the last but one step of encoding their bytes alone, so
/// of the merges that make one token only one can apply, and neighbouring ones may share a rank.
/// Where tokens are then made in the order of their ids, the id itself serves as the rank.
class RankedMerges {
 public:
  RankedMerges(const spec::Bpe& model, const spec::Vocabulary& vocabulary)
      : model_(model), vocabulary_(vocabulary) {}

  [[nodiscard]] const spec::Vocabulary& vocabulary() const { return vocabulary_; }
  /// Whether SentencePiece would split this token up again after merging.
  [[nodiscard]] bool is_undone(TokenId id) const {
    return model_.order == Order::Scores && vocabulary_.kinds[to_u32(id)] == TokenKind::Unused;
  }

  [[nodiscard]] bool is_withheld(std::uint32_t id) const {
    return withholds(model_, vocabulary_.kinds[id]);
  }

  const Table<spec::Merge>& list() {
    if (!merges_) prepare();
    return *merges_;
  }
  bool ranks_are_ids() {
    list();
    return ranks_are_ids_;
  }

  /// `some` are of `list()`, in its order.
  void keep_only(Table<spec::Merge> some) { merges_ = std::move(some); }

  /// Calls `visit(merge, rank)` in order.
  template <class Visit>
  TOKLOAD_ALWAYS_INLINE void for_each(const Visit& visit) {
    const Table<spec::Merge>& merges = list();
    const bool by_id = ranks_are_ids_;
    std::uint32_t rank = 0;
    for (const spec::Merge* merge = merges.begin(); merge != merges.end(); ++merge) {
      if (by_id) {
        rank = to_u32(merge->result);
      } else if (merge != merges.begin()) {
        rank += ties(merge[-1], *merge) ? 0U : 1U;
      }
      visit(*merge, rank);
    }
  }

  Status status;  ///< Whether the list could be worked out.

 private:
  using Order = spec::Bpe::Order;

  TOKLOAD_NOINLINE void prepare() {
    if (model_.order != Order::Merges) status = check_split_work(vocabulary_);
    const bool derives = model_.order != Order::Merges && status;
    merges_ = derives ? derive_merges(vocabulary_, model_.order) : model_.merges;
    // With affixes, a token's spelling does not tell the symbols from which it started.
    one_way_to_a_token_ = model_.continuing_prefix.empty() && model_.end_suffix.empty();
    const auto by_result = [](spec::Merge a, spec::Merge b) { return a.result < b.result; };
    ranks_are_ids_ = one_way_to_a_token_ && model_.order != Order::Scores &&
                     std::is_sorted(merges_->begin(), merges_->end(), by_result);
  }

  [[nodiscard]] bool ties(spec::Merge a, spec::Merge b) const {
    if (model_.order != Order::Scores) return one_way_to_a_token_ & (a.result == b.result);
    // Scores have the same priority if they have the same bits.
    return load<std::uint64_t>(&vocabulary_.scores[to_u32(a.result)]) ==
           load<std::uint64_t>(&vocabulary_.scores[to_u32(b.result)]);
  }

  const spec::Bpe& model_;
  const spec::Vocabulary& vocabulary_;
  std::optional<Table<spec::Merge>> merges_;
  bool one_way_to_a_token_ = false, ranks_are_ids_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
