// Encoding a text of any size: chunk by chunk, so that the work stays in the CPU's caches and the
// memory bounded, and on several threads if asked.
#pragma once

#include <vector>

#include "tokload/api/encode_options.hpp"
#include "tokload/detail/encode/chunk_encoder.hpp"
#include "tokload/detail/encode/sharing.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Takes the result for each chunk from the workspace.
class ChunkSink {
 public:
  /// The chunk ends at `end` of the text. Returns whether to go on.
  virtual bool take(const Workspace& space, std::size_t end) = 0;

 protected:
  ~ChunkSink() = default;
};

inline constexpr std::size_t kChunkBytes = 8192;
/// Of prose. It only guides how much of a text is read at once.
inline constexpr std::size_t kUsualBytesPerId = 4;

/// A part of a job's text that starts at its start or at a safe cut.
struct TextPart {
  std::size_t begin, end;
  bool continues;
  Carry* carry = nullptr;  ///< Is read if the part continues, and then updated.
  std::size_t chunk_bytes = kChunkBytes;
  std::size_t wanted_ids = kNoLimit;  ///< If the sink stops at so many, chunks are sized to suit.
};

/// The size of the next chunk, when the `bytes` that were read so far gave `ids`.
inline std::size_t next_chunk_bytes(const TextPart& part, std::size_t bytes, std::size_t ids) {
  constexpr std::size_t kSlack = 48;
  if (ids >= part.wanted_ids || part.wanted_ids - ids >= part.chunk_bytes) return part.chunk_bytes;
  // The first guess is low, as reading on costs less than reading too much.
  const double rate = bytes == 0 ? kUsualBytesPerId * 0.75
                                 : static_cast<double>(bytes) / static_cast<double>(ids + 1);
  const double guess = rate * static_cast<double>(part.wanted_ids - ids) + kSlack;
  return static_cast<std::size_t>(std::min(guess, static_cast<double>(part.chunk_bytes)));
}

inline Status encode_chunks(const Encoder& encoder, const EncodeJob& job, TextPart part,
                            ChunkSink& sink) {
  if (job.text.size() > limits::kTextBytes) return text_too_long();
  Workspace space;
  if (part.carry != nullptr && part.continues) space.path_score = part.carry->path_score;
  Status status;
  const std::size_t start = part.begin;
  std::size_t id_count = 0;
  for (bool goes_on = true; goes_on && part.begin < part.end; part.continues = true) {
    std::size_t end = part.end;
    const std::size_t chunk_bytes = next_chunk_bytes(part, part.begin - start, id_count);
    if (end - part.begin > chunk_bytes * 3 / 2) {
      end = encoder.safe_cuts().next(job.text.substr(0, end), part.begin + chunk_bytes);
    }
    status =
        ChunkEncoder(encoder, job, space).encode({to_u32(part.begin), to_u32(end)}, part.continues);
    part.begin = end;
    id_count += space.scratch.ids.size();
    goes_on = status && sink.take(space, end);
    space.word_goes_on =
        job.wants_details && end != part.end && encoder.safe_cuts().is_inside_piece(job.text, end);
  }
  if (part.carry != nullptr) part.carry->path_score = space.path_score;
  return status;
}

/// Collects the ids of one text after another, in a vector or in the caller's buffer.
class IdSink final : public ChunkSink {
 public:
  explicit IdSink(std::vector<TokenId>& ids) : vector_(&ids) {}
  /// Goes on counting when the buffer is full.
  explicit IdSink(Span<TokenId> ids) : buffer_(ids) {}

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Starts a text, of which `most` ids are wanted, with those that go around it.
  void open(std::size_t most, const Framing& framing, bool add_special) {
    room_ = most;
    prefix_ = add_special ? framing.prefix() : Span<const TokenId>();
    suffix_ = add_special ? framing.suffix() : Span<const TokenId>();
  }
  void close() { add(std::exchange(suffix_, {})); }

  /// Says what is to come, so that a vector is allocated once.
  void expect(std::size_t begin, std::size_t end) { unseen_ = {begin, end}; }

  bool take(const Workspace& space, std::size_t end) override {
    take(space.scratch.ids, end);
    return room_ != 0;
  }
  /// Adds the ids of the text up to `end`. The first ones tell how many to expect.
  void take(Span<const TokenId> ids, std::size_t end) {
    if (unseen_.begin < end) {
      const double rate =
          static_cast<double>(ids.size()) / static_cast<double>(end - unseen_.begin);
      const double more = rate * static_cast<double>(unseen_.end - end) * 1.125;
      reserve(ids.size() + static_cast<std::size_t>(more));
      unseen_.begin = kNoLimit;
    }
    add(ids);
  }

  /// Makes room for so many more ids, and the framing that is still to come.
  void reserve(std::size_t ids) {
    if (vector_ == nullptr) return;
    const std::size_t size = count_ + std::min(room_, prefix_.size() + ids + suffix_.size());
    if (size > vector_->capacity()) grow(size);
  }

  void add(Span<const TokenId> ids) {
    reserve(ids.size());
    if (!prefix_.empty()) write(std::exchange(prefix_, {}));
    if (!ids.empty()) write(ids);
  }

 private:
  TOKLOAD_NOINLINE void grow(std::size_t size) {
    std::vector<TokenId> grown;
    grown.reserve(std::max(size, 2 * vector_->capacity()));
    ask_for_huge_pages(grown.data(), grown.capacity() * sizeof(TokenId));
    grown.assign(vector_->begin(), vector_->end());
    vector_->swap(grown);
  }

  void write(Span<const TokenId> ids) {
    ids = ids.first(std::min(ids.size(), room_));
    if (vector_ != nullptr) {
      vector_->insert(vector_->end(), ids.begin(), ids.end());
    } else if (count_ < buffer_.size()) {
      std::copy_n(ids.begin(), std::min(ids.size(), buffer_.size() - count_), &buffer_[count_]);
    }
    count_ += ids.size();
    room_ -= ids.size();
  }

  std::vector<TokenId>* vector_ = nullptr;
  Span<TokenId> buffer_;
  std::size_t count_ = 0;
  std::size_t room_ = kNoLimit;          ///< The ids that this text may still give.
  Span<const TokenId> prefix_, suffix_;  ///< Until they are written.
  struct {
    std::size_t begin = kNoLimit, end = 0;
  } unseen_;  ///< The text that is expected, until its first ids come.
};

/// Each task has a stretch of the text. It encodes from the first cut in that stretch, if there is
/// one, to the first cut after it. Its ids wait only until those before them are in the sink.
TOKLOAD_NOINLINE inline Status encode_in_parallel(const Encoder& encoder, const EncodeJob& job,
                                                  bool continues, const Parallel& parallel,
                                                  IdSink& sink) {
  struct Part {
    std::vector<TokenId> ids;
    std::size_t end = 0;
  };
  const SafeCuts& cuts = encoder.safe_cuts();
  const std::size_t stretch = task_bytes(job.text.size());
  std::vector<Part> parts((job.text.size() + stretch - 1) / stretch);
  const auto encode = [&](std::size_t at) -> Status {
    const std::size_t from = at * stretch, to = from + stretch;
    const std::size_t begin = at == 0 ? 0 : cuts.next(job.text, from, to);
    if (begin == job.text.size()) return {};
    auto& [ids, end] = parts[at];
    end = cuts.next(job.text, to);
    IdSink own(ids);
    own.expect(begin, end);
    return encode_chunks(encoder, job, {begin, end, at != 0 || continues}, own);
  };
  return parallel.run_in_order(parts.size(), encode, [&](std::size_t at) {
    const Part part = std::move(parts[at]);
    sink.take(part.ids, part.end);
  });
}

/// The ids of one input, with their framing.
inline Status encode_ids(const Encoder& encoder, const EncodeJob& job, const EncodeOptions& options,
                         IdSink& sink) {
  TOKLOAD_ASSIGN(const Framing* const framing, encoder.framing_for(options));
  sink.open(options.max_tokens, *framing, options.add_special);
  sink.expect(0, job.text.size());
  const Parallel parallel = threads_for(job.text.size(), options);
  const bool shared = !parallel.is_serial() && options.max_tokens == kNoLimit &&
                      encoder.safe_cuts().are_independent();
  const TextPart whole{0, job.text.size(), options.continues, options.carry};
  TOKLOAD_TRY(shared ? encode_in_parallel(encoder, job, options.continues, parallel, sink)
                     : encode_chunks(encoder, job, whole, sink));
  sink.close();
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
