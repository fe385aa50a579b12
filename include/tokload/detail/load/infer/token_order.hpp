// Recovers lost merges or scores from the order of the tokens. Training gives each new token the
// next id, so a vocabulary that is still in that order proves it: encoded with earlier tokens
// only, each token ends as two parts, which are its merge.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "tokload/detail/spec/derive_merges.hpp"
#include "tokload/detail/spec/spec.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A conversion from tokenizer.json gives every token the same score.
inline bool has_usable_scores(const spec::Vocabulary& vocabulary) {
  const double* first = nullptr;
  for (std::size_t id = 0; id < vocabulary.scores.size(); ++id) {
    if (vocabulary.kinds[id] != TokenKind::Normal) continue;
    if (first == nullptr) first = &vocabulary.scores[id];
    if (vocabulary.scores[id] != *first) return true;
  }
  return false;
}

class TokenOrder {
 public:
  TOKLOAD_COLD explicit TokenOrder(spec::Vocabulary vocabulary)
      : vocabulary_(std::move(vocabulary)) {
    if (!check_split_work(vocabulary_)) return;
    std::size_t tried = 0;
    const std::size_t hopeless = vocabulary_.size() / 100;
    for (std::size_t id = 0; id < vocabulary_.size() && failures_ <= hopeless; ++id) {
      const std::string_view token = vocabulary_.spellings()[id];
      if (vocabulary_.kinds[id] != TokenKind::Normal || utf8::count_chars(token) < 2) continue;
      ++tried;
      if (!prove(static_cast<TokenId>(id), token)) ++failures_;
    }
    is_proven_ = tried > 0 && failures_ <= hopeless && failures_ * 100 <= tried;
  }

  /// Whether at most one token in a hundred contradicts it.
  [[nodiscard]] bool is_proven() const { return is_proven_; }

  /// If any token did, the vocabulary came from a rank file, and every way to make a token counts.
  [[nodiscard]] Table<spec::Merge> merges() && {
    if (failures_ != 0) return derive_merges(vocabulary_, spec::Bpe::Order::Ids);
    return std::move(merges_);
  }

  /// Scores for a SentencePiece vocabulary: by id, but runs of spaces last, as Llama's are.
  [[nodiscard]] TOKLOAD_COLD Table<double> scores() const {
    Buffer<double> scores;
    for (std::size_t id = 0; id < vocabulary_.size(); ++id) {
      scores.push_back(is_space_run(vocabulary_.spellings()[id]) ? -1e9 : -static_cast<double>(id));
    }
    return scores;
  }

 private:
  static constexpr std::int64_t kNever = INT64_MAX;
  static constexpr std::size_t kLongest = 1024;  // The time for a token grows with its square.

  static bool is_space_run(std::string_view token) {
    if (token.size() <= utf8::kSpaceMark.size()) return false;
    while (starts_with(token, utf8::kSpaceMark)) token.remove_prefix(utf8::kSpaceMark.size());
    return token.empty();
  }

  /// When the token `text` is made, if it is one.
  [[nodiscard]] std::int64_t turn_of(std::string_view text) const {
    const TokenId id = vocabulary_.index.find_padded(text);
    if (id == kNoToken || vocabulary_.kinds[to_u32(id)] != TokenKind::Normal) return kNever;
    return is_space_run(text) ? std::int64_t{limits::kTokens} + to_u32(text.size()) : id;
  }

  TOKLOAD_NOINLINE bool prove(TokenId id, std::string_view token) {
    if (token.size() > kLongest) return false;
    starts_.clear();
    for (std::size_t at = 0; at <= token.size(); ++at) {
      if (at == token.size() || !utf8::is_continuation(token[at])) starts_.push_back(to_u32(at));
    }
    const auto parts = [&](std::size_t first, std::size_t count) {
      return token.substr(starts_[first], starts_[first + count] - starts_[first]);
    };
    turns_.clear();  // Of the pair that starts at each part.
    for (std::size_t at = 0; at + 2 < starts_.size(); ++at) turns_.push_back(turn_of(parts(at, 2)));

    for (const std::int64_t own_turn = turn_of(token); turns_.size() > 1;) {
      std::int64_t* const first = std::min_element(turns_.begin(), turns_.end());
      if (*first >= own_turn) return false;
      const auto at = static_cast<std::size_t>(first - turns_.begin());
      turns_.set_end(std::copy(first + 1, turns_.end(), first));
      starts_.set_end(std::copy(&starts_[at + 2], starts_.end(), &starts_[at + 1]));
      if (at > 0) turns_[at - 1] = turn_of(parts(at - 1, 2));
      if (at < turns_.size()) turns_[at] = turn_of(parts(at, 2));
    }
    const spec::Merge merge{vocabulary_.index.find_padded(parts(0, 1)),
                            vocabulary_.index.find_padded(parts(1, 1)), id};
    if (merge.left == kNoToken || merge.right == kNoToken) return false;
    merges_.push_back(merge);
    return true;
  }

  spec::Vocabulary vocabulary_;
  Buffer<spec::Merge> merges_;
  Buffer<std::uint32_t> starts_;
  Buffer<std::int64_t> turns_;
  std::size_t failures_ = 0;
  bool is_proven_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
