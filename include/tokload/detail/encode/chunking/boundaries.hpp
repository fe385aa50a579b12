// Where a reader would cut a text. This knows no tokenizer, and takes any bytes.
//
// White space goes with the text before it, but for the indentation of a line.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/support/simd.hpp"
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
      const std::size_t count = std::min(high - low, simd::kBlock), base = high - count + 1;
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
    for (high = std::min(high, text_.size()); low < high; low += simd::kBlock) {
      const std::size_t count = std::min(high - low, simd::kBlock), base = low + 1;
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
    if (is_line_end(left)) return after_line_end(position);
    if ((left | right) >= 0x80 && !is_between_graphemes(position)) return Boundary::Character;
    if (is_space(right)) return Boundary::Grapheme;
    if (is_space(left)) {
      const std::size_t gap = skip_back(position, is_blank);
      const bool indents = gap != 0 && is_line_end(before(gap).code);
      return !indents && ends_sentence(gap) ? Boundary::Sentence : Boundary::Word;
    }
    if ((left | right) < 0x80 || is_closer(right) || is_stop(right) || is_wide_pause(right))
      return Boundary::Grapheme;
    if (is_wide_stop(before(skip_back(position, is_closer)).code)) return Boundary::Sentence;
    if (is_wide_pause(left)) return Boundary::Word;
    return is_unspaced(left) || is_unspaced(right) ? Boundary::Unspaced : Boundary::Grapheme;
  }

 private:
  static constexpr bool is_in(std::u32string_view codes, char32_t code) {
    for (const char32_t each : codes) {
      if (each == code) return true;
    }
    return false;
  }
  static bool is_line_end(char32_t code) { return is_in(U"\n\r\f\u2028\u2029", code); }
  /// Not the spaces that forbid a break.
  static bool is_blank(char32_t code) {
    return is_in(U" \t\v\u3000", code) || (code >= 0x2000 && code <= 0x200B && code != 0x2007);
  }
  static bool is_space(char32_t code) { return is_blank(code) || is_line_end(code); }
  /// Quotes and brackets, which may follow the end of a sentence.
  static bool is_closer(char32_t code) {
    return is_in(U"\"')]\u00BB\u2019\u201D\u3009\u300B\u300D\u300F\u3011\uFF09", code);
  }
  /// These need no space after them: those of Chinese, Japanese, Burmese, Ethiopic and Khmer.
  static bool is_wide_stop(char32_t code) {
    return is_in(U"\u3002\uFF01\uFF1F\uFF61\u104B\u1362\u17D4", code);
  }
  /// With the ellipsis, and those of Armenian, Arabic, Urdu and India's scripts.
  static bool is_stop(char32_t code) {
    return is_in(U".!?\u2026\uFF0E\u0589\u061F\u06D4\u0964\u0965", code) || is_wide_stop(code);
  }
  static bool is_wide_pause(char32_t code) { return is_in(U"\u3001\uFF0C\uFF1A\uFF1B", code); }
  /// From Thai to Burmese, Khmer, kana and ideographs.
  static bool is_unspaced(char32_t code) {
    return (code >= 0x0E00 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800) ||
           (code >= 0x2E80 && code < 0xA000) || (code >= 0x20000 && code < 0x40000);
  }

  /// The bytes that can come last, and last but one, before a boundary of some kind.
  struct Filter {
    ByteSet last, earlier;

    template <class Block>
    static TOKLOAD_ALWAYS_INLINE std::uint64_t run(const Filter& self, const char* first) {
      return Block(first - 1).in(self.last) & Block(first - 2).in(self.earlier);
    }
  };

  static constexpr Filter make_filter(Boundary kind) {
    Filter filter{ByteSet("\n\r\f\xA8\xA9"), {}};
    filter.earlier.add(0, 0xFF);
    if (kind != Boundary::Word && kind != Boundary::Sentence) return filter;
    for (const char byte : std::string_view(" \t\v\"')]")) filter.last.add(byte_of(byte));
    filter.last.add(0x80, 0xBF);
    if (kind == Boundary::Word) return filter;
    filter.earlier = ByteSet(".!?\"')] \t\v\n\r\f");
    filter.earlier.add(0x80, 0xFF);
    return filter;
  }

  /// A bit for each of `count` positions from `base` on, clear where there is no such boundary.
  [[nodiscard]] std::uint64_t candidates(Boundary kind, std::size_t base, std::size_t count) const {
    static constexpr Filter kWords = make_filter(Boundary::Word),
                            kSentences = make_filter(Boundary::Sentence),
                            kLines = make_filter(Boundary::Line);
    if (kind < Boundary::Word || base < 2 || base + simd::kBlock > text_.size())
      return low_bits(count);
    const auto pass = [&](const Filter& filter) {
      return simd::run<Filter>(filter, text_.data() + base) & low_bits(count);
    };
    if (kind == Boundary::Word) return pass(kWords);
    return kind > Boundary::Sentence ? pass(kLines) : pass(kLines) | pass(kSentences);
  }

  [[nodiscard]] utf8::Char after(std::size_t position) const {
    return utf8::decode_checked(text_.substr(position));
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

  [[nodiscard]] std::size_t skip_back(std::size_t position, bool (*skips)(char32_t)) const {
    for (utf8::Char last{}; skips((last = before(position)).code);) position -= last.size;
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
    while (next != text_.size() && is_blank(after(next).code)) next += after(next).size;
    if (next == text_.size() || is_line_end(after(next).code)) return Boundary::Grapheme;

    const char32_t last = before(position).code;
    std::size_t end = position - before(position).size;
    if (last == '\n' && before(end).code == '\r') --end;
    end = skip_back(end, is_blank);
    if (last == '\f' || last == 0x2029 || is_line_end(before(end).code)) return Boundary::Paragraph;
    return ends_sentence(end) ? Boundary::SentenceAndLine : Boundary::Line;
  }

  [[nodiscard]] bool ends_sentence(std::size_t end) const {
    end = skip_back(end, is_closer);
    const char32_t stop = before(end).code;
    return stop == '.' ? !ends_abbreviation(end - 1) : is_stop(stop);
  }

  /// A single letter, as in "e.g." and "J. Smith", a list's number, or a common short form.
  [[nodiscard]] bool ends_abbreviation(std::size_t end) const {
    static constexpr std::string_view kShortForms[] = {"Dr",   "Fig", "Jr", "Mr", "Mrs", "Ms", "No",
                                                       "Prof", "Sr",  "St", "al", "cf",  "vs"};
    const auto is_digit = [](char32_t code) { return code >= '0' && code <= '9'; };
    const std::size_t number = skip_back(end, is_digit);
    if (number != end) return number == 0 || is_line_end(before(number).code);
    const std::size_t begin =
        skip_back(end, [](char32_t code) { return (code | 0x20) >= 'a' && (code | 0x20) <= 'z'; });
    const char32_t left = before(begin).code;
    if (begin != 0 && !is_space(left) && left != '.' && left != '(') return false;
    const std::string_view word = text_.substr(begin, end - begin);
    return word.size() == 1 ||
           std::count(std::begin(kShortForms), std::end(kShortForms), word) != 0;
  }

  std::string_view text_;
};

}  // namespace tokload::TOKLOAD_DETAIL
