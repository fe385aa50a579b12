// Encoding a text of any size: chunk by chunk, so that the work stays in the CPU's caches and the
// memory bounded, and on several threads if asked.
#pragma once

#include <vector>

#include "tokload/api/encode_options.hpp"
#include "tokload/detail/encode/chunk_encoder.hpp"
#include "tokload/detail/support/parallel.hpp"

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

/// Collects ids, up to a number of them, in a vector or in the caller's buffer.
class IdSink final : public ChunkSink {
 public:
  IdSink(std::vector<TokenId>& ids, std::size_t most) : vector_(&ids), most_(most) {}
  IdSink(Span<TokenId> ids, std::size_t most) : buffer_(ids), most_(most) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_full() const { return count_ == most_; }

  /// Says what is to come, so that a vector is allocated once. `prefix` goes before the next ids.
  void expect(const TextPart& part, Span<const TokenId> prefix, std::size_t suffix_size) {
    part_ = part;
    prefix_ = prefix;
    suffix_size_ = suffix_size;
  }

  bool take(const Workspace& space, std::size_t end) override {
    if (vector_ != nullptr && count_ == 0) {
      const auto done = static_cast<double>(end - part_.begin),
                 left = static_cast<double>(part_.end - end);
      const std::size_t size = space.scratch.ids.size();
      reserve(size + static_cast<std::size_t>(static_cast<double>(size) * left / done * 1.125));
    }
    add(space.scratch.ids);
    return !is_full();
  }

  void reserve(std::size_t text_ids) {
    if (vector_ != nullptr)
      vector_->reserve(std::min(most_, prefix_.size() + text_ids + suffix_size_));
  }

  void add(Span<const TokenId> ids) {
    if (!prefix_.empty()) write(std::exchange(prefix_, {}));
    if (!ids.empty()) write(ids);
  }

 private:
  void write(Span<const TokenId> ids) {
    ids = ids.first(std::min(ids.size(), most_ - count_));
    if (vector_ != nullptr) {
      vector_->insert(vector_->end(), ids.begin(), ids.end());
    } else if (count_ < buffer_.size()) {
      std::copy_n(ids.begin(), std::min(ids.size(), buffer_.size() - count_), &buffer_[count_]);
    }
    count_ += ids.size();
  }

  std::vector<TokenId>* vector_ = nullptr;
  Span<TokenId> buffer_;
  std::size_t most_, count_ = 0;
  TextPart part_{};
  Span<const TokenId> prefix_;
  std::size_t suffix_size_ = 0;
};

/// Bytes of text that are worth a task of their own.
inline constexpr std::size_t kTaskBytes = std::size_t{128} << 10;

TOKLOAD_NOINLINE inline Status encode_in_parallel(const Encoder& encoder, const EncodeJob& job,
                                                  const EncodeOptions& options, IdSink& sink) {
  std::vector<TextPart> parts;
  for (std::size_t begin = 0; begin < job.text.size(); begin = parts.back().end) {
    parts.push_back({begin, encoder.safe_cuts().next(job.text, begin + kTaskBytes),
                     begin != 0 || options.continues});
  }
  std::vector<std::vector<TokenId>> results(parts.size());
  TOKLOAD_TRY(Parallel(options.threads, options.executor).run(parts.size(), [&](std::size_t at) {
    IdSink part_sink(results[at], kNoLimit);
    part_sink.expect(parts[at], {}, 0);
    return encode_chunks(encoder, job, parts[at], part_sink);
  }));
  std::size_t count = 0;
  for (const std::vector<TokenId>& ids : results) count += ids.size();
  sink.reserve(count);
  for (const std::vector<TokenId>& ids : results) sink.add(ids);
  return {};
}

/// The ids of one input, with their framing.
inline Status encode_ids(const Encoder& encoder, const EncodeJob& job, const EncodeOptions& options,
                         IdSink& sink) {
  const TextPart whole{0, job.text.size(), options.continues, options.carry};
  TOKLOAD_ASSIGN(const Framing* const framing, encoder.framing_for(options));
  const Span<const TokenId> prefix = framing->prefix(), suffix = framing->suffix();
  sink.expect(whole, options.add_special ? prefix : Span<const TokenId>(), suffix.size());
  const bool shared = (options.threads != 1 || options.executor != nullptr) &&
                      job.text.size() > kTaskBytes && options.max_tokens == kNoLimit &&
                      encoder.safe_cuts().are_independent();
  TOKLOAD_TRY(shared ? encode_in_parallel(encoder, job, options, sink)
                     : encode_chunks(encoder, job, whole, sink));
  sink.add(options.add_special ? suffix : Span<const TokenId>());
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
