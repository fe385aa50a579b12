// Cutting a document into chunks of at most so many ids.
//
// A text's ids depend on where it starts and ends, so a chunk is given out only once exactly its
// own text has been counted. Estimates choose only which ends to try.
#pragma once

#include <algorithm>
#include <vector>

#include "tokload/api/chunk.hpp"
#include "tokload/detail/encode/chunking/boundaries.hpp"
#include "tokload/detail/encode/chunking/prefix_counter.hpp"
#include "tokload/detail/support/unit_index.hpp"

namespace tokload::TOKLOAD_DETAIL {

class Chunker {
 public:
  Chunker(const Encoder& encoder, std::string_view text, const ChunkOptions& options)
      : encoder_(encoder),
        text_(text),
        options_(options),
        boundaries_(text),
        counter_(encoder, text, options) {}

  Result<std::vector<Chunk>> run() && {
    if (text_.size() > limits::kTextBytes) return text_too_long();
    TOKLOAD_TRY(measure_room());
    const UnitIndex units(text_, options_.offset_unit);
    std::vector<Chunk> chunks;
    TOKLOAD_TRY(start_at(0));
    while (done_.position != text_.size()) {
      TOKLOAD_ASSIGN(const Tally end, choose_end());
      chunks.push_back(
          {units.units_before(begin_), units.units_before(end.position), end.count + framing_});
      TOKLOAD_TRY(start_after(end));
    }
    return chunks;
  }

 private:
  static constexpr std::size_t kNone = Boundaries::kNone;
  /// No longer run of letters counts as a word.
  static constexpr std::size_t kWordBytes = 64;

  Status measure_room() {
    const Info& info = encoder_.info;
    const std::size_t own =
        info.sentence_max_length != 0 ? info.sentence_max_length : info.max_length;
    if (options_.max_tokens == kNoLimit && own == 0) {
      return fail(ErrorCode::MissingFact,
                  {"no file gives the model's length, so a chunk needs `max_tokens`"});
    }
    budget_ = options_.max_tokens == kNoLimit ? own : options_.max_tokens;
    TOKLOAD_ASSIGN(const Framing* const framing, encoder_.framing_for(options_));
    framing_ = options_.add_special ? framing->special_count(false) : 0;
    if (budget_ <= framing_ || budget_ - framing_ <= options_.overlap) {
      return fail(ErrorCode::InvalidArgument,
                  {"a chunk of ", budget_, " tokens has no room for new text beside ", framing_,
                   " special tokens and an overlap of ", options_.overlap});
    }
    room_ = budget_ - framing_;
    return {};
  }

  /// About the bytes that so many ids stand for, here in the text.
  [[nodiscard]] std::size_t bytes_for(std::size_t count, double factor = 1) const {
    return static_cast<std::size_t>(std::min(static_cast<double>(count) * bytes_per_id_ * factor,
                                             static_cast<double>(text_.size())));
  }

  /// About where the count passes `count`, which it does between the two.
  static std::size_t interpolate(Tally below, Tally above, std::size_t count) {
    const double share = (static_cast<double>(count - below.count) + 0.5) /
                         static_cast<double>(above.count - below.count);
    return below.position +
           static_cast<std::size_t>(share * static_cast<double>(above.position - below.position));
  }

  Status start_at(std::size_t begin) {
    begin_ = begin;
    done_ = {begin, 0};
    return counter_.start(begin, bytes_for(room_));
  }

  /// Gives up the overlap before it cuts a word, or fails.
  Result<Tally> choose_end() {
    TOKLOAD_ASSIGN(const Tally end, search_end());
    const std::size_t done = done_.position;
    if (begin_ != done && (end.position == kNone ||
                           (boundaries_.at(end.position) < Boundary::Unspaced &&
                            boundaries_.first(Boundary::Word, done, done + kWordBytes) != kNone))) {
      TOKLOAD_TRY(start_at(done));
      return choose_end();
    }
    if (end.position != kNone) return end;
    return fail(ErrorCode::InvalidArgument,
                {"a chunk of ", budget_, " tokens is too small for the character at byte ", done});
  }

  /// The last boundary that fits, of the best kind that has one. One in the first half of the room
  /// is passed over if what follows it is too long for any chunk, and so must be cut anyway.
  Result<Tally> search_end() {
    TOKLOAD_TRY(find_overflow());
    if (over_.count <= room_) return over_;
    const std::size_t done = done_.position, limit = interpolate(fits_, over_, room_);
    bytes_per_id_ =
        std::min(static_cast<double>(limit + 1 - begin_) / static_cast<double>(room_), 8.0);
    const std::size_t half = done + (limit - done) / 2;
    const std::size_t longest = bytes_for(room_ - options_.overlap, 1.25) + kWordBytes;
    for (auto rank = to_u32(Boundary::Paragraph); rank != to_u32(Boundary::None); --rank) {
      const auto kind = static_cast<Boundary>(rank);
      TOKLOAD_ASSIGN(Tally end, last_that_fits(kind, half));
      if (end.position == kNone) {
        const std::size_t early = boundaries_.last(kind, done, half);
        if (early == kNone || boundaries_.first(kind, half, early + longest) == kNone) continue;
        TOKLOAD_ASSIGN(end, last_that_fits(kind, done));
      }
      if (end.position != kNone) return end;
    }
    return Tally{kNone};
  }

  /// Counts on until `over_` has too many ids, or is the end of the text.
  Status find_overflow() {
    fits_ = done_;
    for (std::size_t least = kWordBytes / 2;; least *= 2) {
      const std::size_t goal =
          std::min(fits_.position + bytes_for(room_ - fits_.count, 1.03) + least, text_.size());
      TOKLOAD_TRY(counter_.mark_up_to(goal));
      over_ = {kNoLimit, 0};
      counter_.narrow(room_, fits_, over_);
      if (over_.count > room_) return {};
      if (fits_.position >= goal) continue;
      TOKLOAD_ASSIGN(over_,
                     counter_.count(boundaries_.first(Boundary::Character, goal - 1, kNoLimit)));
      if (over_.count > room_ || over_.position == text_.size()) return {};
      fits_ = over_;
    }
  }

  /// Of the boundaries past `low`. Each try brings `fits_` and `over_` closer.
  Result<Tally> last_that_fits(Boundary kind, std::size_t low) {
    constexpr int kMostEstimates = 4;
    Tally best{kNone};
    for (int tries = 0;; ++tries) {
      // Where estimates keep failing, halving bounds the tries.
      const std::size_t goal =
          tries < kMostEstimates ? interpolate(fits_, over_, room_) : (low + over_.position) / 2;
      std::size_t end = boundaries_.last(kind, low, goal);
      if (end == kNone) end = boundaries_.first(kind, std::max(low, goal), over_.position - 1);
      if (end == kNone) return best;
      TOKLOAD_ASSIGN(const Tally tally, counter_.count(end));
      if (tally.count <= room_) {
        low = end;
        best = tally;
        if (end > fits_.position) fits_ = tally;
      } else {
        over_ = tally;
        if (end <= fits_.position) fits_ = done_;  // A shorter text can have more ids.
      }
    }
  }

  /// Starts the chunk that follows the one up to `end`.
  Status start_after(Tally end) {
    const std::size_t overlap = options_.overlap;
    if (overlap != 0 && end.position != text_.size()) {
      std::size_t low = begin_;
      if (end.count > overlap) {
        Tally below{begin_, 0}, above = end;
        counter_.narrow(end.count - overlap - 1, below, above);
        low = interpolate(below, above, end.count - overlap - 1);
      }
      // Over text that has no ids an estimate hardly moves, so the least step doubles at each try.
      for (std::size_t begin = 0, growth = 1;
           (begin = start_of_overlap(low, end.position)) != kNone; growth *= 2) {
        TOKLOAD_TRY(start_at(begin));
        TOKLOAD_ASSIGN(done_, counter_.count(end.position));
        if (done_.count <= overlap) return {};
        const std::size_t least = std::min(growth / 8, done_.count / 2);
        low = interpolate({begin, 0}, done_, std::max(done_.count - overlap - 1, least));
      }
    }
    return start_at(end.position);
  }

  /// The first sentence past `low`, or else line or word, if that gives half the overlap. It starts
  /// inside a word only if the last chunk had to end inside one.
  [[nodiscard]] std::size_t start_of_overlap(std::size_t low, std::size_t end) const {
    for (const Boundary kind : {Boundary::Sentence, Boundary::Line, Boundary::Word}) {
      const std::size_t begin = boundaries_.first(kind, low, low + (end - low) / 2);
      if (begin != kNone) return begin;
    }
    return boundaries_.first(std::min(boundaries_.at(end), Boundary::Unspaced), low, end - 1);
  }

  const Encoder& encoder_;
  std::string_view text_;
  const ChunkOptions& options_;
  Boundaries boundaries_;
  PrefixCounter counter_;
  std::size_t budget_ = 0, framing_ = 0, room_ = 0;
  double bytes_per_id_ = 4;

  // The chunk being made. Its tallies count from its start.
  std::size_t begin_ = 0;
  Tally done_;         ///< Where the last chunk ended.
  Tally fits_, over_;  ///< The room runs out between these.
};

}  // namespace tokload::TOKLOAD_DETAIL
