// The words of a Unigram path that runs on through a whole piece of text.
//
// Rounding makes a word's tokens depend on the score before it, so words are taken one at a time,
// and what the cache holds for one is right only up to a size of that score.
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
    return exists() && std::abs(score) < double{load<float>(cells_.end() - 1)};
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
    constexpr std::ptrdiff_t kAhead = 12;
    const ShortWords::Homes homes = space_.cache.short_words().homes();
    double score = space_.path_score;
    for (const Range& range : words) {
      const Range later = (&range)[lesser(kAhead, words.end() - &range - 1)];
      prefetch(homes.of(ShortWords::key_of(text + later.begin, later.size())));

      const ShortKey key = ShortWords::key_of(text + range.begin, range.size());
      const ShortWords::Found found = ShortWords::find(*homes.of(key), key);
      const CachedPath known({found.cells, found.count});
      if (known.holds_after(score)) {
        std::memcpy(ids_.room(ShortWords::kMostCells), found.cells,
                    sizeof(ShortWords::Entry::cells));
        score = retrace(known.pieces(), score);
      } else {
        space_.path_score = score;
        TOKLOAD_TRY(encode_other({text + range.begin, range.size()}, known.exists()));
        score = space_.path_score;
      }
    }
    space_.path_score = score;
    space_.cache.follow(cache_);
    return {};
  }

 private:
  /// Keeps the copy of `pieces` that lies past the end of the ids, and returns the score after
  /// them.
  TOKLOAD_ALWAYS_INLINE double retrace(Span<const TokenId> pieces, double score) {
    const Span<TokenId> copy(ids_.end(), pieces.size());
    ids_.set_end(copy.end());
    for (const TokenId piece : pieces) score = path_.add_score(score, piece);
    if (renumbered_ == nullptr) return score;
    for (TokenId& id : copy) id = renumbered_->id_of(id);
    return score;
  }

  TOKLOAD_NOINLINE Status encode_other(std::string_view word, bool is_among_short) {
    Buffer<WordLine>& lines = space_.scratch.word_lines;
    lines.clear();
    const std::uint64_t hash = append_lines(word, lines);
    const LongWords::Key key{lines.data(), to_u32(word.size()), hash};
    const LongWords& long_words = space_.cache.long_words();
    const CachedPath known(long_words.cells_of(key, long_words.find_slot(key)));
    if (known.holds_after(space_.path_score)) {
      copy_cells(known.pieces(), ids_.room(known.pieces().size()));
      space_.path_score = retrace(known.pieces(), space_.path_score);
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
    if (WordCache::Writer writer(cache_); writer) {
      writer.insert(key, output.ids);
      writer.renew();
    }
    return {};
  }

  const Unigram& path_;
  const Renumbered* renumbered_;
  WordCache& cache_;
  Workspace& space_;
  Buffer<TokenId>& ids_;
};

}  // namespace tokload::TOKLOAD_DETAIL
