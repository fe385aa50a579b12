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

/// Short texts that are encoded together, to ids alone. It holds the thread's workspace.
class TextGroup {
 public:
  static constexpr std::size_t kMostBytes = kChunkBytes;  ///< In one text.

  TextGroup(const Encoder& encoder, const EncodeOptions& options)
      : encoder_(encoder), parse_special_(encoder.parses_special(options)) {
    encoder.words.start(space_);
  }

  [[nodiscard]] bool is_full() const { return bytes_ >= 2 * kChunkBytes; }

  /// This and `finish` return whether they succeeded. A failure may be that of any earlier text.
  bool add(std::string_view text, bool continues) {
    const EncodeJob job{text, nullptr, parse_special_};
    space_.path_score = 0;
    if (!ChunkEncoder(encoder_, job, space_).enqueue({0, to_u32(text.size())}, continues))
      return false;
    space_.scratch.queue.add_text_end(space_.cache);
    bytes_ += text.size() + 1;
    return true;
  }
  bool finish() {
    if (!encoder_.words.flush(space_)) return false;
    TOKLOAD_ASSERT(has_no_stand_in(space_.scratch.ids));
    return true;
  }

  // Once it is finished:
  [[nodiscard]] std::size_t id_count() const { return space_.scratch.ids.size(); }
  Span<const TokenId> operator[](std::size_t text) const {
    const EncodeScratch& scratch = space_.scratch;
    TOKLOAD_ASSERT(text < scratch.text_ends.size());
    const std::size_t begin = text == 0 ? 0 : scratch.text_ends[text - 1];
    return {scratch.ids.data() + begin, scratch.text_ends[text] - begin};
  }

 private:
  const Encoder& encoder_;
  bool parse_special_;
  Workspace space_;
  std::size_t bytes_ = 0;
};

/// A group took the inputs up to `end`, and finished those up to `done`.
struct GroupResult {
  std::size_t done, end;
};

/// Gives the inputs to `together(first)`, which takes as many as suit a group, and to `alone(at)`.
template <class Together, class Alone>
Status encode_in_groups(std::size_t first, std::size_t end, const Together& together,
                        const Alone& alone) {
  while (first < end) {
    const GroupResult group = together(first);
    // A long text is no part of a group, and only one at a time tells which text of one fails.
    first = std::max(group.end, first + 1);
    for (std::size_t at = group.done; at < first; ++at) {
      if (const Status status = alone(at); !status) return within_input(at, status.error());
    }
  }
  return {};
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
    return encode_in_groups(
        first, end, [&](std::size_t at) { return encode_together(at, end); },
        [&](std::size_t at) { return encode_alone(at); });
  }

 private:
  GroupResult encode_together(std::size_t first, std::size_t end) {
    TextGroup group(encoder_, options_);
    std::size_t group_end = first;
    for (; group_end < end && !group.is_full(); ++group_end) {
      const std::string_view text = texts_[group_end];
      if (text.size() > TextGroup::kMostBytes) break;
      if (!group.add(text, options_.continues)) return {first, group_end + 1};
    }
    if (!group.finish()) return {first, group_end};
    for (std::size_t at = first; at < group_end; ++at) deliver(at, group[at - first]);
    return {group_end, group_end};
  }

  void deliver(std::size_t at, Span<const TokenId> ids) {
    const Span<const TokenId> prefix = framing_->prefix(), suffix = framing_->suffix();
    IdSink sink = sink_for(at);
    sink.expect({}, options_.add_special ? prefix : Span<const TokenId>(), suffix.size());
    sink.reserve(ids.size());
    sink.add(ids);
    if (options_.add_special) sink.add(suffix);
    finish(at, sink);
  }

  Status encode_alone(std::size_t at) {
    IdSink sink = sink_for(at);
    EncodeOptions options = options_;
    options.carry = nullptr;
    TOKLOAD_TRY(encode_ids(encoder_, {texts_[at], nullptr, encoder_.parses_special(options)},
                           options, sink));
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
