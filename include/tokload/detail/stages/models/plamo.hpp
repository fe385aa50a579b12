#pragma once

#include <cmath>

#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// PLaMo's Unigram. It sums whole numbers, so the text around a word has no effect on it, and it
/// searches from the end, so of equal paths the one with the longest first token wins.
class Plamo final : public Model {
 public:
  TOKLOAD_COLD explicit Plamo(const SurfaceVocabulary& vocabulary)
      : forms_(vocabulary.forms()),
        trie_(vocabulary.make_trie(
            [&](std::size_t id) { return vocabulary.spelled().kinds[id] == TokenKind::Normal; })),
        byte_tokens_(vocabulary.byte_tokens(true)) {
    for (const double score : vocabulary.spelled().scores)
      scores_.push_back(std::llround(std::clamp(score, -1e4, 1e4) * kScale));
  }

  Status encode(std::string_view word, ModelOutput& out) const override {
    Step* const steps = out.reserve_scratch<Step>(word.size() + 1);
    steps[word.size()].best = 0;
    for (std::size_t end = word.size(); end != 0;) {
      const std::size_t begin = utf8::char_start(word, end - 1);
      Step step{steps[end].best + kUnknownScore, to_u32(end), kNoToken};
      Trie::Node node = trie_.root();
      for (std::size_t to = begin; to < word.size() && trie_.step(node, word[to++]);) {
        if (node.ending == 0) continue;
        const std::int64_t sum = steps[to].best + scores_[to_u32(node.value())];
        if (sum >= step.best) step = {sum, to_u32(to), node.value()};
      }
      steps[end = begin] = step;
    }
    for (std::size_t at = 0; at < word.size(); at = steps[at].end) {
      const Step step = steps[at];
      if (step.id != kNoToken) {
        out.add(step.id, at, step.end);
        continue;
      }
      const std::string_view character = word.substr(at, step.end - at);
      for (const char byte : character) {
        if (byte_tokens_[byte_of(byte)] == kNoToken) return no_unknown_token(character);
        out.add(byte_tokens_[byte_of(byte)], at, step.end);
      }
    }
    return {};
  }

  [[nodiscard]] std::size_t width(TokenId id) const override {
    const std::string_view form = forms_[to_u32(id)];
    return parse_byte_token(form) ? 0 : form.size();
  }

 private:
  static constexpr double kScale = 1e4;
  static constexpr std::int64_t kUnknownScore = -10'000'000;

  /// The best path that starts at a position.
  struct Step {
    std::int64_t best;
    std::uint32_t end;  ///< Of its first token.
    TokenId id;         ///< kNoToken for a character that falls back on its bytes.
  };

  Strings forms_;
  Trie trie_;
  std::array<TokenId, 256> byte_tokens_;
  Buffer<std::int64_t> scores_;
};

}  // namespace tokload::TOKLOAD_DETAIL
