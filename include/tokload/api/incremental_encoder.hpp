#pragma once

#include <string>
#include <vector>

#include "tokload/api/tokenizer.hpp"

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// Encodes a text that grows or changes near its end, such as a conversation, redoing only what
/// follows the last safe cut in the part that stayed the same. Copyable; for one thread at a time.
class IncrementalEncoder {
 public:
  /// `max_tokens` and the options for threads do not apply.
  explicit IncrementalEncoder(Tokenizer tokenizer, const EncodeOptions& options = {});

  /// Encodes `input`, the whole new text, and returns how many leading ids are the same as before:
  /// the part of a KV cache that still holds. On failure nothing changes.
  Result<std::size_t> update(Input input);

  /// Notes ids that the model sampled and took into its cache since the last update. The next
  /// update counts those too, as far as the new text encodes to them.
  void add_sampled(Span<const TokenId> ids) {
    sampled_.insert(sampled_.end(), ids.begin(), ids.end());
  }

  /// What Tokenizer::encode gives for the last input.
  [[nodiscard]] const std::vector<TokenId>& ids() const { return ids_; }

 private:
  /// A safe cut in `text_`, and the number of ids before it.
  struct Checkpoint {
    std::size_t position, id_count;
    double path_score;  ///< What a Unigram model carries across it.
  };

  /// How much of `input` is the same as the last, in its bytes and in which of them are plain.
  [[nodiscard]] std::size_t common_prefix(Span<const Segment> input) const;

  Tokenizer tokenizer_;
  EncodeOptions options_;
  std::string markup_, language_, task_;  ///< What the views in `options_` held.
  bool matched_special_ = true;           ///< A text and segments can differ in this.
  std::string text_;
  std::vector<Offset> plain_;  ///< The parts of `text_` that are not trusted.
  std::vector<Checkpoint> checkpoints_;
  std::vector<TokenId> ids_, sampled_;
};

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
