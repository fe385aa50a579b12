// The words of a Unigram path that runs on through a whole piece of text.
//
// Rounding makes a word's tokens depend on the score before it, so words are taken in order, and
// what the cache holds for one is right only up to a size of that score. Most words are far from
// that bound. So a run of them is checked against the most that the score could have grown to, and
// the true score is added up afterwards, in one loop over the run's pieces.
#pragma once

#include <cmath>

#include "tokload/detail/encode/workspace.hpp"
#include "tokload/detail/stages/models/make_model.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A word's cells in the cache of such a model: its pieces, and then a bound on the score.
class CachedPath {
 public:
  explicit CachedPath(Span<const Cell> cells) : cells_(cells) {}

  /// Makes cells of `pieces`, which are right after any score below `stable_below` in size.
  static void add_bound(Buffer<Cell>& pieces, double stable_below) {
    // Rounded down.
    const auto bound = static_cast<float>(std::min(stable_below, 1e30) * 0.999999);
    pieces.push_back(load<Cell>(&bound));
  }

  [[nodiscard]] bool exists() const { return !cells_.empty(); }
  [[nodiscard]] bool holds_after(double score) const {
    return exists() && std::abs(score) < static_cast<double>(load<float>(cells_.end() - 1));
  }
  [[nodiscard]] Span<const TokenId> pieces() const { return cells_.first(cells_.size() - 1); }

 private:
  Span<const Cell> cells_;
};

class PathWords {
 public:
  PathWords(const BuiltModel& built, WordCache& cache, Workspace& space)
      : path_(*built.path),
        renumbered_(built.renumbered),
        cache_(cache),
        space_(space),
        ids_(space.scratch.queue.staged()) {}

  /// Stages the words' ids, and moves the workspace's score on.
  TOKLOAD_NOINLINE Status encode(const char* text, Span<const Range> words) {
    std::array<IdQueue::Probe, IdQueue::kBatch> probes;
    IdQueue::start_probes(text, words, space_.cache.short_words().homes(), probes.data());
    for (std::size_t done = 0; done < words.size();) {
      const std::size_t count = add_run({&probes[done], words.size() - done});
      done += count;
      if (count != 0) continue;
      const bool is_short = ShortWords::find(*probes[done].home, probes[done].key).count != 0;
      TOKLOAD_TRY(encode_other({text + words[done].begin, words[done].size()}, is_short));
      ++done;
    }
    if (!has_news_) return {};
    if (WordCache::Writer writer(cache_); writer) writer.renew(crowded_out_);
    space_.cache.follow(cache_);
    return {};
  }

 private:
  /// Adds the first words, as far as the table of short words surely has them right. Returns how
  /// many.
  TOKLOAD_ALWAYS_INLINE std::size_t add_run(Span<const IdQueue::Probe> probes) {
    TokenId* end = ids_.room(probes.size() * ShortWords::kMostCells);
    // A word has one piece fewer than it has cells, which leaves room for rounding.
    const double most_per_word = ShortWords::kMostCells * path_.largest_score();
    double most = std::abs(space_.path_score);
    std::size_t count = 0;
    for (; count < probes.size(); ++count, most += most_per_word) {
      const ShortWords::Found found = ShortWords::find(*probes[count].home, probes[count].key);
      const CachedPath known({found.cells, found.count});
      if (!known.holds_after(most)) break;
      std::memcpy(end, found.cells, sizeof(ShortWords::Entry::cells));
      end += known.pieces().size();
    }
    keep_pieces(end);
    return count;
  }

  /// Makes ids of the pieces that lie from the end of the ids to `end`, and adds up their scores.
  TOKLOAD_ALWAYS_INLINE void keep_pieces(TokenId* end) {
    const Span<TokenId> pieces(ids_.end(), static_cast<std::size_t>(end - ids_.end()));
    ids_.set_end(end);
    space_.path_score = path_.add_scores(space_.path_score, pieces);
    if (renumbered_ == nullptr) return;
    for (TokenId& piece : pieces) piece = renumbered_->id_of(piece);
  }

  /// Adds a word that `add_run` could not, from the table of long words or else from the model.
  TOKLOAD_NOINLINE Status encode_other(std::string_view word, bool is_among_short) {
    Buffer<WordLine>& lines = space_.scratch.word_lines;
    lines.clear();
    const std::uint64_t hash = append_lines(word, lines);
    const LongWords::Key key{lines.data(), to_u32(word.size()), hash};
    const LongWords& long_words = space_.cache.long_words();
    const CachedPath known(long_words.cells_of(key, long_words.find_slot(key)));
    if (known.holds_after(space_.path_score)) {
      if (ShortWords::suits(word.size(), known.pieces().size() + 1)) {
        ++crowded_out_;
        has_news_ = true;
      }
      keep_pieces(copy_cells(known.pieces(), ids_.room(known.pieces().size())));
      return {};
    }

    ModelOutput& output = space_.scratch.model;
    output.clear(renumbered_ != nullptr);
    double stable_below = 0;
    TOKLOAD_TRY(path_.continue_path(word, output, space_.path_score, stable_below));
    ids_.append(output.ids.data(), output.ids.size());
    if (renumbered_ != nullptr) {
      renumbered_->renumber(word, Span<TokenId>(ids_).from(ids_.size() - output.ids.size()),
                            output.spans.data());
      const auto varies = [this](TokenId piece) { return renumbered_->depends_on_text(piece); };
      if (std::any_of(output.ids.begin(), output.ids.end(), varies)) return {};
    }
    if (stable_below <= 0 || is_among_short || known.exists()) return {};

    CachedPath::add_bound(output.ids, stable_below);
    if (WordCache::Writer writer(cache_); writer) writer.insert(key, output.ids);
    has_news_ = true;
    return {};
  }

  const Unigram& path_;
  const Renumbered* renumbered_;
  WordCache& cache_;
  Workspace& space_;
  Buffer<TokenId>& ids_;
  bool has_news_ = false;  ///< For the cache.
  std::size_t crowded_out_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
