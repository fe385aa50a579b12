#pragma once

#include "tokload/api/input.hpp"
#include "tokload/detail/build/pipeline.hpp"

namespace tokload::detail {

/// An Input as one text with its plain parts marked. Borrows the thread's buffers while it lives.
class InputJob {
 public:
  /// Leaves out the first `skipped` bytes.
  InputJob(const Pipeline& pipeline, Input input, const EncodeOptions& options,
           std::size_t skipped = 0)
      : job_{input.text().substr(std::min(skipped, input.text().size())), nullptr,
             options.parse_special} {
    if (!input.segments().empty()) join(pipeline, input.segments(), options, skipped);
  }
  InputJob(const InputJob&) = delete;
  InputJob& operator=(const InputJob&) = delete;
  ~InputJob() {
    if (lender_ != nullptr) give_back();
  }

  [[nodiscard]] const EncodeJob& operator*() const { return job_; }
  [[nodiscard]] Span<const Range> plain_ranges() const { return ranges_; }

 private:
  TOKLOAD_NOINLINE void join(const Pipeline& pipeline, Span<const Segment> segments,
                             const EncodeOptions& options, std::size_t skipped) {
    lender_ = &Workspace::of_this_thread();
    swap_with_lender();
    for (const Segment& segment : segments) {
      const std::string_view text = segment.text.substr(std::min(skipped, segment.text.size()));
      skipped -= segment.text.size() - text.size();
      // One byte past the limit is enough for the text to be refused.
      const std::uint32_t begin = to_u32(joined_.size());
      append(joined_, text.substr(0, limits::kTextBytes + 1 - begin));
      if (!segment.trusted && joined_.size() != begin)
        ranges_.push_back({begin, to_u32(joined_.size())});
    }
    job_.text = view(joined_);
    if (ranges_.empty()) return;
    plain_ = {ranges_, &pipeline.markup(), pipeline.markup().used_by(options.markup)};
    job_.plain = &plain_;
  }

  TOKLOAD_NOINLINE void give_back() {
    constexpr std::size_t kKept = std::size_t{96} << 10;
    joined_.clear();
    ranges_.clear();
    joined_.release_above(kKept);
    ranges_.release_above(kKept / 8);
    swap_with_lender();
  }

  void swap_with_lender() {
    joined_.swap(lender_->joined);
    ranges_.swap(lender_->plain);
  }

  EncodeJob job_;
  Workspace* lender_ = nullptr;
  Buffer<char> joined_;
  Buffer<Range> ranges_;
  PlainText plain_;
};

}  // namespace tokload::detail
