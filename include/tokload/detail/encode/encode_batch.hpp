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

using SizeOfInput = std::function<std::size_t(std::size_t)>;

/// A batch as runs of inputs, each a task for a thread. There is one run if threads would not pay,
/// or if there is only one input, which then has the threads to itself.
class Runs {
 public:
  Runs(std::size_t count, const SizeOfInput& size_of, const EncodeOptions& given) : options(given) {
    constexpr std::size_t kCallCost = 32;  // In bytes of text.
    if (count > 1 && allows_threads(given)) {
      std::size_t total = 0;
      for (std::size_t at = 0; at < count; ++at) total += size_of(at) + kCallCost;
      parallel = threads_for(total, given);
      for (std::size_t at = 1, bytes = 0; at < count && !parallel.is_serial(); ++at) {
        bytes += size_of(at - 1) + kCallCost;
        if (bytes < task_bytes(total)) continue;
        firsts_.push_back(at);
        bytes = 0;
      }
    }
    firsts_.push_back(count);
    if (size() == 1) return;
    options.threads = 1;
    options.executor = nullptr;
  }

  [[nodiscard]] std::size_t size() const { return firsts_.size() - 1; }
  /// A run ends at the first input of the next.
  [[nodiscard]] std::size_t first(std::size_t run) const { return firsts_[run]; }

  Parallel parallel{1, nullptr};
  EncodeOptions options;  ///< For the inputs of a run.

 private:
  std::vector<std::size_t> firsts_{0};
};

/// Calls `encode(first, end, options)` for each run.
inline Status for_each_run(
    std::size_t count, const SizeOfInput& size_of, const EncodeOptions& options,
    const std::function<Status(std::size_t, std::size_t, const EncodeOptions&)>& encode) {
  if (!allows_threads(options)) return encode(0, count, options);
  const Runs runs(count, size_of, options);
  return runs.parallel.run(runs.size(), [&](std::size_t run) {
    return encode(runs.first(run), runs.first(run + 1), runs.options);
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
    space_.scratch.queue.add_text_end();
    bytes_ += text.size() + 1;
    return true;
  }
  bool finish() { return static_cast<bool>(encoder_.words.flush(space_)); }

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

/// Encodes texts into vectors, or end to end into one sink.
class BatchEncoder {
 public:
  BatchEncoder(const Encoder& encoder, TextList texts, const EncodeOptions& options,
               Span<std::vector<TokenId>> vectors)
      : encoder_(encoder), texts_(texts), options_(options), vectors_(vectors) {}
  BatchEncoder(const Encoder& encoder, TextList texts, const EncodeOptions& options, IdSink& sink,
               Span<std::size_t> ends)
      : encoder_(encoder), texts_(texts), options_(options), sink_(&sink), ends_(ends) {}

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
    with_sink_for(at, [&](IdSink& sink) {
      sink.open(options_.max_tokens, *framing_, options_.add_special);
      sink.add(ids);
      sink.close();
    });
  }

  Status encode_alone(std::size_t at) {
    EncodeOptions options = options_;
    options.carry = nullptr;
    const EncodeJob job{texts_[at], nullptr, encoder_.parses_special(options)};
    Status status;
    with_sink_for(at, [&](IdSink& sink) { status = encode_ids(encoder_, job, options, sink); });
    return status;
  }

  template <class Fill>
  void with_sink_for(std::size_t at, const Fill& fill) {
    if (sink_ != nullptr) {
      fill(*sink_);
      ends_[at] = sink_->count();
    } else {
      IdSink own(vectors_[at]);
      fill(own);
    }
  }

  const Encoder& encoder_;
  const Framing* framing_ = nullptr;
  TextList texts_;
  const EncodeOptions& options_;
  Span<std::vector<TokenId>> vectors_;
  IdSink* sink_ = nullptr;
  Span<std::size_t> ends_;
};

/// More ids than most texts give, as room that is never written to costs next to nothing.
inline std::size_t ample_ids(TextList texts, std::size_t first, std::size_t end,
                             const EncodeOptions& options) {
  constexpr std::size_t kUsualFraming = 2;
  std::size_t ids = 0;
  for (std::size_t at = first; at < end; ++at)
    ids += std::min(texts[at].size() / 2 + kUsualFraming, options.max_tokens);
  return ids;
}

/// Encodes texts end to end. On several threads, the ids of a run wait only until those before them
/// are in the sink, so they are still in the CPU's cache and their memory serves the next run.
inline Status encode_flat(const Encoder& encoder, TextList texts, const EncodeOptions& options,
                          IdSink& sink, Span<std::size_t> ends) {
  const auto as_one_run = [&] {
    return BatchEncoder(encoder, texts, options, sink, ends).encode(0, texts.size());
  };
  if (!allows_threads(options)) return as_one_run();
  const Runs runs(texts.size(), [&](std::size_t at) { return texts[at].size(); }, options);
  if (runs.size() == 1) return as_one_run();

  std::vector<std::vector<TokenId>> waiting(runs.size());
  const auto encode = [&](std::size_t run) {
    const std::size_t first = runs.first(run), end = runs.first(run + 1);
    IdSink own(waiting[run]);
    own.reserve(ample_ids(texts, first, end, options));
    return BatchEncoder(encoder, texts, runs.options, own, ends).encode(first, end);
  };
  return runs.parallel.run_in_order(runs.size(), encode, [&](std::size_t run) {
    for (std::size_t at = runs.first(run); at < runs.first(run + 1); ++at) ends[at] += sink.count();
    sink.add(std::exchange(waiting[run], {}));
  });
}

}  // namespace tokload::TOKLOAD_DETAIL
