// The list of merges that stands for an order by ids or by scores.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a model that merges by id or by score can make, or merge, a token of this kind.
constexpr bool is_mergeable(TokenKind kind) {
  return kind == TokenKind::Normal || kind == TokenKind::Unused;
}

/// What SentencePiece's BPE orders merges by, the highest first. It puts 0 above -0.
inline std::pair<double, bool> priority_of(double score) { return {score, !std::signbit(score)}; }

/// Comes before `derive_merges`, whose time for a token grows with the square of its length.
inline Status check_split_work(const spec::Vocabulary& vocabulary) {
  std::uint64_t work = 0;
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    const std::uint64_t size = vocabulary.spellings()[id].size();
    work += size * size;
  }
  if (work <= limits::kSplitWork) return {};
  return fail(
      ErrorCode::LimitExceeded,
      {"the tokens are too long to find their merges: the squares of their lengths add up to ",
       work, ", and the limit is ", limits::kSplitWork});
}

/// The merges that an order by ids or by scores implies: every way to split a token into two
/// others, by the token's priority and then by the left id, as transformers lists them.
inline Buffer<spec::Merge> derive_merges(const spec::Vocabulary& vocabulary,
                                         spec::Bpe::Order order) {
  const auto mergeable = [&](TokenId id) {
    return id != kNoToken && is_mergeable(vocabulary.kinds[to_u32(id)]);
  };
  Buffer<TokenId> results;
  for (TokenId id = 0; to_u32(id) < vocabulary.size(); ++id) {
    if (mergeable(id)) results.push_back(id);
  }
  if (order == spec::Bpe::Order::Scores) {
    std::sort(results.begin(), results.end(), [&scores = vocabulary.scores](TokenId a, TokenId b) {
      const auto first = priority_of(scores[to_u32(a)]), second = priority_of(scores[to_u32(b)]);
      return first != second ? first > second : a < b;
    });
  }

  Buffer<spec::Merge> merges;
  merges.room(results.size() * 5 / 2);
  for (const TokenId result : results) {
    const std::string_view token = vocabulary.spellings()[to_u32(result)];
    const std::size_t first = merges.size();
    for (std::size_t cut = 1; cut < token.size(); ++cut) {
      if (utf8::is_continuation(token[cut])) continue;
      // The longer part is the likelier to be absent.
      const bool left_first = 2 * cut > token.size();
      const std::string_view left = token.substr(0, cut), right = token.substr(cut);
      const TokenId longer = vocabulary.index.find_padded(left_first ? left : right);
      if (!mergeable(longer)) continue;
      const TokenId shorter = vocabulary.index.find_padded(left_first ? right : left);
      if (!mergeable(shorter)) continue;
      merges.push_back({left_first ? longer : shorter, left_first ? shorter : longer, result});
      for (std::size_t at = merges.size() - 1; at > first && merges[at].left < merges[at - 1].left;
           --at) {
        std::swap(merges[at], merges[at - 1]);
      }
    }
  }
  return merges;
}

}  // namespace tokload::TOKLOAD_DETAIL
