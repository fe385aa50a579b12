// Encoding many texts. Short ones share a queue, so the model gets their new words together.
#pragma once

#include <functional>
#include <vector>

#include "tokload/api/text_list.hpp"
#include "tokload/detail/encode/encode_ids.hpp"

namespace tokload::TOKLOAD_DETAIL {

TOKLOAD_COLD inline Error within_input(std::size_t at, const Error& error) {
  return within(concat({"input ", at}), error);
}

/// Calls `encode(first, end, options)` for runs of inputs, which share the threads. An input alone
/// has the threads to itself.
inline Status for_each_run(
    std::size_t count, const std::function<std::size_t(std::size_t)>& size_of,
    const EncodeOptions& options,
    const std::function<Status(std::size_t, std::size_t, const EncodeOptions&)>& encode) {
  Parallel parallel(options.threads, options.executor);
  if (parallel.is_serial() || count <= 1) return encode(0, count, options);
  constexpr std::size_t kCallCost = 32;  // In bytes of text.
  std::vector<std::size_t> firsts;
  for (std::size_t at = 0, bytes = 0; at < count; ++at) {
    if (at == 0 || bytes >= kTaskBytes / 4) {
      firsts.push_back(at);
      bytes = 0;
    }
    bytes += size_of(at) + kCallCost;
  }
  firsts.push_back(count);
  EncodeOptions serial = options;
  serial.threads = 1;
  serial.executor = nullptr;
  return parallel.run(firsts.size() - 1, [&](std::size_t run) {
    return encode(firsts[run], firsts[run + 1], serial);
  });
}

/// Encodes texts into vectors, or end to end into one buffer.
class BatchEncoder {
 public:
  BatchEncoder(const Encoder& encoder, TextList texts, const EncodeOptions& options,
               Span<std::vector<TokenId>> vectors)
      : encoder_(encoder), texts_(texts), options_(options), vectors_(vectors) {}
  BatchEncoder(const Encoder& encoder, TextList texts, const EncodeOptions& options,
               Span<TokenId> ids, Span<std::size_t> ends)
      : encoder_(encoder), texts_(texts), options_(options), ids_(ids), ends_(ends) {}

  Status encode(std::size_t first, std::size_t end) {
    TOKLOAD_ASSIGN(framing_, encoder_.framing_for(options_));
    while (first < end) {
      const Group group = encode_together(first, end);
      // A long text is no part of a group, and only one at a time tells which text of one fails.
      if (group.succeeded && group.end != first) {
        first = group.end;
      } else {
        do TOKLOAD_TRY(encode_alone(first++));
        while (first < group.end);
      }
    }
    return {};
  }

 private:
  struct Group {
    std::size_t end;
    bool succeeded;
  };

  /// Encodes the short texts from `first` on, as many as make a couple of chunks.
  Group encode_together(std::size_t first, std::size_t end) {
    Workspace space;
    encoder_.words.start(space);
    std::size_t at = first;
    for (std::size_t bytes = 0; at < end && bytes < 2 * kChunkBytes; ++at) {
      const EncodeJob job{texts_[at], nullptr, encoder_.parses_special(options_)};
      if (job.text.size() > kChunkBytes) break;
      space.path_score = 0;
      const Range whole{0, to_u32(job.text.size())};
      if (!ChunkEncoder(encoder_, job, space).enqueue(whole, options_.continues))
        return {at + 1, false};
      space.scratch.queue.add_text_end(space.cache);
      bytes += job.text.size() + 1;
    }
    if (!encoder_.words.flush(space)) return {at, false};
    TOKLOAD_ASSERT(has_no_stand_in(space.scratch.ids) &&
                   space.scratch.text_ends.size() == at - first);
    deliver(first, space.scratch);
    return {at, true};
  }

  void deliver(std::size_t at, const EncodeScratch& scratch) {
    const Span<const TokenId> prefix = framing_->prefix(), suffix = framing_->suffix();
    std::size_t begin = 0;
    for (const std::size_t end : scratch.text_ends) {
      IdSink sink = sink_for(at);
      sink.expect({}, options_.add_special ? prefix : Span<const TokenId>(), suffix.size());
      sink.reserve(end - begin);
      sink.add({scratch.ids.data() + begin, end - begin});
      if (options_.add_special) sink.add(suffix);
      finish(at++, sink);
      begin = end;
    }
  }

  Status encode_alone(std::size_t at) {
    IdSink sink = sink_for(at);
    EncodeOptions options = options_;
    options.carry = nullptr;
    const Status status = encode_ids(
        encoder_, {texts_[at], nullptr, encoder_.parses_special(options)}, options, sink);
    if (!status) return within_input(at, status.error());
    finish(at, sink);
    return {};
  }

  IdSink sink_for(std::size_t at) {
    if (ends_.empty()) return {vectors_[at], options_.max_tokens};
    return {ids_.from(std::min(count_, ids_.size())), options_.max_tokens};
  }
  void finish(std::size_t at, const IdSink& sink) {
    if (ends_.empty()) return;
    count_ += sink.count();
    ends_[at] = count_;
  }

  const Encoder& encoder_;
  const Framing* framing_ = nullptr;
  TextList texts_;
  const EncodeOptions& options_;
  Span<std::vector<TokenId>> vectors_;
  Span<TokenId> ids_;
  Span<std::size_t> ends_;
  std::size_t count_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
