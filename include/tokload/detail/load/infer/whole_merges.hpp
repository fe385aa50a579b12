// Tells from the vocabulary whether a list of merges has lost its end.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/infer/pattern_evidence.hpp"
#include "tokload/detail/load/infer/whole_list.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline bool splits_in_two(const spec::Vocabulary& vocabulary, std::string_view token) {
  for (std::size_t cut = 1; cut < std::min<std::size_t>(token.size(), 512); ++cut) {
    if (vocabulary.index.find_padded(token.substr(0, cut)) != kNoToken &&
        vocabulary.index.find_padded(token.substr(cut)) != kNoToken) {
      return true;
    }
  }
  return false;
}

/// merges.txt that is cut off at the end of a line is still well-formed. It shows in tokens that
/// no merge makes, though two others would join into them. Healthy files have a few of those, but
/// neither many nor a run of them after the last that a merge makes. One is too many if the last
/// line stops short, or a published vocabulary's last merge is missing.
TOKLOAD_COLD inline Status check_merges_are_whole(const Spec& spec, const File& file,
                                                  const KnownVocabulary* known) {
  const spec::Vocabulary& vocabulary = spec.vocabulary;
  Buffer<std::uint8_t> explained = made_by_merging(spec);
  std::size_t tail = explained.size();
  while (tail > 0 && explained[tail - 1] == 0) --tail;
  for (const AddedToken& token : spec.added_tokens) {
    if (to_u32(token.id) < explained.size()) explained[to_u32(token.id)] = 1;
  }
  std::size_t joinable = 0, in_tail = 0, joinable_in_tail = 0;
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    std::string_view token = vocabulary.spellings()[id];
    if (explained[id] != 0 || is_marker(token)) continue;
    const std::size_t suffix = ends_with(token, kEndOfWord) ? kEndOfWord.size() : 0;
    if (utf8::count_chars(token) < suffix + 2) continue;
    const bool joins = splits_in_two(vocabulary, token);
    joinable += joins;
    in_tail += id >= tail;
    joinable_in_tail += joins && id >= tail;
  }
  const TokenId last_merged = known != nullptr ? known->last_merged : kNoToken;
  const bool is_suspect =
      ends_within_line(file) || (last_merged != kNoToken && explained[to_u32(last_merged)] == 0);
  const std::size_t allowed = is_suspect ? 0 : vocabulary.size() / 50;
  if (joinable <= allowed && joinable_in_tail * 10 <= in_tail * 9) return {};
  return fail(ErrorCode::Malformed, {"merges.txt is cut off or belongs to another vocabulary: ",
                                     joinable, " tokens have no merge that makes them"});
}

}  // namespace tokload::TOKLOAD_DETAIL
