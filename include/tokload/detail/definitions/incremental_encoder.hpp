#pragma once

#include <algorithm>
#include <cstring>

#include "tokload/api/incremental_encoder.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/encode/encode_ids.hpp"
#include "tokload/detail/encode/input_job.hpp"

namespace tokload {

TOKLOAD_FUNCTION IncrementalEncoder::IncrementalEncoder(Tokenizer tokenizer,
                                                        const EncodeOptions& options)
    : tokenizer_(std::move(tokenizer)),
      options_(options),
      markup_(options.markup),
      language_(options.language),
      task_(options.task) {}

TOKLOAD_FUNCTION std::size_t IncrementalEncoder::common_prefix(Span<const Segment> input) const {
  std::size_t same = 0;
  auto plain = plain_.begin();
  for (const Segment& segment : input) {
    const std::size_t end = same + segment.text.size();
    const std::size_t text_end =
        same + detail::common_size(segment.text, std::string_view(text_).substr(same));
    while (same < text_end) {
      while (plain != plain_.end() && plain->end <= same) ++plain;
      const bool was_plain = plain != plain_.end() && plain->begin <= same;
      if (was_plain == segment.trusted) return same;
      same = plain == plain_.end()
                 ? text_end
                 : std::min<std::size_t>(text_end, was_plain ? plain->end : plain->begin);
    }
    if (same != end) break;
  }
  return same;
}

TOKLOAD_FUNCTION Result<std::size_t> IncrementalEncoder::update(Input input) {
  using namespace detail;
  options_.markup = markup_;
  options_.language = language_;
  options_.task = task_;
  const Encoder& encoder = Access::pipeline(tokenizer_).encoder_for(options_);
  TOKLOAD_ASSIGN(const Framing* const framing, encoder.framing_for(options_));
  const bool matches_special =
      input.segments().empty() ? encoder.parses_special(options_) : options_.parse_special;
  const Segment whole{input.text(), true};
  const std::size_t same =
      common_prefix(input.segments().empty() ? Span<const Segment>(&whole, 1) : input.segments());
  const auto stale = std::partition_point(
      checkpoints_.begin(), checkpoints_.end(), [&](const Checkpoint& checkpoint) {
        return matches_special == matched_special_ &&
               checkpoint.position + SafeCuts::kLookAhead <= same;
      });
  const Checkpoint start = stale == checkpoints_.begin() ? Checkpoint{} : stale[-1];

  struct Tail final : ChunkSink {
    Checkpoint start;
    std::vector<TokenId> ids;
    std::vector<Checkpoint> checkpoints;

    bool take(const Workspace& space, std::size_t end) override {
      ids.insert(ids.end(), space.scratch.ids.begin(), space.scratch.ids.end());
      checkpoints.push_back({start.position + end, start.id_count + ids.size(), space.path_score});
      return true;
    }
  } tail;
  tail.start = start;
  if (options_.add_special && start.position == 0) tail.ids = framing->prefix();

  constexpr std::size_t kCheckpointBytes = 1024;
  const InputJob job(encoder, input, options_, start.position);
  const std::string_view text = (*job).text;
  if (start.position + text.size() > limits::kTextBytes) return text_too_long();
  Carry carry{start.path_score};
  const TextPart part{0, text.size(), start.position != 0 || options_.continues, &carry,
                      kCheckpointBytes};
  TOKLOAD_TRY(encode_chunks(encoder, *job, part, tail));
  if (options_.add_special)
    tail.ids.insert(tail.ids.end(), framing->suffix().begin(), framing->suffix().end());
  if (!tail.checkpoints.empty()) tail.checkpoints.pop_back();  // The end of the text is no cut.

  const auto old_tail = ids_.begin() + static_cast<std::ptrdiff_t>(start.id_count);
  auto [old_end, new_end] = std::mismatch(old_tail, ids_.end(), tail.ids.begin(), tail.ids.end());
  if (old_end == ids_.end())
    new_end = std::mismatch(new_end, tail.ids.end(), sampled_.begin(), sampled_.end()).first;
  const std::size_t kept = start.id_count + static_cast<std::size_t>(new_end - tail.ids.begin());
  // With no checkpoints the next update starts afresh, should an allocation below fail.
  std::vector<Checkpoint> checkpoints = std::exchange(checkpoints_, {});
  checkpoints.erase(stale, checkpoints.end());
  checkpoints.insert(checkpoints.end(), tail.checkpoints.begin(), tail.checkpoints.end());
  text_.resize(start.position);
  text_ += text;
  const std::uint32_t base = to_u32(start.position);
  while (!plain_.empty() && plain_.back().begin >= base) plain_.pop_back();
  if (!plain_.empty()) plain_.back().end = std::min(plain_.back().end, base);
  for (const Offset range : job.plain_ranges())
    plain_.push_back({base + range.begin, base + range.end});
  ids_.resize(start.id_count);
  ids_.insert(ids_.end(), tail.ids.begin(), tail.ids.end());
  checkpoints_ = std::move(checkpoints);
  matched_special_ = matches_special;
  sampled_.clear();
  return kept;
}

}  // namespace tokload
