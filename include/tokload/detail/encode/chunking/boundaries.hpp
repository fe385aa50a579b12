// Where a reader would cut a text. This knows no tokenizer, and takes any bytes.
//
// White space goes with the text before it, but for the indentation of a line.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/encode/chunking/punctuation.hpp"
#include "tokload/detail/unicode/graphemes.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// From the worst place to cut to the best. Each counts as the kinds before it too.
enum class Boundary : std::uint8_t {
  None,       ///< Inside a character.
  Character,  ///< Such as before an accent, or between CR and LF.
  Grapheme,
  Unspaced,  ///< Between letters of a script that puts no spaces between words.
  Word,
  Line,
  Sentence,
  SentenceAndLine,
  Paragraph,  ///< After blank lines, and at the ends of the text.
};

class Boundaries {
 public:
  static constexpr std::size_t kNone = 0;

  explicit Boundaries(std::string_view text) : text_(text) {}

  /// The last boundary of `kind` that is past `low` and not past `high`, or kNone.
  [[nodiscard]] std::size_t last(Boundary kind, std::size_t low, std::size_t high) const {
    for (high = std::min(high, text_.size()); high > low;) {
      const std::size_t count = std::min(high - low, kStride), base = high - count + 1;
      for (std::uint64_t bits = candidates(kind, base, count); bits != 0;) {
        const unsigned bit = highest_bit(bits);
        if (at(base + bit) >= kind) return base + bit;
        bits &= low_bits(bit);
      }
      high -= count;
    }
    return kNone;
  }

  /// The first of them.
  [[nodiscard]] std::size_t first(Boundary kind, std::size_t low, std::size_t high) const {
    for (high = std::min(high, text_.size()); low < high; low += kStride) {
      const std::size_t count = std::min(high - low, kStride), base = low + 1;
      for (std::uint64_t bits = candidates(kind, base, count); bits != 0; bits &= bits - 1) {
        if (at(base + lowest_bit(bits)) >= kind) return base + lowest_bit(bits);
      }
    }
    return kNone;
  }

  /// The best kind that `position` is.
  [[nodiscard]] Boundary at(std::size_t position) const {
    if (position == 0 || position == text_.size()) return Boundary::Paragraph;
    if (utf8::is_continuation(text_[position]) && is_inside_character(position))
      return Boundary::None;
    const char32_t left = before(position).code, right = after(position).code;
    if (punctuation::kLineEnd.has(left)) return after_line_end(position);
    if ((left | right) >= 0x80 && !is_between_graphemes(position)) return Boundary::Character;
    if (punctuation::kSpace.has(right)) return Boundary::Grapheme;
    if (punctuation::kSpace.has(left)) {
      const std::size_t gap = skip_back(position, punctuation::kBlank);
      const bool indents = gap != 0 && punctuation::kLineEnd.has(before(gap).code);
      return !indents && ends_sentence(gap) ? Boundary::Sentence : Boundary::Word;
    }
    if ((left | right) < 0x80 || punctuation::kCloser.has(right) || punctuation::kStop.has(right) ||
        punctuation::kWidePause.has(right))
      return Boundary::Grapheme;
    if (punctuation::kWideStop.has(before(skip_back(position, punctuation::kCloser)).code))
      return Boundary::Sentence;
    if (punctuation::kWidePause.has(left)) return Boundary::Word;
    return is_unspaced(left) || is_unspaced(right) ? Boundary::Unspaced : Boundary::Grapheme;
  }

 private:
  /// From Thai to Burmese, Khmer, kana and ideographs.
  static bool is_unspaced(char32_t code) {
    return (code >= 0x0E00 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800) ||
           (code >= 0x2E80 && code < 0xA000) || (code >= 0x20000 && code < 0x40000);
  }

  /// A block starts so many bytes before the first position that it tells of.
  static constexpr std::size_t kLeadIn = 4, kStride = simd::kBlock - kLeadIn;

  /// Finds the bytes after which there may be a boundary of a kind, from Word up.
  struct Filter {
    template <class Block>
    static TOKLOAD_ALWAYS_INLINE std::uint64_t run(Boundary kind, const char* bytes) {
      const Block block(bytes);
      const std::uint64_t wide = block.template bit<7>();
      const bool ascii = wide == 0;
      const std::uint64_t lines = punctuation::kLineEnd.ends(block, ascii);
      const bool needs_line = kind > Boundary::Sentence;
      if (needs_line && lines == 0) return 0;
      const std::uint64_t blanks = punctuation::kBlank.ends(block, ascii);
      if (kind == Boundary::Word) {
        return lines | blanks | punctuation::kEnding.ends(block, ascii) |
               punctuation::kWidePause.ends(block, ascii);
      }
      const std::uint64_t endings =
          kind == Boundary::Paragraph ? 0 : punctuation::kEnding.ends(block, ascii);
      // A line end counts if a stop, a closer or white space comes before it, or before its CR.
      const std::uint64_t prior = endings | blanks | lines;
      const std::uint64_t pairs = block.equal('\n') & block.equal('\r') << 1;
      std::uint64_t found =
          (lines & ~pairs & prior << 1) | (pairs & prior << 2) | (lines & wide) | block.equal('\f');
      if (needs_line) return found;
      // So does the last of some blanks, and a wide stop with its closers.
      found |= (blanks & prior << 1 & ~((blanks & ~wide) >> 1)) | ((blanks | endings) & wide);
      found |= endings & endings << 1;
      return kind == Boundary::Line ? found | lines : found;
    }
  };

  /// A bit for each of `count` positions from `base` on, clear where there is no such boundary.
  [[nodiscard]] std::uint64_t candidates(Boundary kind, std::size_t base, std::size_t count) const {
    if (kind < Boundary::Word || base < kLeadIn || base + kStride > text_.size())
      return low_bits(count);
    return simd::run<Filter>(kind, text_.data() + base - kLeadIn) >> (kLeadIn - 1) &
           low_bits(count);
  }

  [[nodiscard]] utf8::Char after(std::size_t position) const {
    const std::uint8_t lead = byte_of(text_[position]);
    return lead < 0x80 ? utf8::Char{lead, 1} : utf8::decode_checked(text_.substr(position));
  }

  /// Where the character that holds the byte before `position` would start.
  [[nodiscard]] std::size_t lead_before(std::size_t position) const {
    std::size_t lead = position - 1;
    while (lead != 0 && position - lead < 4 && utf8::is_continuation(text_[lead])) --lead;
    return lead;
  }

  /// An invalid one at the start of the text.
  [[nodiscard]] utf8::Char before(std::size_t position) const {
    if (position == 0) return {utf8::kInvalid, 0};
    if (byte_of(text_[position - 1]) < 0x80) return {byte_of(text_[position - 1]), 1};
    const std::size_t lead = lead_before(position);
    const utf8::Char character = after(lead);
    return lead + character.size == position ? character : utf8::Char{utf8::kInvalid, 1};
  }

  [[nodiscard]] bool is_inside_character(std::size_t position) const {
    const std::size_t lead = lead_before(position);
    return lead + after(lead).size > position;
  }

  [[nodiscard]] std::size_t skip_back(std::size_t position, const punctuation::Set& skipped) const {
    for (utf8::Char last{}; skipped.has((last = before(position)).code);) position -= last.size;
    return position;
  }

  [[nodiscard]] bool is_between_graphemes(std::size_t position) const {
    const auto is_flag_half = [](char32_t code) { return code >= 0x1F1E6 && code <= 0x1F1FF; };
    const utf8::Char left = before(position), right = after(position);
    if (left.code == utf8::kInvalid || right.code == utf8::kInvalid) return true;
    if (is_flag_half(left.code) && is_flag_half(right.code)) return false;
    // The rules look back over marks, and need valid text.
    constexpr std::size_t kMostBytes = 32;
    std::size_t begin = position - left.size;
    for (utf8::Char last = left; position - begin < kMostBytes; begin -= last.size) {
      if (unicode::traits_of(last.code).grapheme < unicode::Grapheme::NonJoiner) break;
      if ((last = before(begin)).code == utf8::kInvalid) break;
    }
    return unicode::is_grapheme_boundary(text_.substr(begin, position + right.size - begin),
                                         position - begin);
  }

  [[nodiscard]] Boundary after_line_end(std::size_t position) const {
    if (text_[position - 1] == '\r' && text_[position] == '\n') return Boundary::Character;
    std::size_t next = position;
    while (next != text_.size() && punctuation::kBlank.has(after(next).code))
      next += after(next).size;
    if (next == text_.size() || punctuation::kLineEnd.has(after(next).code))
      return Boundary::Grapheme;

    const char32_t last = before(position).code;
    std::size_t end = position - before(position).size;
    if (last == '\n' && before(end).code == '\r') --end;
    end = skip_back(end, punctuation::kBlank);
    if (last == '\f' || last == 0x2029 || punctuation::kLineEnd.has(before(end).code))
      return Boundary::Paragraph;
    return ends_sentence(end) ? Boundary::SentenceAndLine : Boundary::Line;
  }

  [[nodiscard]] bool ends_sentence(std::size_t end) const {
    end = skip_back(end, punctuation::kCloser);
    const char32_t stop = before(end).code;
    return stop == '.' ? !ends_abbreviation(end - 1) : punctuation::kStop.has(stop);
  }

  /// A single letter, as in "e.g." and "J. Smith", a list's number, or a common short form.
  [[nodiscard]] bool ends_abbreviation(std::size_t end) const {
    static constexpr std::string_view kShortForms[] = {"Dr",   "Fig", "Jr", "Mr", "Mrs", "Ms", "No",
                                                       "Prof", "Sr",  "St", "al", "cf",  "vs"};
    const std::size_t number = skip_back(end, punctuation::kDigit);
    if (number != end) return number == 0 || punctuation::kLineEnd.has(before(number).code);
    const std::size_t begin = skip_back(end, punctuation::kLetter);
    const char32_t left = before(begin).code;
    if (begin != 0 && !punctuation::kSpace.has(left) && left != '.' && left != '(') return false;
    const std::string_view word = text_.substr(begin, end - begin);
    return word.size() == 1 ||
           std::count(std::begin(kShortForms), std::end(kShortForms), word) != 0;
  }

  std::string_view text_;
};

}  // namespace tokload::TOKLOAD_DETAIL
