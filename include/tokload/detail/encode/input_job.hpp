#pragma once

#include <optional>

#include "tokload/api/encode_options.hpp"
#include "tokload/api/input.hpp"
#include "tokload/detail/encode/chunk_encoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// An Input as one text with its plain parts marked. Borrows the thread's buffers while it lives.
class InputJob {
 public:
  /// Leaves out the first `skipped` bytes.
  InputJob(const Encoder& encoder, Input input, const EncodeOptions& options,
           std::size_t skipped = 0)
      : job_{input.text().substr(std::min(skipped, input.text().size())), nullptr,
             encoder.parses_special(options)} {
    if (!input.segments().empty()) join(encoder, input.segments(), options, skipped);
  }
  InputJob(const InputJob&) = delete;
  InputJob& operator=(const InputJob&) = delete;
  ~InputJob() {
    if (joined_) give_back();
  }

  [[nodiscard]] const EncodeJob& operator*() const { return job_; }
  [[nodiscard]] Span<const Offset> plain_ranges() const { return plain_.ranges; }

 private:
  struct Joined {
    static constexpr Slot kSlot = Slot::JoinedSegments;

    Buffer<char> text;
    Buffer<Offset> plain;

    [[nodiscard]] std::size_t bytes_held() const { return sum_of_bytes(text, plain); }
  };

  TOKLOAD_NOINLINE void join(const Encoder& encoder, Span<const Segment> segments,
                             const EncodeOptions& options, std::size_t skipped) {
    auto& [joined, ranges] = *joined_.emplace();
    joined.clear();
    ranges.clear();
    for (const Segment& segment : segments) {
      const std::string_view text = segment.text.substr(std::min(skipped, segment.text.size()));
      skipped -= segment.text.size() - text.size();
      // One byte past the limit is enough for the text to be refused.
      const std::uint32_t begin = to_u32(joined.size());
      append(joined, text.substr(0, limits::kTextBytes + 1 - begin));
      if (!segment.trusted && joined.size() != begin)
        ranges.push_back({begin, to_u32(joined.size())});
    }
    job_.text = view(joined);
    job_.parse_special = options.parse_special;
    if (ranges.empty()) return;
    plain_ = {ranges, &encoder.markup(), encoder.markup().used_by(options.markup)};
    job_.plain = &plain_;
  }

  /// An executor may have moved the call to another thread. Out of line, the compiler cannot reuse
  /// the address of the first thread's state.
  TOKLOAD_NOINLINE void give_back() { joined_.reset(); }

  EncodeJob job_;
  std::optional<Borrowed<Joined>> joined_;
  PlainText plain_;
};

}  // namespace tokload::TOKLOAD_DETAIL
