#pragma once

#include <algorithm>

#include "tokload/detail/encode/path_words.hpp"
#include "tokload/detail/stages/models/make_model.hpp"
#include "tokload/detail/support/lazy.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Pieces to ids: the cache first, and the model for what that lacks.
class WordEncoder {
 public:
  explicit WordEncoder(BuiltModel built) : built_(std::move(built)) {}

  [[nodiscard]] const BuiltModel& built() const { return built_; }

  /// Empties the workspace's results and its queue.
  void start(Workspace& space) const {
    space.cache.follow(cache_);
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
    TOKLOAD_TRY(scratch.queue.flush(*built_.model, cache_, space.cache, scratch.model, scratch.ids,
                                    scratch.text_ends));
    space.cache.follow(cache_);
    return {};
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
        TOKLOAD_TRY(encode_words(text, words, space));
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

  Status encode_words(const char* text, Span<const Range> words, Workspace& space) const {
    IdQueue& queue = space.scratch.queue;
    while (!words.empty()) {
      if (queue.is_full()) TOKLOAD_TRY(flush(space));
      const Span<const Range> batch = words.first(lesser(IdQueue::kBatch, words.size()));
      if (built_.path != nullptr) {
        TOKLOAD_TRY(PathWords(built_, cache_, space).encode(text, batch));
      } else {
        queue.add_words(text, batch, space.cache);
      }
      words = words.from(batch.size());
    }
    return {};
  }

  BuiltModel built_;
  mutable WordCache cache_;
  Lazy<Buffer<std::uint16_t>> widths_;
};

}  // namespace tokload::TOKLOAD_DETAIL
