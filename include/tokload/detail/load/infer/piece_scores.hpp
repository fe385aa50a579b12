// What the scores of SentencePiece's pieces show, where a file has kept little else of its model.
#pragma once

#include <cmath>

#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether the scores are a Unigram model's: logarithms of probabilities that add up to at most 1.
/// BPE's are ranks, which lie on whole numbers, or halfway between them in the files of `convert`.
inline bool has_log_probabilities(const spec::Vocabulary& vocabulary) {
  std::size_t ranks = 0, others = 0;
  double sum = 0;
  for (std::size_t id = 0; id < vocabulary.scores.size(); ++id) {
    const double score = vocabulary.scores[id];
    if (vocabulary.kinds[id] != TokenKind::Normal || score == 0) continue;
    if (2 * score != std::floor(2 * score)) {
      ++others;
      sum += std::exp(score);
    } else if (++ranks > vocabulary.size() / 10) {
      return false;
    }
  }
  constexpr double kRoundedOne = 1.05;
  return others > 9 * ranks && others > 1 && sum < kRoundedOne;
}

/// Gives back their kind to the user-defined pieces that were stored as ordinary ones. The trainer
/// puts them before its own pieces, with the score 0; publishers append tags in the same way.
/// A single character needs no kind to be found whole. The scores must not be flat.
inline void restore_user_defined(const spec::Vocabulary& vocabulary, Buffer<TokenKind>& kinds) {
  const Table<double>& scores = vocabulary.scores;
  bool is_before_trained = true;
  for (std::size_t id = 0; id < scores.size(); ++id) {
    if (kinds[id] != TokenKind::Normal) continue;
    // The first merge of BPE has the score -0, which a file may have lost the sign of.
    is_before_trained &= scores[id] == 0 && !std::signbit(scores[id]) && id + 1 < scores.size() &&
                         scores[id + 1] != -1;
    if (scores[id] != 0) continue;
    const std::string_view piece = vocabulary.spellings()[id];
    if (is_before_trained ? utf8::count_chars(piece) > 1 : is_marker(piece))
      kinds[id] = TokenKind::UserDefined;
  }
}

}  // namespace tokload::TOKLOAD_DETAIL
