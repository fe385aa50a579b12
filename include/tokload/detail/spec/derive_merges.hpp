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

namespace deriving {

/// The tokens that merging can make, in the order in which it prefers them.
inline Buffer<TokenId> by_priority(const spec::Vocabulary& vocabulary, spec::Bpe::Order order) {
  const auto goes_first = [&](TokenId a, TokenId b) {
    if (order != spec::Bpe::Order::Scores) return a < b;
    const auto first = priority_of(vocabulary.scores[to_u32(a)]);
    const auto second = priority_of(vocabulary.scores[to_u32(b)]);
    return first != second ? first > second : a < b;
  };
  // Nearly all are in order already, so only the others are sorted.
  Buffer<TokenId> ordered, strays, all;
  ordered.room(vocabulary.size());
  for (TokenId id = 0; to_u32(id) < vocabulary.size(); ++id) {
    if (!is_mergeable(vocabulary.kinds[to_u32(id)])) continue;
    for (; !ordered.empty() && goes_first(id, ordered.back()); ordered.pop_back())
      strays.push_back(ordered.back());
    ordered.push_back(id);
  }
  std::sort(strays.begin(), strays.end(), goes_first);
  all.set_end(std::merge(ordered.begin(), ordered.end(), strays.begin(), strays.end(),
                         all.room(ordered.size() + strays.size()), goes_first));
  return all;
}

/// Tries many cuts of tokens at once, so that no branch depends on whether a part is a token.
class Cuts {
 public:
  explicit Cuts(const spec::Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  /// Adds the merges that make `results`, in their order, and those of one token by their left id.
  TOKLOAD_LOAD_LOOP void add_merges(Span<const TokenId> results, Buffer<spec::Merge>& merges) {
    cuts_.clear();
    for (const TokenId result : results) {
      const std::string_view token = vocabulary_.spellings()[to_u32(result)];
      Cut* cut = cuts_.room(token.size());
      for (std::uint32_t at = 1; at < token.size(); ++at) {
        *cut = {token.data(), at, to_u32(token.size()), {kNoToken, kNoToken, result}};
        cut += utf8::is_continuation(token[at]) ? 0 : 1;
      }
      cuts_.set_end(cut);
    }
    keep_known(&spec::Merge::right);
    keep_known(&spec::Merge::left);
    for (const Cut& cut : cuts_) {
      merges.push_back(cut.merge);
      spec::Merge* at = &merges.back();
      for (; at != merges.begin() && at[-1].result == at->result && at[-1].left > at->left; --at)
        std::swap(at[-1], *at);
    }
  }

 private:
  struct Cut {
    const char* token;
    std::uint32_t at, size;
    spec::Merge merge;
  };

  /// Looks up one side of every cut, and drops the cuts where it is no token that merges.
  TOKLOAD_NOINLINE void keep_known(TokenId spec::Merge::* side) {
    texts_.resize(cuts_.size());
    ids_.resize(cuts_.size());
    std::transform(cuts_.begin(), cuts_.end(), texts_.begin(), [side](const Cut& cut) {
      return side == &spec::Merge::left ? std::string_view(cut.token, cut.at)
                                        : std::string_view(cut.token + cut.at, cut.size - cut.at);
    });
    vocabulary_.index.find_many({texts_.data(), texts_.size()}, ids_.data());
    const TokenKind* const kinds = vocabulary_.kinds.data();
    const TokenId* id = ids_.data();
    Cut* kept = cuts_.begin();
    for (const Cut& cut : cuts_) {
      *kept = cut;
      kept->merge.*side = *id;
      kept += unsigned{*id != kNoToken} & unsigned{is_mergeable(kinds[greater(*id, 0)])};
      ++id;
    }
    cuts_.set_end(kept);
  }

  const spec::Vocabulary& vocabulary_;
  Buffer<Cut> cuts_;
  Buffer<std::string_view> texts_;
  Buffer<TokenId> ids_;
};

}  // namespace deriving

/// The merges that an order by ids or by scores implies: every way to split a token into two
/// others, by the token's priority and then by the left id, as transformers lists them.
inline Buffer<spec::Merge> derive_merges(const spec::Vocabulary& vocabulary,
                                         spec::Bpe::Order order) {
  constexpr std::size_t kBatch = 64;
  const Buffer<TokenId> results = deriving::by_priority(vocabulary, order);
  Buffer<spec::Merge> merges;
  merges.room(results.size() * 5 / 2);
  prefault(merges.data(), results.size() * 3 / 2 * sizeof(spec::Merge));
  deriving::Cuts cuts(vocabulary);
  for (std::size_t first = 0; first < results.size(); first += kBatch)
    cuts.add_merges({&results[first], std::min(kBatch, results.size() - first)}, merges);
  return merges;
}

}  // namespace tokload::TOKLOAD_DETAIL
