// A BPE model's order as the list of merges that JSON and GGUF store.
#pragma once

#include <algorithm>
#include <tuple>

#include "tokload/detail/spec/derive_merges.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A model's merges as a list. Of pieces with equal scores SentencePiece grows the leftmost first,
/// which a list can only imitate by putting longer left parts first.
inline Table<spec::Merge> listed_merges(const spec::Bpe& bpe, const spec::Vocabulary& vocabulary) {
  if (bpe.order == spec::Bpe::Order::Merges) return bpe.merges;
  Buffer<spec::Merge> merges = derive_merges(vocabulary, bpe.order);
  if (bpe.order == spec::Bpe::Order::Scores) {
    const auto key = [&vocabulary](const spec::Merge& merge) {
      return std::tuple(vocabulary.scores[to_u32(merge.result)],
                        vocabulary.spellings()[to_u32(merge.left)].size(),
                        vocabulary.spellings()[to_u32(merge.right)].size(), -merge.result);
    };
    std::sort(merges.begin(), merges.end(),
              [&key](const spec::Merge& a, const spec::Merge& b) { return key(a) > key(b); });
  }
  return merges;
}

/// Whether each merge can be one string: "left right".
inline bool merges_fit_strings(const Table<spec::Merge>& merges, const Strings& spellings) {
  return std::all_of(merges.begin(), merges.end(), [&](const spec::Merge& merge) {
    const std::string_view left = spellings[to_u32(merge.left)];
    return left.find(' ') == left.npos && !starts_with(left, "#version") &&
           spellings[to_u32(merge.right)].find(' ') == left.npos;
  });
}

}  // namespace tokload::TOKLOAD_DETAIL
