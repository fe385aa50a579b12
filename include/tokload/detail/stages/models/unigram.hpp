#pragma once

#include <cfloat>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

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
          return !in_float_ || can_match_text(vocabulary.spelled().kinds[id]);
        })),
        byte_tokens_(vocabulary.byte_tokens(spec.byte_fallback)) {
    set_scores(vocabulary.spelled());
  }

  Status encode(std::string_view word, ModelOutput& out) const override {
    const std::optional<Path> path =
        in_float_ ? find_path<float, false>(word, 0, out) : find_path<double, false>(word, 0, out);
    return path ? Status() : no_unknown_token(word);
  }

  /// Encodes `word` after text whose path has the score `sum`, and updates that. From any sum
  /// smaller in size than `stable_below` the tokens are the same, and `add_scores` retraces them.
  Status continue_path(std::string_view word, ModelOutput& out, double& sum,
                       double& stable_below) const {
    const std::optional<Path> path = in_float_ ? find_path<float, true>(word, sum, out)
                                               : find_path<double, true>(word, sum, out);
    if (!path) return no_unknown_token(word);

    // Two paths' sums differ from their true values by at most a rounding a byte each, both here
    // and at the other sum.
    const auto size = static_cast<double>(word.size());
    const double epsilon = in_float_ ? static_cast<double>(FLT_EPSILON) : DBL_EPSILON;
    stable_below = path->margin / (4 * size * epsilon);
    if (in_float_) stable_below = std::min(stable_below, static_cast<double>(kLargestFloatSum));
    stable_below -= size * largest_score_;
    if (!(std::abs(sum) < stable_below)) stable_below = 0;
    sum = path->sum;
    return {};
  }

  [[nodiscard]] double add_scores(double sum, Span<const TokenId> ids) const {
    const auto add_to = [&](auto total) {
      for (const TokenId id : ids) total += static_cast<decltype(total)>(path_scores_[to_u32(id)]);
      return static_cast<double>(total);
    };
    return in_float_ ? add_to(static_cast<float>(sum)) : add_to(sum);
  }

  /// The most by which one token changes a sum.
  [[nodiscard]] double largest_score() const { return largest_score_; }

  /// If not, `character` may be part of a run of unknown ones.
  [[nodiscard]] bool knows(std::string_view character) const {
    return trie_.longest(character).size == character.size();
  }

  [[nodiscard]] std::size_t width(TokenId id) const override {
    const std::string_view form = forms_[to_u32(id)];
    return id == spec_.unk || parse_byte_token(form) ? 0 : form.size();
  }

 private:
  template <class Sum>
  static constexpr Sum kNoPath = -std::numeric_limits<Sum>::infinity();
  /// SentencePiece counts from 0 again where a sum is larger in size than this.
  static constexpr float kLargestFloatSum = 100000;

  /// The best path that ends at a position. `Sum` is the type in which the reference adds.
  template <class Sum>
  struct Step {
    Sum best, runner_up;
    std::uint32_t from;
    TokenId id;  ///< kNoToken for an unknown character.
  };
  struct Path {
    double sum;
    double margin;  ///< As `emit_path` returns it.
  };

  TOKLOAD_COLD void set_scores(const spec::Vocabulary& vocabulary) {
    Buffer<double> scores = vocabulary.scores.copy();
    double lowest = DBL_MAX;
    for (std::size_t id = 0; id < scores.size(); ++id) {
      if (in_float_ && vocabulary.kinds[id] != TokenKind::Normal) continue;
      lowest = std::min(lowest, scores[id]);
    }
    const auto round_to_float = [](double score) {
      return static_cast<double>(static_cast<float>(score));
    };
    unknown_score_ = in_float_ ? round_to_float(std::min(lowest, static_cast<double>(FLT_MAX)) - 10)
                               : lowest - 10;
    largest_score_ = std::abs(unknown_score_);
    for (std::size_t id = 0; id < scores.size(); ++id) {
      const std::size_t size = vocabulary.spellings()[id].size();
      if (in_float_ && vocabulary.kinds[id] == TokenKind::UserDefined)
        scores[id] = round_to_float(0.1 * (static_cast<double>(size) - 1));
      longest_token_ = std::max(longest_token_, size);
      largest_score_ = std::max(largest_score_, std::abs(scores[id]));
    }
    Buffer<double> by_ending(1, kNoPath<double>);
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

  /// Appends the tokens of the best path. There is none if it needs an unk that the model lacks.
  template <class Sum, bool KeepsRunnerUp>
  std::optional<Path> find_path(std::string_view word, double sum, ModelOutput& out) const {
    Step<Sum>* const steps = out.reserve_scratch<Step<Sum>>(word.size() + 1);
    if (!search<Sum, KeepsRunnerUp>(word, static_cast<Sum>(sum), steps)) return std::nullopt;
    return Path{static_cast<double>(steps[word.size()].best), emit_path(word, steps, out)};
  }

  /// Of equal paths the first offered stays, which is the one with the longest last token.
  template <class Sum, bool KeepsRunnerUp>
  TOKLOAD_NOINLINE bool search(std::string_view word, Sum sum, Step<Sum>* steps) const {
    std::fill_n(steps, word.size() + 1, Step<Sum>{kNoPath<Sum>, kNoPath<Sum>, 0, kNoToken});
    steps[0].best = sum;
    // No branch here could be predicted, so a node where no token ends offers kNoPath.
    const auto offer = [](Step<Sum>& step, Sum score, std::size_t from, TokenId id) {
      const std::uint32_t better = 0 - std::uint32_t{score > step.best};
      if (KeepsRunnerUp) step.runner_up = lesser(greater(step.runner_up, score), step.best);
      step.best = greater(step.best, score);
      step.from ^= (step.from ^ to_u32(from)) & better;
      step.id ^= (step.id ^ id) & static_cast<TokenId>(better);
      return better != 0;
    };
    const double* const scores = scores_.data();
    const Trie::Node root = trie_.root();
    const char* const text = word.data();
    for (std::size_t from = 0, char_end = 0; from < word.size(); from = char_end) {
      char_end = from + utf8::char_size(text[from]);
      if constexpr (std::is_same_v<Sum, float>) {
        if (std::abs(steps[from].best) > kLargestFloatSum)
          count_from_zero(steps + from, std::min(longest_token_, word.size() - from));
      }
      const Sum before = steps[from].best;
      Trie::Node node = root;
      std::size_t to = from;
      while (to < char_end && trie_.step(node, text[to])) ++to;
      const bool goes_on = to == char_end;
      if (!goes_on || node.ending == 0) {
        const bool taken =
            offer(steps[char_end], before + static_cast<Sum>(unknown_score_), from, kNoToken);
        if (taken && spec_.unk == kNoToken) return false;
        if (!goes_on) continue;
      }
      do {
        offer(steps[to], before + static_cast<Sum>(scores[node.ending]), from, node.value());
      } while (to < word.size() && trie_.step(node, text[to++]));
    }
    return true;
  }

  /// Takes the sum of `steps[0]` from it, and from the `ahead` steps after it.
  static void count_from_zero(Step<float>* steps, std::size_t ahead) {
    const float sum = steps[0].best;
    for (std::size_t at = 0; at <= ahead; ++at) steps[at].best -= sum;
  }

  /// Returns the least by which the path beat another, or 0 if its ids do not tell its score.
  template <class Sum>
  double emit_path(std::string_view word, Step<Sum>* steps, ModelOutput& out) const {
    // Turn the links around, so that `from` leads to the next step.
    double margin = DBL_MAX;
    std::uint32_t next = 0;
    for (std::uint32_t at = to_u32(word.size()); at != 0;) {
      margin = std::min(
          margin, static_cast<double>(steps[at].best) - static_cast<double>(steps[at].runner_up));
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
  std::size_t longest_token_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
