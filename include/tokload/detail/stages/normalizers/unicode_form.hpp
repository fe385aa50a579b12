// NFC, NFD, NFKC and NFKD.
#pragma once

#include <algorithm>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/support/thread_state.hpp"
#include "tokload/detail/unicode/normalization.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Looks for characters that may change, and rewrites only the segment around each: a character
/// with all those that attach to it.
class UnicodeForm final : public Normalizer {
 public:
  UnicodeForm(spec::UnicodeForm form, Edition edition)
      : edition_(edition),
        composes_(form == spec::UnicodeForm::Nfc || form == spec::UnicodeForm::Nfkc),
        compatibly_(form == spec::UnicodeForm::Nfkc || form == spec::UnicodeForm::Nfkd),
        may_change_(composes_
                        ? unicode::kComposes | (compatibly_ ? unicode::kNotNfkc : unicode::kNotNfc)
                        : (compatibly_ ? unicode::kNotNfkd : unicode::kNotNfd)),
        filter_{unicode::lead_bytes(may_change_ | unicode::kCombines)} {
    filter_.except = inert_punctuation();
  }

  Status apply(Rewriter& text, bool /*continues*/) const override {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    std::size_t previous_end = 0;
    std::uint8_t previous_rank = 0;
    for (std::size_t at = 0; candidates.next(at);) {
      const utf8::Char next = utf8::decode(&input[at]);
      const unicode::Traits traits = unicode::traits_of(next.code, edition_);
      // Without branches, as marks come and go at random in the scripts that use them.
      const bool out_of_order =
          (previous_end == at) & (traits.rank != 0) & (traits.rank < previous_rank);
      previous_end = at + next.size;
      previous_rank = traits.rank;
      if (out_of_order | ((traits.flags & may_change_) != 0)) {
        candidates.skip_to(rewrite_segment(text, at));
      }
    }
    return {};
  }

  [[nodiscard]] bool is_tied(std::string_view text, std::string_view /*next*/) const override {
    return attaches(text, 0);
  }

 private:
  /// A character of a segment. The reference hands out origins by position, not by descent: each
  /// character takes the next `sources` of the input's and the first one's origin, or with none
  /// shares the origin of the last one taken.
  struct Part {
    char32_t code;
    unicode::Flags flags;
    std::uint8_t rank;
    std::uint8_t sources;
  };
  struct Parts : Buffer<Part> {
    static constexpr Slot kSlot = Slot::Decomposition;
  };

  /// Curly quotes, dashes and the punctuation of Chinese share their first bytes with characters
  /// that change. These are the bytes of as many of them as the filter can let go.
  [[nodiscard]] TOKLOAD_COLD std::array<ByteSet, 3> inert_punctuation() const {
    constexpr std::string_view kFirsts = "\xE2\xE3\xEF", kSeconds = "\x80\xBC";
    ByteSet thirds;
    for (std::uint8_t third = 0x80; third < 0xC0; ++third) {
      unsigned flags = 0;
      for (const char first : kFirsts) {
        for (const char second : kSeconds) {
          const char bytes[] = {first, second, static_cast<char>(third)};
          flags |= unicode::flags_of(utf8::decode_sized<3>(bytes), edition_);
        }
      }
      if ((flags & (may_change_ | unicode::kCombines)) == 0) thirds.add(third);
    }
    return {ByteSet(kFirsts), ByteSet(kSeconds), thirds};
  }

  [[nodiscard]] bool attaches(std::string_view input, std::size_t at) const {
    return (unicode::flags_of(utf8::decode(&input[at]).code, edition_) & unicode::kAttaches) != 0;
  }

  /// Returns the end of the segment that holds the character at `at`.
  TOKLOAD_NOINLINE std::size_t rewrite_segment(Rewriter& text, std::size_t at) const {
    const std::string_view input = text.input().bytes;
    std::size_t begin = at, end = at + utf8::char_size(input[at]);
    while (begin > 0 && attaches(input, begin)) begin = utf8::char_start(input, begin - 1);
    while (end < input.size() && attaches(input, end)) end += utf8::char_size(input[end]);
    text.remove(begin, end);

    if (const utf8::Char first = utf8::decode(&input[begin]); begin + first.size == end) {
      unicode::Spelling room;
      const std::string_view decomposed =
          unicode::decompose(first.code, compatibly_, edition_, room);
      if (!composes_ || decomposed.size() == utf8::char_size(decomposed[0])) {
        text.write(decomposed, begin);
        return end;
      }
    }
    const Borrowed<Parts> borrowed;
    Buffer<Part>& parts = *borrowed;
    parts.clear();
    decompose(input.substr(begin, end - begin), parts);
    reorder(parts);
    if (composes_) compose(parts);
    for (const Part& part : parts) {
      char bytes[4];
      text.write({bytes, utf8::encode(part.code, bytes)}, part.sources != 0 ? begin : begin - 1);
      for (unsigned taken = 0; taken < part.sources; ++taken) {
        begin += utf8::char_size(input[begin]);
      }
    }
    return end;
  }

  void decompose(std::string_view segment, Buffer<Part>& parts) const {
    for (const char32_t whole : utf8::Chars(segment)) {
      unicode::Spelling room;
      std::uint8_t sources = 1;
      for (const char32_t code :
           utf8::Chars(unicode::decompose(whole, compatibly_, edition_, room))) {
        const unicode::Traits traits = unicode::traits_of(code, edition_);
        parts.push_back({code, traits.flags, traits.rank, sources});
        sources = 0;
      }
    }
  }

  /// Sorts each run of marks by class, keeping the order of equals.
  static void reorder(Buffer<Part>& parts) {
    for (std::size_t begin = 0, end = 0; begin < parts.size(); begin = end) {
      bool sorted = true;
      for (++end; end < parts.size() && parts[end].rank != 0; ++end) {
        sorted &= parts[end - 1].rank <= parts[end].rank;
      }
      if (sorted) continue;
      Part* const unsorted = parts.room(end - begin);
      std::copy(parts.data() + begin, parts.data() + end, unsorted);
      std::uint32_t starts[unicode::kRanks + 1] = {};
      for (std::size_t at = 0; at < end - begin; ++at) ++starts[unsorted[at].rank + 1];
      for (std::size_t rank = 1; rank < unicode::kRanks; ++rank) starts[rank] += starts[rank - 1];
      for (std::size_t at = 0; at < end - begin; ++at) {
        parts[begin + starts[unsorted[at].rank]++] = unsorted[at];
      }
    }
  }

  void compose(Buffer<Part>& parts) const {
    Part* starter = nullptr;
    Part* kept = parts.begin();
    for (const Part part : parts) {
      const bool reaches = starter != nullptr && (kept - 1 == starter || kept[-1].rank < part.rank);
      if (reaches && (part.flags & unicode::kComposes) != 0) {
        if (const char32_t composite = unicode::compose(starter->code, part.code, edition_)) {
          starter->code = composite;
          starter->sources = static_cast<std::uint8_t>(starter->sources + part.sources);
          continue;
        }
      }
      if (part.rank == 0) starter = kept;
      *kept++ = part;
    }
    parts.set_end(kept);
  }

  Edition edition_;
  bool composes_, compatibly_;
  unicode::Flags may_change_;
  Filter filter_;
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
