// Where the words of a SplitFamily start, worked out on masks for hundreds of bytes at once.
//
// Nearly every start follows from the classes of a byte and of the byte before it: a run of letters
// starts a word unless a space or a lone symbol leads it. Other rules are about a whole run, such
// as "the newlines after punctuation". Both only look back, which is what RunTracker does.
//
// The patterns also look ahead, in three ways:
//   - The last space before a word starts that word. This is found at the byte after the space,
//     which is marked as led.
//   - An indent is a word unless another newline follows, and so are the capitals after a caseless
//     letter unless another letter follows. The start is set as a guess, and if the run ends the
//     wrong way, its end is marked as a fix.
//   - A contraction has to be spelled out, so its apostrophe is marked as a fix.
// The third group of digits in a number is a fix too, which adds it and the rest.
// Whatever is too rare to deserve a rule is marked as a doubt. scanner.hpp settles both kinds.
#pragma once

#include "tokload/detail/stages/pre_tokenizers/word_bounds.hpp"
#include "tokload/detail/stages/pre_tokenizers/word_rules.hpp"

namespace tokload::TOKLOAD_DETAIL {

template <class Block>
class BlockRules {
 public:
  using Mask = Masks<Block>;

  TOKLOAD_ALWAYS_INLINE explicit BlockRules(const SplitOptions& family) : family_(family) {}

  /// Marks the next part of the text, which earlier stages have cut before each of `fences`.
  TOKLOAD_ALWAYS_INLINE const Marks<Block>& next(const Classified<Block>& text,
                                                 const Mask& fences) {
    read_classes(text, fences);
    marks_.starts = fences_;
    marks_.joined = marks_.fixes = marks_.doubts = Mask();
    add_white_space();
    add_numbers(text);
    add_words(text);
    return marks_;
  }

 private:
  using Run = ByteRuns<Block>;
  using Tracker = RunTracker<Block>;
  using Text = Classified<Block>;
  using Words = SplitFamily::Words;
  using Tail = SplitFamily::Tail;

  TOKLOAD_ALWAYS_INLINE Run track(Tracker& tracker, const Mask& bytes) const {
    return tracker.track(bytes, fences_);
  }
  TOKLOAD_ALWAYS_INLINE Run spread(Tracker& tracker, const Mask& seeds, const Mask& over) const {
    return tracker.spread(seeds, over, fences_);
  }

  TOKLOAD_ALWAYS_INLINE void read_classes(const Text& text, const Mask& fences) {
    fences_ = fences;
    if (family_.digits_cut_first) {
      fences_ |= last_.cut_digit.track(text.sets[WordRules::kDigit], fences).borders() |
                 last_.cut_island.track(text.sets[WordRules::kIsland], fences).borders();
    }
    letters_ = track(last_.letter, text.sets[WordRules::kLetter]);
    punctuation_ = track(last_.punctuation, text.sets[WordRules::kPunctuation] & ~letters_.bytes);

    // A tail is part of the punctuation before it, and so is in no class of its own.
    const Mask newlines = text.sets[WordRules::kNewline];
    Run tails;
    if (family_.tail != Tail::None) {
      Mask over = family_.tail == Tail::OneNewline ? Mask() : newlines;
      if (family_.tail == Tail::NewlinesAndSlashes)
        over |= punctuation_.bytes & text.sets[WordRules::kSlash];
      tails = spread(last_.tail, punctuation_.next & newlines, over);
      punctuation_ = {punctuation_.bytes & ~tails.bytes, punctuation_.next & ~tails.next};
    }
    spaces_ = track(last_.space, text.sets[WordRules::kSpace] & ~tails.bytes);
    newlines_ = track(last_.newline, newlines & ~tails.bytes);
    blanks_ = track(last_.blank,
                    family_.drops_spaces ? Mask() : spaces_.bytes & text.sets[WordRules::kBlank]);
  }

  /// The bytes after white space that is no newline.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Mask after_gap() const {
    return spaces_.next & ~newlines_.next;
  }

  TOKLOAD_ALWAYS_INLINE void add_white_space() {
    marks_.starts |= spaces_.firsts();
    marks_.dropped = family_.drops_spaces ? spaces_.bytes : Mask();
    marks_.led = family_.drops_spaces ? Mask() : spaces_.ends();
    if (!family_.newlines_end_space) return;
    // White space is one word up to its last newline, so only the last indent is apart.
    marks_.led &= ~newlines_.next;
    const Mask gaps = spaces_.bytes & ~newlines_.bytes, indents = newlines_.next & gaps;
    marks_.starts |= indents;
    marks_.fixes |= spread(last_.indent, indents, gaps).next & newlines_.bytes;
  }

  TOKLOAD_ALWAYS_INLINE void add_numbers(const Text& text) {
    const Run digits = track(last_.digit, text.sets[WordRules::kDigit]);
    marks_.starts |= family_.space_leads_digits ? digits.firsts() & ~blanks_.next : digits.firsts();
    if (family_.digit_group == 1) marks_.starts |= digits.bytes & ~text.continuations.bytes;
    if (family_.digit_group != 3) return;
    // A group starts three bytes after the last, if the number goes on that far.
    const Mask joined = digits.bytes & digits.next;
    const Mask fourths =
        joined & joined.advanced(1, last_.joined) & joined.advanced(2, last_.joined);
    const Mask seconds = digits.firsts().advanced(3, last_.first_group) & fourths;
    marks_.starts |= seconds;
    marks_.fixes |= seconds.advanced(3, last_.second_group) & fourths;
    marks_.doubts |= digits.bytes & text.continuations.bytes;  // That only holds for ASCII.
    last_.joined = joined;
    last_.first_group = digits.firsts();
    last_.second_group = seconds;
  }

  TOKLOAD_ALWAYS_INLINE void add_words(const Text& text) {
    const Mask symbols = punctuation_.firsts() & ~blanks_.next;
    const Mask apostrophes = punctuation_.bytes & text.sets[WordRules::kApostrophe];
    marks_.starts |= symbols;
    if (family_.contractions != SplitFamily::Contractions::None)
      marks_.fixes |= apostrophes & (family_.words == Words::Cased ? letters_.next : symbols);
    if (family_.drops_spaces) marks_.doubts |= symbols & text.sets[WordRules::kTagStart];
    if (family_.words == Words::Gpt2) return marks_.starts |= letters_.firsts() & ~blanks_.next;

    const Mask after_symbol = text.has_continuations
                                  ? spread(last_.symbol, symbols, text.continuations.bytes).next
                                  : track(last_.symbol, symbols).next;
    if (family_.words == Words::DeepSeek) return add_deepseek_words(text, after_symbol);
    marks_.starts |= letters_.firsts() & ~after_gap() & ~after_symbol;

    // A combining mark is a letter to these two, but their punctuation would take it as well.
    const Mask leading_marks = letters_.firsts() & text.sets[WordRules::kPunctuation];
    if (family_.words == Words::Phrases) {
      marks_.doubts |= leading_marks;
      marks_.joined = track(last_.inner_blank, blanks_.bytes & letters_.next).next & letters_.bytes;
    } else if (family_.words == Words::Cased) {
      marks_.doubts |= leading_marks & punctuation_.next & ~after_symbol;
      add_cases(text);
      // The few islands that are numbers or symbols too go with whichever class came first.
      const Run islands = track(last_.island, text.sets[WordRules::kIsland]);
      marks_.starts |= islands.firsts();
      marks_.doubts |=
          islands.bytes & (text.sets[WordRules::kDigit] | text.sets[WordRules::kPunctuation]);
    }
  }

  TOKLOAD_ALWAYS_INLINE void add_cases(const Text& text) {
    const Mask capitals = letters_.bytes & text.sets[WordRules::kCapital];
    const Run caseless = track(last_.caseless, letters_.bytes & text.sets[WordRules::kCaseless]);
    const Mask smalls = letters_.bytes & ~capitals & ~caseless.bytes;
    const Mask after_small = spread(last_.lower, smalls, caseless.bytes).next;
    marks_.starts |= capitals & (after_small | caseless.next);
    const Mask guesses = capitals & caseless.next & ~after_small;
    marks_.fixes |= spread(last_.guess, guesses, capitals).ends() & letters_.bytes;
  }

  TOKLOAD_ALWAYS_INLINE void add_deepseek_words(const Text& text, const Mask& after_symbol) {
    // An ASCII symbol leads ASCII letters, and no others.
    const Mask ascii = letters_.bytes & text.sets[WordRules::kAsciiLetter];
    const Mask led = after_symbol & ~text.continuations.next & ascii;
    marks_.starts |= spread(last_.ascii, led, ascii).ends();
    // Characters that start no match stay together, but the last may lead a word.
    const Run unmatched = track(
        last_.unmatched, ~(letters_.bytes | text.sets[WordRules::kDigit] |
                           text.sets[WordRules::kSpace] | text.sets[WordRules::kPunctuation]));
    marks_.starts |=
        unmatched.firsts() | (letters_.firsts() & ~(after_gap() | unmatched.next | led));
    marks_.led |= unmatched.next & letters_.bytes;
  }

  const SplitOptions& family_;

  // All that passes from one part of the text to the next.
  struct {
    Tracker letter, digit, space, newline, blank, punctuation, island, caseless, unmatched;
    Tracker cut_digit, cut_island, tail, indent, symbol, inner_blank, lower, guess, ascii;
    Mask joined, first_group, second_group;  ///< Of digits.
  } last_;

  // The part in hand.
  Mask fences_;
  Run letters_, spaces_, newlines_, blanks_, punctuation_;
  Marks<Block> marks_;
};

}  // namespace tokload::TOKLOAD_DETAIL
