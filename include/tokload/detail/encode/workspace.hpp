#pragma once

#include "tokload/detail/encode/id_queue.hpp"
#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The buffers of a call. They grow to the text.
struct EncodeScratch {
  static constexpr Slot kSlot = Slot::Encoding;

  unsigned cache_lane = WordCache::next_lane();
  Buffer<char> padded_input;
  TextBuffer repaired;
  TextBuffers normalized;
  Pieces pieces;
  Buffer<Range> words;
  Buffer<WordLine> word_lines;
  IdQueue queue;
  ModelOutput model;

  // The result for a part of the text; offsets and word ids only if details are wanted.
  Buffer<TokenId> ids;
  Buffer<Range> offsets;
  Buffer<std::uint32_t> word_ids;
  Buffer<std::uint32_t> text_ends;  ///< In `ids`, where several texts were encoded together.

  [[nodiscard]] std::size_t bytes_held() const {
    return sum_of_bytes(padded_input, repaired, normalized, pieces, words, word_lines, queue,
                        text_ends, model.ids, model.spans, model.scratch, ids, offsets, word_ids);
  }
};

/// What one call encodes with: its thread's buffers, its view of the cache, and what carries from
/// one chunk of the text to the next.
class Workspace {
  Borrowed<EncodeScratch> borrowed_scratch_;

 public:
  EncodeScratch& scratch = *borrowed_scratch_;
  WordCache::Reader cache{scratch.cache_lane};

  double path_score = 0;  ///< Of a Unigram path that runs on from word to word.
  std::uint32_t word_count = 0;
  bool word_goes_on = false;  ///< The last chunk ended inside a piece.
};

}  // namespace tokload::TOKLOAD_DETAIL
