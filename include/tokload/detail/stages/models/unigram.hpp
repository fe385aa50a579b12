#pragma once

#include <cfloat>
#include <cmath>
#include <limits>

#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Finds the tokens whose scores have the highest sum (Viterbi).
///
/// The references add up scores along a whole piece of text, and rounding settles near ties, so a
/// word's tokens can depend on the sum before it. `continue_path` takes that sum, and says up to
/// what size of sum its answer is the same, which makes it exact to cut a piece and cache words.
class Unigram final : public Model {
 public:
  Unigram(const spec::Unigram& spec, const SurfaceVocabulary& vocabulary)
      : spec_(spec),
        in_float_(spec.dialect == spec::Unigram::Dialect::SentencePiece),
        forms_(vocabulary.forms()),
        trie_(vocabulary.make_trie([&](std::size_t id) {
          const TokenKind kind = vocabulary.spelled().kinds[id];
          return !in_float_ || kind == TokenKind::Normal || kind == TokenKind::UserDefined;
        })),
        byte_tokens_(vocabulary.byte_tokens(spec.byte_fallback)) {
    set_scores(vocabulary.spelled());
  }

  Status encode(std::string_view word, ModelOutput& out) const override {
    Step* const steps = out.reserve_scratch<Step>(word.size() + 1);
    if (!(in_float_ ? search<float, false>(word, 0, steps) : search<double, false>(word, 0, steps)))
      return no_unknown_token(word);
    emit_path(word, steps, out);
    return {};
  }

  /// Encodes `word` after text whose path has the score `sum`, and updates that. From any sum
  /// smaller in size than `stable_below` the tokens are the same, and `add_score` retraces them.
  Status continue_path(std::string_view word, ModelOutput& out, double& sum,
                       double& stable_below) const {
    Step* const steps = out.reserve_scratch<Step>(word.size() + 1);
    const bool complete =
        in_float_ ? search<float, true>(word, sum, steps) : search<double, true>(word, sum, steps);
    if (!complete) return no_unknown_token(word);
    const double margin = emit_path(word, steps, out);

    // Two paths' sums differ from their true values by at most a rounding a byte each, both here
    // and at the other sum.
    const auto size = static_cast<double>(word.size());
    const double epsilon = in_float_ ? double{FLT_EPSILON} : DBL_EPSILON;
    stable_below = margin / (4 * size * epsilon) - size * largest_score_;
    if (!(std::abs(sum) < stable_below)) stable_below = 0;
    sum = steps[word.size()].best;
    return {};
  }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE double add_score(double sum, TokenId id) const {
    sum += path_scores_[to_u32(id)];
    return in_float_ ? static_cast<float>(sum) : sum;
  }

  /// If not, `character` may be part of a run of unknown ones.
  [[nodiscard]] bool knows(std::string_view character) const {
    return trie_.longest(character).size == character.size();
  }

  [[nodiscard]] std::size_t width(TokenId id) const override {
    const std::string_view form = forms_[to_u32(id)];
    return id == spec_.unk || parse_byte_token(form) ? 0 : form.size();
  }

 private:
  static constexpr double kNoPath = -std::numeric_limits<double>::infinity();

  /// The best path that ends at a position.
  struct Step {
    double best, runner_up;
    std::uint32_t from;
    TokenId id;  ///< kNoToken for an unknown character.
  };

  TOKLOAD_COLD void set_scores(const spec::Vocabulary& vocabulary) {
    Buffer<double> scores = vocabulary.scores.copy();
    double lowest = DBL_MAX, highest = FLT_MIN;
    for (std::size_t id = 0; id < scores.size(); ++id) {
      if (in_float_ && vocabulary.kinds[id] != TokenKind::Normal) continue;
      lowest = std::min(lowest, scores[id]);
      highest = std::max(highest, scores[id]);
    }
    unknown_score_ =
        in_float_ ? static_cast<float>(std::min<double>(lowest, FLT_MAX) - 10) : lowest - 10;
    largest_score_ = std::abs(unknown_score_);
    for (std::size_t id = 0; id < scores.size(); ++id) {
      if (in_float_ && vocabulary.kinds[id] == TokenKind::UserDefined) {
        const auto size = static_cast<float>(vocabulary.spellings()[id].size());
        scores[id] = double{size * static_cast<float>(highest)} - 0.1;
      }
      largest_score_ = std::max(largest_score_, std::abs(scores[id]));
    }
    Buffer<double> by_ending(1, kNoPath);
    by_ending.append(scores.data(), scores.size());
    scores_ = std::move(by_ending);

    Buffer<double> path_scores = std::move(scores);
    if (spec_.unk != kNoToken) path_scores[to_u32(spec_.unk)] = unknown_score_;
    for (std::size_t byte = 0; byte < 256; ++byte) {
      const bool leads = !utf8::is_continuation(static_cast<char>(byte));
      if (byte_tokens_[byte] != kNoToken)
        path_scores[to_u32(byte_tokens_[byte])] = leads ? unknown_score_ : 0;
    }
    path_scores_ = std::move(path_scores);
  }

  /// `Stored` is the type in which the reference keeps sums. Of equal paths the first offered
  /// stays, which is the one with the longest last token.
  template <class Stored, bool KeepsRunnerUp>
  TOKLOAD_NOINLINE bool search(std::string_view word, double sum, Step* steps) const {
    std::fill_n(steps, word.size() + 1, Step{kNoPath, kNoPath, 0, kNoToken});
    steps[0].best = sum;
    // No branch here could be predicted, so a node where no token ends offers kNoPath.
    const auto offer = [](Step& step, double score, std::size_t from, TokenId id) {
      const std::uint32_t better = 0 - std::uint32_t{score > step.best};
      if (KeepsRunnerUp) step.runner_up = greater(step.runner_up, lesser(score, step.best));
      step.best = greater<double>(step.best, static_cast<Stored>(score));
      step.from ^= (step.from ^ to_u32(from)) & better;
      step.id ^= (step.id ^ id) & static_cast<TokenId>(better);
      return better != 0;
    };
    const double* const scores = scores_.data();
    const Trie::Node root = trie_.root();
    const char* const text = word.data();
    for (std::size_t from = 0, char_end = 0; from < word.size(); from = char_end) {
      char_end = from + utf8::char_size(text[from]);
      const double before = steps[from].best;
      Trie::Node node = root;
      std::size_t to = from;
      while (to < char_end && trie_.step(node, text[to])) ++to;
      const bool goes_on = to == char_end;
      if (!goes_on || node.ending == 0) {
        const bool taken =
            offer(steps[char_end], static_cast<Stored>(before + unknown_score_), from, kNoToken);
        if (taken && spec_.unk == kNoToken) return false;
        if (!goes_on) continue;
      }
      do {
        offer(steps[to], before + scores[node.ending], from, node.value());
      } while (to < word.size() && trie_.step(node, text[to++]));
    }
    return true;
  }

  /// Returns the least by which the path beat another, or 0 if its ids do not tell its score.
  double emit_path(std::string_view word, Step* steps, ModelOutput& out) const {
    // Turn the links around, so that `from` leads to the next step.
    double margin = DBL_MAX;
    std::uint32_t next = 0;
    for (std::uint32_t at = to_u32(word.size()); at != 0;) {
      margin = std::min(margin, steps[at].best - steps[at].runner_up);
      const std::uint32_t previous = std::exchange(steps[at].from, next);
      next = std::exchange(at, previous);
    }

    const auto is_unknown = [&](std::uint32_t at) {
      return at != 0 && (steps[at].id == kNoToken || steps[at].id == spec_.unk);
    };
    bool retraceable = true;
    for (std::uint32_t begin = 0, end = next; end != 0; begin = end, end = steps[end].from) {
      if (!is_unknown(end)) {
        const TokenId id = steps[end].id;
        out.add(id, begin, end);
        retraceable &= !spec_.byte_fallback || path_scores_[to_u32(id)] == scores_[to_u32(id) + 1];
        continue;
      }
      const std::uint32_t first_end = end;
      for (retraceable &= steps[end].id == kNoToken; is_unknown(steps[end].from);) {
        end = steps[end].from;
        retraceable &= steps[end].id == kNoToken;
      }
      retraceable &= emit_unknown(word, {begin, end}, out) || end == first_end;
    }
    return retraceable ? margin : 0;
  }

  /// A run of unknown characters is its bytes if all have tokens (the result), or else one token.
  bool emit_unknown(std::string_view word, Range run, ModelOutput& out) const {
    const std::string_view text = word.substr(run.begin, run.size());
    const bool is_unk_itself = text == forms_[to_u32(std::max(spec_.unk, 0))] && !in_float_;
    const auto has_token = [this](char byte) { return byte_tokens_[byte_of(byte)] != kNoToken; };
    if (is_unk_itself || !std::all_of(text.begin(), text.end(), has_token)) {
      out.add(std::max(spec_.unk, 0), run.begin, run.end);
      return false;
    }
    for (const char byte : text) out.add(byte_tokens_[byte_of(byte)], run.begin, run.end);
    return true;
  }

  spec::Unigram spec_;
  bool in_float_;
  Strings forms_;
  Trie trie_;
  std::array<TokenId, 256> byte_tokens_;
  Table<double> scores_;  ///< By a trie node's `ending`.
  /// By id; unk and byte tokens have what an unknown character adds to a path.
  Table<double> path_scores_;
  double unknown_score_ = 0;
  double largest_score_ = 0;  ///< In size.
};

}  // namespace tokload::TOKLOAD_DETAIL
