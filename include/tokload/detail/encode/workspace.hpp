#pragma once

#include "tokload/detail/encode/id_queue.hpp"
#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/support/per_thread.hpp"

namespace tokload::detail {

/// What one thread encodes with. It grows to the text and is kept, so that calls do not allocate.
struct Workspace {
  /// What a call needs while it runs.
  struct Scratch {
    Buffer<char> padded_input;
    TextBuffer repaired;
    TextBuffers normalized;
    Pieces pieces;
    Buffer<Range> words;
    IdQueue queue;
    ModelOutput model;

    // The result for a part of the text; offsets and word ids only if details are wanted.
    Buffer<TokenId> ids;
    Buffer<Range> offsets;
    Buffer<std::uint32_t> word_ids;
    Buffer<std::uint32_t> text_ends;  ///< In `ids`, where several texts were encoded together.

    [[nodiscard]] std::size_t bytes_held() const {
      return sum_of_bytes(padded_input, repaired, normalized, pieces.ranges, pieces.matches,
                          pieces.buffers, words, queue, text_ends, model.ids, model.spans,
                          model.scratch, ids, offsets, word_ids);
    }
  };

  /// Keeps the whole under 4 MiB between calls.
  static constexpr std::size_t kKeptScratch = std::size_t{640} << 10;

  WordCache cache;
  Scratch scratch;
  double path_score = 0;  ///< Of a Unigram path that runs on from word to word.
  std::uint32_t word_count = 0;
  bool word_goes_on = false;  ///< The last chunk ended inside a piece.

  // Segments are joined here, apart from the scratch, since other threads may read them.
  Buffer<char> joined;
  Buffer<Range> plain;

  static Workspace& of_this_thread() { return per_thread<Workspace>(); }

  void trim() {
    if (TOKLOAD_UNLIKELY(scratch.bytes_held() > kKeptScratch)) release();
  }

 private:
  TOKLOAD_COLD TOKLOAD_NOINLINE void release() { scratch = {}; }
};

}  // namespace tokload::detail
