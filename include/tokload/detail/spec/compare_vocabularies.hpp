// Whether two sources hold the same vocabulary.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tokload/detail/spec/spec.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// How closely a vocabulary follows a source's. Each allows less than the one before it.
enum class Likeness : std::uint8_t {
  Different,
  /// As a converter may leave it: it also may end sooner, fill the source's holes with special or
  /// repeated tokens, and have real spaces in user-defined pieces.
  Converted,
  /// It has every id of the source's model, with the same ordinary tokens. It may rename added
  /// tokens, as fine-tunes do, and go on with special ones or padding.
  SameOrdinaryTokens,
  Identical,
};

struct VocabularyComparison {
  Likeness likeness;
  std::size_t id = 0;  ///< If they are Different, the first id that shows it, and its spellings.
  std::string_view ours = {}, theirs = {};
};

inline VocabularyComparison compare_vocabularies(const spec::Vocabulary& ours, const Spec& source) {
  const spec::Vocabulary& theirs = source.vocabulary;
  std::vector<bool> is_added(std::max(ours.size(), source.vocab_size()));
  for (const AddedToken& token : source.added_tokens) is_added[to_u32(token.id)] = true;

  Likeness likeness = theirs.size() > ours.size() ? Likeness::Converted : Likeness::Identical;
  for (std::size_t id = 0; id < ours.size(); ++id) {
    const bool is_beyond = id >= theirs.size(), is_ordinary = ours.kinds[id] == TokenKind::Normal;
    const std::string_view our = ours.spellings()[id],
                           their = is_beyond ? "" : theirs.spellings()[id];
    if (!is_beyond && our == their) continue;
    if (is_added[id] || (is_beyond && !is_ordinary)) {
      likeness = std::min(likeness, Likeness::SameOrdinaryTokens);
      continue;
    }
    const bool fills_hole =
        their.empty() && (!is_ordinary || our.empty() || theirs.find(our) != kNoToken);
    const bool has_spaces = ours.kinds[id] == TokenKind::UserDefined && our.find(' ') != our.npos;
    if (!fills_hole && !has_spaces) return {Likeness::Different, id, our, their};
    likeness = Likeness::Converted;
  }
  return {likeness};
}

}  // namespace tokload::TOKLOAD_DETAIL
