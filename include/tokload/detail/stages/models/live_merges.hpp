// The merges that can fire. Lists made from rank files or scores hold every way to split a token,
// and about half of those never apply.
//
// If two symbols are neighbours, no merge has crossed their outer ends, so the merges between
// those ends came in the order that they have in that text alone. Hence the two are what the token
// that they spell comes to when it is merged alone, one step before the end. No other pair that
// spells that token ever meets, and dropping it changes no ids.
//
// This merges every token, which takes longer than all the rest of a load.
#pragma once

#include <algorithm>
#include <vector>

#include "tokload/detail/stages/models/merge_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

class LiveMerges {
 public:
  /// A token's spelling must tell the symbols from which it started: the model has no affixes, and
  /// merges neither unk nor the tokens of byte fallback.
  TOKLOAD_NOINLINE static Buffer<spec::Merge> among(RankedMerges& merges) {
    constexpr std::size_t kLongest = 256;  // The time for a token grows with its square.
    LiveMerges finder(merges);
    Buffer<spec::Merge> live;
    TokenId merged = kNoToken;
    for (const spec::Merge merge : merges.list()) {
      const std::string_view token = merges.vocabulary().spellings()[to_u32(merge.result)];
      if (token.size() <= kLongest && std::exchange(merged, merge.result) != merge.result)
        finder.merge_to_two(token);
      if (token.size() > kLongest || finder.ends_with(merge)) live.push_back(merge);
    }
    return live;
  }

 private:
  static constexpr std::uint32_t kNone = MergeTable::kNone;

  struct Symbol {
    std::string_view text;
    std::uint32_t id;
    std::uint32_t rank;  ///< Of its merge with the next.
  };

  explicit LiveMerges(RankedMerges& merges)
      : vocabulary_(merges.vocabulary()),
        table_(merges, SurfaceVocabulary(vocabulary_, Surface::Spelled, store_)) {}

  [[nodiscard]] bool ends_with(spec::Merge merge) const {
    return symbols_.size() == 2 && symbols_[0].id == to_u32(merge.left) &&
           symbols_[1].id == to_u32(merge.right);
  }

  /// Leaves more than two symbols if merging stops early.
  void merge_to_two(std::string_view token) {
    symbols_.clear();
    for (; !token.empty(); token.remove_prefix(symbols_.back().text.size())) {
      const std::string_view character = token.substr(0, utf8::char_size(token[0]));
      symbols_.push_back({character, id_of(character), kNone});
    }
    for (std::size_t at = 0; at < symbols_.size(); ++at) set_rank(at);
    while (symbols_.size() > 2) {
      const auto by_rank = [](const Symbol& a, const Symbol& b) { return a.rank < b.rank; };
      const auto left = std::min_element(symbols_.begin(), symbols_.end(), by_rank);
      if (left->rank == kNone) return;
      left->text = {left->text.data(), left->text.size() + left[1].text.size()};
      left->id = table_.result(left->rank);
      if (left->id == kNone) left->id = id_of(left->text);
      const auto at = static_cast<std::size_t>(left - symbols_.begin());
      symbols_.erase(left + 1);
      set_rank(at);
      if (at > 0) set_rank(at - 1);
    }
  }

  void set_rank(std::size_t at) {
    symbols_[at].rank =
        at + 1 < symbols_.size() ? table_.rank(symbols_[at].id, symbols_[at + 1].id) : kNone;
  }

  [[nodiscard]] std::uint32_t id_of(std::string_view padded) const {
    const TokenId id = vocabulary_.index.find_padded(padded);
    return id == kNoToken ? kNone : to_u32(id);
  }

  const spec::Vocabulary& vocabulary_;
  TableStore store_;
  MergeTable table_;  ///< Of all the merges.
  std::vector<Symbol> symbols_;
};

}  // namespace tokload::TOKLOAD_DETAIL
