#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tokload/detail/encode/encode_ids.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A position in a text, and the ids from some start up to it.
struct Tally {
  std::size_t position = 0, count = 0;
};

/// Counts exactly the ids that a range of a text has when it is encoded alone, for one start and
/// many ends. It keeps the count at safe cuts on its way, and encodes only what follows the last of
/// those before an end.
class PrefixCounter {
 public:
  PrefixCounter(const Encoder& encoder, std::string_view text, const EncodeOptions& options)
      : encoder_(encoder),
        cuts_(encoder.safe_cuts()),
        text_(text),
        job_{{}, nullptr, encoder.parses_special(options)},
        continues_(options.continues) {}

  /// Most ends will lie in the second half of the `expected_size` bytes from `begin`.
  void start(std::size_t begin, std::size_t expected_size) {
    job_.text = text_.substr(begin);
    begin_ = begin;
    half_ = expected_size / 2;
    step_ = std::clamp<std::size_t>(expected_size / 8, 96, kChunkBytes);
    marks_.assign(1, {{begin, 0}, 0});
  }

  /// Without framing.
  Result<Tally> count(std::size_t end) {
    // Whether a cut is safe depends on the next few bytes.
    const auto usable = std::partition_point(marks_.begin() + 1, marks_.end(), [&](const Mark& at) {
      return at.position + SafeCuts::kLookAhead <= end;
    });
    const bool adds_marks = usable == marks_.end();
    Mark from = usable[-1];
    while (from.position != end) {
      TOKLOAD_ASSIGN(from, encode_some(from, end, adds_marks));
    }
    return Tally(from);
  }

  /// Narrows `below` and `above`, whose counts lie on either side of `count`, to the marks that do.
  void narrow(std::size_t count, Tally& below, Tally& above) const {
    for (const Mark& mark : marks_) {
      if (mark.position <= below.position || mark.position >= above.position) continue;
      (mark.count <= count ? below : above) = mark;
    }
  }

 private:
  struct Mark : Tally {
    double path_score;
  };

  /// Encodes towards `end`, a few kilobytes at most, so that the model gets their new words at
  /// once.
  Result<Mark> encode_some(const Mark& from, std::size_t end, bool adds_marks) {
    const std::string_view text = job_.text.substr(0, end - begin_);
    const std::size_t first = from.position - begin_, old_marks = marks_.size();
    EncodeScratch& scratch = space_.scratch;
    encoder_.words.start(space_);
    space_.path_score = from.path_score;
    std::size_t at = first;
    while (at != text.size() && at - first < kChunkBytes) {
      const std::size_t step =
          adds_marks ? std::clamp(half_ - std::min(half_, at), step_, kChunkBytes) : kChunkBytes;
      const std::size_t cut = cuts_.next(text, at + step);
      TOKLOAD_TRY(ChunkEncoder(encoder_, job_, space_)
                      .enqueue({to_u32(at), to_u32(cut)}, at != 0 || continues_));
      at = cut;
      if (!adds_marks || cut == text.size()) continue;
      scratch.queue.add_text_end(space_.cache);
      marks_.push_back({{begin_ + cut, from.count}, space_.path_score});
    }
    TOKLOAD_TRY(encoder_.words.flush(space_));
    for (std::size_t mark = old_marks; mark < marks_.size(); ++mark)
      marks_[mark].count += scratch.text_ends[mark - old_marks];
    return Mark{{begin_ + at, from.count + scratch.ids.size()}, space_.path_score};
  }

  const Encoder& encoder_;
  const SafeCuts& cuts_;
  std::string_view text_;
  EncodeJob job_;
  bool continues_;
  Workspace space_;
  std::size_t begin_ = 0, half_ = 0, step_ = 0;
  std::vector<Mark> marks_;
};

}  // namespace tokload::TOKLOAD_DETAIL
