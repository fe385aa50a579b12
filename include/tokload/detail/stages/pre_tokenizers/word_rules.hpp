#pragma once

#include "tokload/detail/stages/pre_tokenizers/char_flags.hpp"
#include "tokload/detail/stages/pre_tokenizers/split_family.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A SplitFamily read a character at a time: the plain statement of what the scanner computes, and
/// what it uses where masks do not settle a word.
class WordRules {
 public:
  /// Bits of CharFlags. The last two tell characters of one class apart, and have a name for each.
  enum Bit : std::uint8_t {
    kLetter = 0,
    kDigit = 1,
    kSpace = 2,
    kPunctuation = 3,
    kNewline = 4,
    kIsland = 5,

    kCapital = 6,      ///< Of letters, with Words::Cased.
    kAsciiLetter = 6,  ///< Of letters, otherwise.
    kBlank = 6,        ///< Of spaces: U+0020.
    kApostrophe = 6,   ///< Of punctuation.

    kCaseless = 7,  ///< Of letters.
    kSlash = 7,     ///< Of punctuation.
    kTagStart = 7,  ///< Of punctuation, with `drops_spaces`.
  };

  TOKLOAD_COLD explicit WordRules(SplitFamily family)
      : family_(std::move(family)),
        flags_({family_.letters, family_.digits, family_.spaces, family_.punctuation,
                CharSet::of("\r\n"), family_.islands,
                (cased() ? family_.capitals : CharSet('A', 'Z') | CharSet('a', 'z')) |
                    CharSet::of(" '"),
                family_.caseless | CharSet::of(family_.drops_spaces ? "<" : "/")}) {}

  [[nodiscard]] const SplitFamily& family() const { return family_; }
  [[nodiscard]] const CharFlags& flags() const { return flags_; }
  [[nodiscard]] bool cased() const { return family_.words == SplitFamily::Words::Cased; }

  [[nodiscard]] bool starts_with_letter(std::string_view text) const {
    return (flags_.of(utf8::decode(text.data()).code) & bit(kLetter)) != 0;
  }
  [[nodiscard]] bool ends_with_space(std::string_view text) const {
    return (flags_.of(utf8::decode_before(text, text.size()).code) & bit(kSpace)) != 0;
  }

  /// The size of the contraction at the start of `rest`, or 0.
  [[nodiscard]] TOKLOAD_NOINLINE std::uint32_t contraction(std::string_view rest) const {
    using Contractions = SplitFamily::Contractions;
    if (family_.contractions == Contractions::None || rest.size() < 2 || rest[0] != '\'') return 0;
    const int fold = family_.contractions == Contractions::Small ? 0 : 0x20;
    const int first = rest[1] | fold, second = rest.size() > 2 ? rest[2] | fold : 0;
    if (first == 's' || first == 't' || first == 'm' || first == 'd') return 2;
    if (((first == 'r' || first == 'v') && second == 'e') || (first == 'l' && second == 'l'))
      return 3;
    const bool long_s = starts_with(rest, "'\xC5\xBF");  // U+017F folds to s.
    return long_s && family_.contractions == Contractions::AnyCase ? 3 : 0;
  }

  /// The size of the first word of `rest`, which is not empty.
  [[nodiscard]] TOKLOAD_NOINLINE std::uint32_t first_word(std::string_view rest) const {
    for (const std::string& tag : family_.tags) {
      if (starts_with(rest, tag)) return to_u32(tag.size());
    }
    const Reader reader(*this, rest);
    if (family_.drops_spaces && reader.is(0, bit(kSpace))) return reader.skip(0, bit(kSpace));
    if (cased() && reader.is(0, bit(kIsland))) return reader.skip(0, bit(kIsland));
    if (reader.is(0, bit(kDigit))) return reader.skip(0, bit(kDigit), family_.digit_group);
    if (const std::uint32_t size = cased() ? 0 : contraction(rest)) return size;
    if (const std::uint32_t size = word(reader)) return size;

    const std::uint32_t body = rest[0] == ' ' ? 1 : 0;
    if (family_.space_leads_digits && reader.is(body, bit(kDigit)))
      return reader.skip(body, bit(kDigit));
    if (reader.is(body, bit(kPunctuation))) return punctuation(reader, body);
    return reader.is(0, bit(kSpace)) ? white_space(reader) : unmatched(reader);
  }

 private:
  static constexpr unsigned bit(Bit which) { return 1U << which; }

  /// The text as a pattern sees it, which is only up to where an earlier stage would have cut.
  class Reader {
   public:
    static constexpr unsigned kEnd = 0x100, kUnmatched = 0x200;

    Reader(const WordRules& rules, std::string_view rest)
        : text(rest),
          flags_(rules.flags_),
          fences_((rules.family_.digits_cut_first ? bit(kDigit) : 0) |
                  (rules.cased() ? 0 : bit(kIsland))),
          side_(flags_.of(utf8::decode(rest.data()).code) & fences_) {}

    [[nodiscard]] bool is(std::uint32_t at, unsigned any_of) const {
      if (at == text.size()) return (any_of & kEnd) != 0;
      unsigned flags = flags_.of(utf8::decode(&text[at]).code);
      if ((flags & bit(kLetter)) == 0) flags &= ~(bit(kCapital) | bit(kCaseless));
      if ((flags & fences_) != side_) return (any_of & kEnd) != 0;
      const bool unmatched =
          (flags & (bit(kLetter) | bit(kDigit) | bit(kSpace) | bit(kPunctuation))) == 0;
      return ((flags | (unmatched ? kUnmatched : 0)) & any_of) != 0;
    }
    [[nodiscard]] std::uint32_t next(std::uint32_t at) const {
      return at + utf8::char_size(text[at]);
    }
    [[nodiscard]] std::uint32_t skip(std::uint32_t at, unsigned any_of,
                                     std::uint32_t most = SplitFamily::kAnyCount) const {
      for (; most != 0 && is(at, any_of); --most) at = next(at);
      return at;
    }

    std::string_view text;

   private:
    const CharFlags& flags_;
    unsigned fences_, side_;
  };

  [[nodiscard]] std::uint32_t word(const Reader& reader) const {
    if (family_.words == SplitFamily::Words::Cased) return cased_word(reader);
    if (family_.words == SplitFamily::Words::Phrases) return phrase(reader);
    if (reader.is(0, bit(kLetter))) return reader.skip(0, bit(kLetter));
    const std::uint32_t body = reader.next(0);
    if (!reader.is(body, bit(kLetter)) || reader.is(0, bit(kNewline))) return 0;
    if (family_.words == SplitFamily::Words::Gpt2 && reader.text[0] != ' ') return 0;
    if (family_.words == SplitFamily::Words::DeepSeek && reader.is(0, bit(kPunctuation))) {
      return body == 1 && reader.is(body, bit(kAsciiLetter)) ? reader.skip(body, bit(kAsciiLetter))
                                                             : 0;
    }
    return reader.skip(body, bit(kLetter));
  }

  static std::uint32_t phrase(const Reader& reader) {
    const auto is_letter = [&reader](std::uint32_t at) {
      return reader.is(at, bit(kLetter)) && !reader.is(at, bit(kPunctuation));
    };
    std::uint32_t at = is_letter(0) || reader.is(0, bit(kNewline)) ? 0 : reader.next(0);
    if (!is_letter(at)) return 0;
    do {
      at = reader.skip(reader.next(at), bit(kLetter));
    } while (!reader.is(at, Reader::kEnd) && reader.text[at] == ' ' && is_letter(at + 1));
    return at;
  }

  [[nodiscard]] std::uint32_t cased_word(const Reader& reader) const {
    std::uint32_t at = reader.is(0, bit(kLetter) | bit(kNewline)) ? 0 : reader.next(0);
    if (!reader.is(at, bit(kLetter))) return 0;
    std::uint32_t after_caseless = 0;
    while (reader.is(at, bit(kCapital) | bit(kCaseless))) {
      if (reader.is(at, bit(kCaseless))) after_caseless = reader.next(at);
      at = reader.next(at);
    }
    // With no small letter to come, "U*w+" backs up to the last letter that is in both classes.
    if (!reader.is(at, bit(kLetter)) && after_caseless != 0) {
      at = after_caseless;
    } else {
      while (reader.is(at, bit(kLetter)) && !reader.is(at, bit(kCapital))) at = reader.next(at);
    }
    return at + contraction(reader.text.substr(at));
  }

  [[nodiscard]] std::uint32_t punctuation(const Reader& reader, std::uint32_t at) const {
    at = reader.skip(at, bit(kPunctuation));
    if (family_.tail == SplitFamily::Tail::None) return at;
    if (family_.tail == SplitFamily::Tail::OneNewline) return reader.skip(at, bit(kNewline), 1);
    const bool slashes = family_.tail == SplitFamily::Tail::NewlinesAndSlashes;
    while (reader.is(at, bit(kNewline)) ||
           (slashes && at < reader.text.size() && reader.text[at] == '/'))
      ++at;
    return at;
  }

  [[nodiscard]] std::uint32_t white_space(const Reader& reader) const {
    std::uint32_t at = 0, last = 0, after_newline = 0;
    for (; reader.is(at, bit(kSpace)); at = reader.next(last = at)) {
      if (reader.is(at, bit(kNewline))) after_newline = at + 1;
    }
    const bool at_end = reader.is(at, Reader::kEnd);
    if (at_end && family_.last_space_whole) return at;
    if (after_newline != 0 && family_.newlines_end_space) return after_newline;
    return at_end || last == 0 ? at : last;
  }

  /// Characters that start no match stay together, but the last may lead a word.
  static std::uint32_t unmatched(const Reader& reader) {
    const std::uint32_t end = reader.skip(0, Reader::kUnmatched);
    return reader.is(end, bit(kLetter)) ? to_u32(utf8::char_start(reader.text, end - 1)) : end;
  }

  SplitFamily family_;
  CharFlags flags_;
};

}  // namespace tokload::TOKLOAD_DETAIL
