#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tokload/detail/unicode/char_set.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The split patterns of GPT-2, Llama 3, o200k, DeepSeek, CLIP and their relatives, as parameters.
/// All are a choice of: a contraction, a word, a number, punctuation, white space.
struct SplitOptions {
  enum class Words : std::uint8_t {
    Gpt2,      ///< " ?L+"
    Llama3,    ///< "x?L+", where x is no letter, digit or newline.
    Cased,     ///< "x?U*w+|x?U+w*": as Llama3, but a capital after a small letter starts a word.
    Phrases,   ///< As Llama3, but a letter may have marks, and one blank joins two words.
    DeepSeek,  ///< One ASCII symbol and ASCII letters; or "x?L+", where x is no punctuation either.
  };
  /// 's 't 're 've 'm 'll 'd: words of their own or, with Words::Cased, endings.
  enum class Contractions : std::uint8_t { None, Small, AnyAsciiCase, AnyCase };
  /// What may follow punctuation in its word.
  enum class Tail : std::uint8_t { None, OneNewline, Newlines, NewlinesAndSlashes };
  static constexpr std::uint32_t kAnyCount = 0xFFFFFFFF;

  Words words = Words::Gpt2;
  Contractions contractions = Contractions::None;
  Tail tail = Tail::None;
  std::uint32_t digit_group = kAnyCount;  ///< The most digits in a number.
  bool space_leads_digits = false;
  bool newlines_end_space = false;  ///< "\s*[\r\n]+" comes before "\s+(?!\S)".
  bool last_space_whole = false;    ///< "\s+$" comes before both.
  bool drops_spaces = false;  ///< With Words::Gpt2: no word has a space, and white space is none.
  /// An earlier stage that the scanner does in the same pass: numbers are cut out first, so that no
  /// word reaches into them or sees past them.
  bool digits_cut_first = false;
};

/// Those parameters, with the classes of characters.
struct SplitFamily : SplitOptions {
  /// Only combining marks may be both letters and punctuation.
  CharSet letters, punctuation, digits, spaces;
  CharSet capitals, caseless;  ///< Parts of `letters`, with Words::Cased.
  /// With Words::Cased, a run of these is a word, and they are no letters. With Words::DeepSeek,
  /// their runs are cut out after the numbers, as by an earlier stage.
  CharSet islands;
  /// With `drops_spaces`: texts that start with '<', hold no space, and are a word wherever a word
  /// starts with them.
  std::vector<std::string> tags;
};

}  // namespace tokload::TOKLOAD_DETAIL
