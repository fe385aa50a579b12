#pragma once

#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/stages/pre_tokenizers/word_rules.hpp"
#include "tokload/detail/support/cut_words.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What is known of a family when compiling, so that the commonest ones carry no other's work.
template <SplitFamily::Words Known, bool MayHaveFences>
struct KnownShape {
  static constexpr bool kMayHaveFences = MayHaveFences;
  static constexpr SplitFamily::Words words(const SplitFamily& /*family*/) { return Known; }
};
struct AnyShape {
  static constexpr bool kMayHaveFences = true;
  static SplitFamily::Words words(const SplitFamily& family) { return family.words; }
};

/// The starts of a SplitFamily's words in one block, worked out on masks with a bit for each byte.
/// No pattern looks behind, so a block that begins with a word needs nothing from earlier ones.
template <class Shape>
class BlockStarts {
 public:
  template <class Block>
  TOKLOAD_ALWAYS_INLINE BlockStarts(const WordRules& rules, std::string_view rest,
                                    const CharFlags::Classified<Block>& block)
      : rules_(rules),
        family_(rules.family()),
        rest_(rest),
        inside_(block.inside),
        wide_(block.wide),
        continuations_(block.continuations),
        letters_(block.template in_set<WordRules::kLetter>() & inside_),
        digits_(block.template in_set<WordRules::kDigit>() & inside_),
        spaces_(block.template in_set<WordRules::kSpace>() & inside_),
        newlines_(block.template in_set<WordRules::kNewline>() & inside_),
        punctuation_(block.template in_set<WordRules::kPunctuation>() & inside_),
        blanks_(block.bytes.equal(' ')) {
    if (Shape::kMayHaveFences && family_.digits_cut_first) fences_ = digits_ ^ digits_ << 1;
    if (words() == Words::DeepSeek) {
      const Mask islands = block.template in_set<WordRules::kIsland>();
      fences_ |= islands ^ islands << 1;
    }
    if (family_.tail != SplitFamily::Tail::None) {
      const bool slashes = family_.tail == SplitFamily::Tail::NewlinesAndSlashes;
      take_tails(newlines_ | (slashes ? block.bytes.equal('/') : 0));
    }
    add_white_space();
    add_numbers();

    const Mask symbols = first_of(punctuation_) & ~after(blanks_);
    const Mask after_gap = after(spaces_ & ~newlines_);
    starts_ |= symbols;
    if (words() == Words::Gpt2) {
      starts_ |= first_of(letters_) & ~after(blanks_);
    } else if (words() == Words::DeepSeek) {
      add_deepseek_words(symbols, after_gap,
                         block.template in_set<WordRules::kAsciiLetter>() & inside_);
    } else {
      starts_ |= first_of(letters_) & ~after_gap & ~next_char(symbols);
    }
    if (words() == Words::Cased) {
      add_cases(block.template in_set<WordRules::kCapital>(),
                block.template in_set<WordRules::kCaseless>(),
                block.template in_set<WordRules::kMark>());
    }
    const Mask apostrophes =
        block.bytes.equal('\'') & (words() == Words::Cased ? after(letters_) : starts_) & inside_;
    if (apostrophes != 0) add_contractions(apostrophes);
  }

  /// The starts, but the first, that nothing after the block could change.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint64_t settled() const {
    return starts_ & settled_bytes() & ~Mask{1};
  }

  /// Whether the block ends the text, and all its starts are settled.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE bool is_last() const {
    return rest_.size() <= kHorizon && settled_bytes() == inside_;
  }

  /// Where the next block can begin: at the last settled start or, in a word that is not ASCII,
  /// later. 0 if nowhere.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE unsigned restart() const {
    const Mask plain = letters_ & wide_ & ~capitals_;
    return highest_bit(((starts_ | (plain & plain << 1 & ~continuations_)) & settled_bytes()) | 1);
  }

 private:
  using Mask = std::uint64_t;
  using Words = SplitFamily::Words;
  /// A start depends on at most one character after it, or on the end of its white space.
  static constexpr std::size_t kHorizon = simd::kBlock - 4;

  [[nodiscard]] Words words() const { return Shape::words(family_); }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Mask settled_bytes() const {
    if (rest_.size() <= kHorizon && awkward_ == 0 && !family_.last_space_whole) return inside_;
    const Mask before_awkward = (awkward_ - 1) & ~awkward_;
    const Mask anchors = ~spaces_ & inside_ & low_bits(kHorizon) & before_awkward;
    return ~Mask{0} >> (63 - highest_bit(anchors | 1)) & (anchors != 0 ? ~Mask{0} : 0);
  }

  [[nodiscard]] Mask after(Mask bytes) const { return bytes << 1 & ~fences_; }
  [[nodiscard]] Mask first_of(Mask runs) const { return runs & ~after(runs); }
  /// From the first bytes of characters to those of the next: the carry runs over continuations.
  [[nodiscard]] Mask next_char(Mask leads) const {
    return ((leads << 1) + continuations_) & ~continuations_ & ~fences_;
  }
  /// The first byte of the last character of each run.
  [[nodiscard]] Mask last_of(Mask runs, Mask followed_by) const {
    Mask last = runs & (followed_by & ~fences_) >> 1;
    while ((last & continuations_) != 0)
      last = (last & ~continuations_) | (last & continuations_) >> 1;
    return last;
  }
  /// From each seed to the end of the run that it is in.
  static Mask spread(Mask seeds, Mask runs) { return (((runs + seeds) ^ runs) | seeds) & runs; }

  TOKLOAD_ALWAYS_INLINE void take_tails(Mask tail_bytes) {
    const Mask tails = spread(after(punctuation_) & newlines_, tail_bytes);
    punctuation_ &= ~tails;
    spaces_ &= ~tails;
    newlines_ &= ~tails;
    tails_ = tails;
  }

  TOKLOAD_ALWAYS_INLINE void add_white_space() {
    // The last space before anything else is apart from the rest, to lead the next word.
    const Mask gaps = family_.newlines_end_space ? spaces_ & ~newlines_ : spaces_;
    starts_ |= first_of(spaces_) | last_of(gaps, ~spaces_ & inside_);
    if (!family_.newlines_end_space) return;
    // White space is one word up to its last newline, so only the last indent is apart.
    Mask indents = after(newlines_) & gaps;
    for (Mask more = (gaps + indents) & newlines_; more != 0; more &= more - 1) {
      indents ^= Mask{1} << highest_bit(indents & low_bits(lowest_bit(more)));
    }
    starts_ |= indents;
  }

  TOKLOAD_ALWAYS_INLINE void add_numbers() {
    Mask groups = first_of(digits_) & ~(family_.space_leads_digits ? after(blanks_) : 0);
    starts_ |= groups;
    if (family_.digit_group == 1) {
      starts_ |= digits_ & ~continuations_;
    } else if (family_.digit_group == 3) {
      do {
        groups = next_char(next_char(next_char(groups) & digits_) & digits_) & digits_;
        starts_ |= groups;
      } while (groups != 0);
    }
  }

  TOKLOAD_ALWAYS_INLINE void add_deepseek_words(Mask symbols, Mask after_gap, Mask ascii_letters) {
    const Mask unmatched = inside_ & ~(letters_ | digits_ | spaces_ | punctuation_ | tails_);
    const Mask led = after(symbols & ~wide_) & ascii_letters;
    starts_ |= first_of(unmatched) | last_of(unmatched, letters_);
    starts_ |= first_of(letters_) & ~(after_gap | after(unmatched) | led);
    starts_ |= (ascii_letters + led) & ~ascii_letters;
  }

  TOKLOAD_ALWAYS_INLINE void add_cases(Mask capitals, Mask caseless, Mask marks) {
    starts_ |= capitals & after(letters_ & ~capitals & ~caseless);
    // These depend on the rest of the word, or on whether a mark is punctuation here.
    awkward_ = ((capitals & after(caseless)) | (marks & after(punctuation_))) & inside_;
    capitals_ = capitals;
  }

  TOKLOAD_ALWAYS_INLINE void add_contractions(Mask apostrophes) {
    for (; apostrophes != 0; apostrophes &= apostrophes - 1) {
      const unsigned at = lowest_bit(apostrophes), size = rules_.contraction(rest_.substr(at));
      if (size == 0) continue;
      const Mask bytes = low_bits(size) << at, end = Mask{1} << size << at;
      starts_ = (starts_ & ~(words() == Words::Cased ? bytes : bytes & bytes << 1)) | end;
      // A word has only one ending.
      if (words() == Words::Cased) apostrophes &= ~end;
    }
  }

  const WordRules& rules_;
  const SplitFamily& family_;
  std::string_view rest_;
  Mask inside_, wide_, continuations_;
  Mask letters_, digits_, spaces_, newlines_, punctuation_;
  Mask blanks_;       ///< U+0020.
  Mask tails_ = 0;    ///< What follows punctuation in its word.
  Mask fences_ = 0;   ///< Where an earlier stage would have cut.
  Mask awkward_ = 0;  ///< Where masks do not settle the starts.
  Mask capitals_ = 0;
  Mask starts_ = 0;
};

template <class Shape>
struct ScanKernel {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(const WordRules& rules, const Pieces& pieces,
                                        Buffer<Range>& out) {
    for (const Range piece : pieces.ranges) {
      std::uint32_t word = piece.begin;
      for (std::uint32_t base = word; base < piece.end;) {
        const std::string_view rest = pieces.text[{base, piece.end}];
        const BlockStarts<Shape> starts(rules, rest, rules.flags().classify<Block>(rest));
        cut_words<Block>(out, word, base, starts.settled());
        if (starts.is_last()) {
          out.push_back({word, piece.end});
          break;
        }
        if (const unsigned restart = starts.restart(); restart != 0) {
          base += restart;
        } else {
          base = word + rules.first_word(pieces.text[{word, piece.end}]);
          out.push_back({std::exchange(word, base), base});
        }
      }
    }
  }
};

/// Splits as a SplitFamily's regular expression would, a block at a time.
class Scanner final : public PreTokenizer {
 public:
  explicit Scanner(SplitFamily family) : rules_(std::move(family)) {}

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    using Words = SplitFamily::Words;
    const SplitFamily& family = rules_.family();
    if (family.words == Words::Llama3 && !family.digits_cut_first) {
      scan<KnownShape<Words::Llama3, false>>(pieces, out);
    } else if (family.words == Words::Cased && !family.digits_cut_first) {
      scan<KnownShape<Words::Cased, false>>(pieces, out);
    } else if (family.words == Words::DeepSeek) {
      scan<KnownShape<Words::DeepSeek, true>>(pieces, out);
    } else {
      scan<AnyShape>(pieces, out);
    }
    return {};
  }

 private:
  /// Portable code gains too little from a known shape to be worth its size.
  template <class Shape>
  void scan(const Pieces& pieces, Buffer<Range>& out) const {
    simd::run<ScanKernel<Shape>, ScanKernel<AnyShape>>(rules_, pieces, out);
  }

  WordRules rules_;
};

}  // namespace tokload::TOKLOAD_DETAIL
