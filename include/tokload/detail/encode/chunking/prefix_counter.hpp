#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "tokload/detail/encode/encode_ids.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A position in a text, and the ids from some start up to it.
struct Tally {
  std::size_t position = 0, count = 0;
};

/// Counts exactly the ids that a range of a text has when it is encoded alone. It encodes the text
/// once, and marks the count at safe cuts on its way. A range then costs only its two ends, up to
/// its first mark and from its last.
class PrefixCounter {
 public:
  PrefixCounter(const Encoder& encoder, std::string_view text, const EncodeOptions& options)
      : encoder_(encoder),
        cuts_(encoder.safe_cuts()),
        text_(text),
        job_{{}, nullptr, encoder.parses_special(options)},
        continues_(options.continues) {}

  /// Counts from `begin` from now on, which must be past the last start.
  Status start(std::size_t begin, std::size_t expected_size) {
    job_.text = text_.substr(begin);
    begin_ = begin;
    // This balances the cost of a range's marks against that of encoding its ends again.
    step_ =
        static_cast<std::size_t>(std::max(6 * std::sqrt(static_cast<double>(expected_size)), 96.0));
    // A score that runs along the text makes every later count depend on the start.
    for (std::size_t at = first_ + 1; at < marks_.size() && cuts_.are_independent(); ++at) {
      const std::size_t cut = marks_[at].position;
      if (cut > begin + kMostSteps * step_) break;
      if (cut <= begin || next_cut(cut, cut + SafeCuts::kLookAhead) != cut) continue;
      TOKLOAD_ASSIGN(const std::size_t head, count_from({{begin, 0}, 0}, cut));
      first_ = at - 1;
      marks_[first_] = {{begin, marks_[at].count - head}, 0};
      return {};
    }
    first_ = 0;
    marks_.assign(1, {{begin, 0}, 0});
    return {};
  }

  /// Sets marks up to `end`, if the text has cuts. While they come often it goes on for some
  /// kilobytes, as the model is quicker with many new words at once.
  Status mark_up_to(std::size_t end) {
    if (marks_.back().position >= end) return {};
    marks_.erase(marks_.begin(), first_mark());
    first_ = 0;
    const std::size_t goal = cuts_.are_independent() ? end + kChunkBytes : end;
    for (bool has_cuts = true; has_cuts && marks_.back().position < end;) {
      const Mark from = marks_.back();
      const std::size_t old_marks = marks_.size();
      resume(from);
      for (std::size_t at = from.position; at < std::min(goal, from.position + kChunkBytes);) {
        const std::size_t limit = std::min(std::max(end, at + kMostSteps * step_), text_.size());
        const std::size_t cut = next_cut(at + step_, limit);
        has_cuts = cut != limit;
        if (!has_cuts) break;
        TOKLOAD_TRY(enqueue(std::exchange(at, cut), cut));
        space_.scratch.queue.add_text_end();
        marks_.push_back({{cut, from.count}, space_.path_score});
      }
      TOKLOAD_TRY(encoder_.words.flush(space_));
      for (std::size_t at = old_marks; at < marks_.size(); ++at)
        marks_[at].count += space_.scratch.text_ends[at - old_marks];
    }
    return {};
  }

  /// Without framing.
  Result<Tally> count(std::size_t end) {
    // Whether a cut is safe depends on the next few bytes.
    const auto is_inside = [end](const Mark& mark) {
      return mark.position + SafeCuts::kLookAhead <= end;
    };
    const Mark& from = std::find_if_not(first_mark() + 1, marks_.end(), is_inside)[-1];
    TOKLOAD_ASSIGN(const std::size_t tail, count_from(from, end));
    return Tally{end, tally_of(from).count + tail};
  }

  /// Moves `below` and `above` to the marks between them at which the ids pass `count`.
  void narrow(std::size_t count, Tally& below, Tally& above) const {
    for (std::size_t at = first_; at < marks_.size() && marks_[at].position < above.position;
         ++at) {
      const Tally tally = tally_of(marks_[at]);
      if (tally.position > below.position) (tally.count <= count ? below : above) = tally;
    }
  }

 private:
  /// Only the differences between the counts of marks have a meaning.
  struct Mark : Tally {
    double path_score;
  };

  /// How far to look for a cut that is not needed yet.
  static constexpr std::size_t kMostSteps = 4;

  std::vector<Mark>::iterator first_mark() {
    return marks_.begin() + static_cast<std::ptrdiff_t>(first_);
  }
  [[nodiscard]] Tally tally_of(const Mark& mark) const {
    return {mark.position, mark.count - marks_[first_].count};
  }

  /// The first from `at` on in the text from the start up to `limit`, or else `limit`.
  [[nodiscard]] std::size_t next_cut(std::size_t at, std::size_t limit) const {
    return begin_ + cuts_.next(job_.text.substr(0, limit - begin_), at - begin_);
  }

  void resume(const Mark& from) {
    encoder_.words.start(space_);
    space_.path_score = from.path_score;
  }

  Status enqueue(std::size_t begin, std::size_t end) {
    return ChunkEncoder(encoder_, job_, space_)
        .enqueue({to_u32(begin - begin_), to_u32(end - begin_)}, begin != begin_ || continues_);
  }

  Result<std::size_t> count_from(const Mark& from, std::size_t end) {
    resume(from);
    TOKLOAD_TRY(enqueue(from.position, end));
    TOKLOAD_TRY(encoder_.words.flush(space_));
    return space_.scratch.ids.size();
  }

  const Encoder& encoder_;
  const SafeCuts& cuts_;
  std::string_view text_;
  EncodeJob job_;
  bool continues_;
  Workspace space_;
  std::size_t begin_ = 0, step_ = 0;
  std::vector<Mark> marks_;
  std::size_t first_ = 0;  ///< The mark of the start. Those before it are spent.
};

}  // namespace tokload::TOKLOAD_DETAIL
