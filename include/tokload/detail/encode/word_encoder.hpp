#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>

#include "tokload/detail/encode/workspace.hpp"
#include "tokload/detail/stages/models/make_model.hpp"
#include "tokload/detail/support/lazy.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Pieces to ids: the thread's cache first, and the model for what that lacks.
class WordEncoder {
 public:
  explicit WordEncoder(BuiltModel built) : built_(std::move(built)), number_(next_number()) {}

  [[nodiscard]] const BuiltModel& built() const { return built_; }

  /// Empties the workspace's results and its queue.
  void start(Workspace& space) const {
    space.cache.select(number_);
    EncodeScratch& scratch = space.scratch;
    scratch.queue.clear();
    scratch.ids.clear();
    scratch.offsets.clear();
    scratch.word_ids.clear();
    scratch.text_ends.clear();
  }

  /// Moves what is in the queue to the workspace's ids.
  Status flush(Workspace& space) const {
    EncodeScratch& scratch = space.scratch;
    return scratch.queue.flush(*built_.model, space.cache, scratch.model, scratch.ids,
                               scratch.text_ends);
  }

  /// Adds to the queue. With `continues`, a piece at the start of `text` carries on the last piece
  /// of the call before.
  Status enqueue(const char* text, Span<const Range> pieces, bool continues,
                 Workspace& space) const {
    if (!built_.junctions) return encode_words(text, pieces, space);
    Buffer<Range>& words = space.scratch.words;
    for (const Range piece : pieces) {
      if (!continues || piece.begin != 0) space.path_score = 0;
      for (std::uint32_t start = piece.begin, at = start + 1; start != piece.end;) {
        const std::uint32_t window_end = std::min(piece.end, at + kWindow);
        words.clear();
        built_.junctions->cut(text, {std::exchange(at, window_end), window_end}, start, words);
        if (window_end == piece.end) words.push_back({std::exchange(start, piece.end), piece.end});
        TOKLOAD_TRY(built_.path != nullptr ? follow_path(text, words, space)
                                           : encode_words(text, words, space));
      }
    }
    return {};
  }

  /// Runs the model itself, for the spans of its tokens. A path starts from `path_score`.
  Status encode_with_spans(std::string_view piece, double path_score, ModelOutput& out) const {
    out.clear(true);
    if (built_.path == nullptr) return built_.model->encode(piece, out);
    double stable_below = 0;
    TOKLOAD_TRY(built_.path->continue_path(piece, out, path_score, stable_below));
    if (built_.renumbered != nullptr) built_.renumbered->renumber(piece, out.ids, out.spans.data());
    return {};
  }

  /// Model::width for each id.
  [[nodiscard]] const Buffer<std::uint16_t>& widths() const {
    return widths_.get([this] {
      Buffer<std::uint16_t> widths;
      for (TokenId id = 0; to_u32(id) < built_.forms.size(); ++id) {
        widths.push_back(static_cast<std::uint16_t>(built_.model->width(id)));
      }
      return widths;
    });
  }

 private:
  static constexpr std::uint32_t kWindow = 6144;
  static constexpr std::size_t kBatch = 512;

  /// Never reused, so a cache cannot mistake a new tokenizer for one that is gone. Shared libraries
  /// may each have a counter and yet pass tokenizers around, so each counts from its own address.
  static std::uint64_t next_number() {
    static std::atomic<std::uint64_t> last{mix({reinterpret_cast<std::uintptr_t>(&last), 0})};
    return ++last;
  }

  Status encode_words(const char* text, Span<const Range> words, Workspace& space) const {
    IdQueue& queue = space.scratch.queue;
    for (std::size_t first = 0; first < words.size(); first += kBatch) {
      if (queue.is_full()) TOKLOAD_TRY(flush(space));
      queue.add_words(text, words.from(first).first(std::min(kBatch, words.size() - first)),
                      space.cache);
    }
    return {};
  }

  /// The cache holds a word's ids and then, as the bits of a float, the size of score below which
  /// they are right.
  TOKLOAD_NOINLINE Status follow_path(const char* text, Span<const Range> words,
                                      Workspace& space) const {
    WordCache& cache = space.cache;
    ModelOutput& model = space.scratch.model;
    if (space.scratch.queue.is_full()) TOKLOAD_TRY(flush(space));
    Buffer<TokenId>& ids = space.scratch.queue.staged(cache);
    const Renumbered* const renumbered = built_.renumbered;
    double score = space.path_score;
    for (const Range& range : words) {
      constexpr std::ptrdiff_t kAhead = 12;
      const Range later = (&range)[lesser(kAhead, words.end() - &range - 1)];
      cache.prefetch_short(text + later.begin, later.size());
      const std::string_view word(text + range.begin, range.size());
      Span<const TokenId> known = cache.find_short(word);
      if (known.empty()) known = cache.find_long(word, cache.prepare_long(word));
      if (!known.empty() && std::abs(score) < double{load<float>(known.end() - 1)}) {
        known = known.first(known.size() - 1);
        ids.set_end(WordCache::copy(known, ids.room(known.size())));
        for (const TokenId id : known) score = built_.path->add_score(score, id);
        if (renumbered == nullptr) continue;
        for (TokenId& id : Span<TokenId>(ids).from(ids.size() - known.size()))
          id = renumbered->id_of(id);
        continue;
      }
      double stable_below = 0, after = score;
      model.clear(renumbered != nullptr);
      TOKLOAD_TRY(built_.path->continue_path(word, model, after, stable_below));
      score = after;
      ids.append(model.ids.data(), model.ids.size());
      if (renumbered != nullptr) {
        renumbered->renumber(word, Span<TokenId>(ids).from(ids.size() - model.ids.size()),
                             model.spans.data());
        const auto varies = [renumbered](TokenId piece) {
          return renumbered->depends_on_text(piece);
        };
        if (std::any_of(model.ids.begin(), model.ids.end(), varies)) continue;
      }
      if (stable_below <= 0 || !known.empty()) continue;
      const auto bound = static_cast<float>(std::min(stable_below, 1e30) * 0.999999);
      model.ids.push_back(load<TokenId>(&bound));
      cache.insert(word, cache.prepare_long(word), model.ids);
    }
    cache.settle();
    space.path_score = score;
    return {};
  }

  BuiltModel built_;
  std::uint64_t number_;
  Lazy<Buffer<std::uint16_t>> widths_;
};

}  // namespace tokload::TOKLOAD_DETAIL
