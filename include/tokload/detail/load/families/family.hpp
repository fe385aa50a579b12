// What a row of the table of families can say. A family is the models that share a tokenizer class
// of transformers. Its row holds what their files leave to that class.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/lists.hpp"
#include "tokload/detail/load/families/usual_framing.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The tokens that have roles. Null for none.
struct RoleSpellings {
  const char *bos = nullptr, *eos = nullptr, *unk = nullptr, *pad = nullptr;
  const char *mask = nullptr, *cls = nullptr, *sep = nullptr;
};

/// One special token, or a run of them that differ in a number. Its id follows the last one's.
struct SpecialTokens {
  std::string_view text;  ///< In a run, what stands before the number.
  std::string_view after_number = {};
  int first = 0, last = 0;  ///< A run may count down.
  TokenId id = kNoToken;    ///< If ids are skipped before it.

  constexpr SpecialTokens(const char* content) : text(content) {}
  constexpr SpecialTokens(const char* content, TokenId own_id) : text(content), id(own_id) {}
  constexpr SpecialTokens(const char* before, int from, int to, const char* after)
      : text(before), after_number(after), first(from), last(to) {}

  [[nodiscard]] TOKLOAD_COLD std::vector<std::string> contents() const {
    if (after_number.empty()) return {std::string(text)};
    std::vector<std::string> run;
    const int step = first <= last ? 1 : -1;
    for (int number = first; number != last + step; number += step) {
      run.push_back(concat({text, number, after_number}));
    }
    return run;
  }
};

namespace families {

/// The content that a row fits.
enum class Sort : std::uint8_t {
  WordPiece,   ///< vocab.txt.
  ByteLevel,   ///< vocab.json with merges.txt, or a rank file.
  Unigram,     ///< Any SentencePiece model; a tokenizer.json only if its model is Unigram.
  PieceBpe,    ///< Any SentencePiece model; a tokenizer.json only if its model is such BPE.
  Pieces,      ///< Any SentencePiece model, of whose control pieces only roles are special.
  WordEnds,    ///< vocab.json with merges.txt, in which a word's last token ends in "</w>".
  Codes,       ///< fastBPE's files, in which all but a word's last token end in "@@".
  Characters,  ///< A vocab.json of characters.
  Residues,    ///< A vocab.txt whose every line is matched in the text.
  Bytes,       ///< No file: an id for each byte.
  CodePoints,  ///< No file: a character's id is its code.
  Own,         ///< Steps of its own, which only a tokenizer.json can stand in for.
};

enum Trait : std::uint32_t {
  // Defaults, which tokenizer_config.json may change.
  kAddsBos = 1U << 0,
  kLowercases = 1U << 1,
  kStripsAccents = 1U << 2,
  kAddsPrefixSpace = 1U << 3,
  kPadsLeft = 1U << 4,
  // Settings of tokenizer_config.json that only some classes obey.
  kObeysCase = 1U << 5,         ///< do_lower_case.
  kObeysAccents = 1U << 6,      ///< keep_accents.
  kObeysPunctuation = 1U << 7,  ///< split_by_punct.
  kObeysLegacy = 1U << 8,       ///< legacy and add_prefix_space.
  kObeysExtraIds = 1U << 9,     ///< extra_ids, the length of the run in its Tail.
  // How text is read and written.
  kComposes = 1U << 10,          ///< NFC follows its edits.
  kPrefixesOnce = 1U << 11,      ///< No space is put before text that follows an added token.
  kNoPrefixSpace = 1U << 12,     ///< For a GGUF that does not say.
  kTokensEatSpace = 1U << 13,    ///< In a GGUF: added tokens absorb the white space after them.
  kKeepsSpaces = 1U << 14,       ///< Decoding WordPiece leaves the spaces before punctuation.
  kJoinsChinese = 1U << 15,      ///< Chinese characters are not words of their own.
  kCollapsesRepeats = 1U << 16,  ///< Decoding is CTC's.
  kPutsBlanks = 1U << 17,        ///< Id 0 stands before and after each character.
  kHasTargetModel = 1U << 18,    ///< target.spm cuts the text of a translation.
  kRolesEatSpace = 1U << 19,     ///< Tokens with a role absorb the white space around them.
  kTrimsDecoded = 1U << 20,      ///< Decoded text loses the spaces at its end.
  kNeedsBos = 1U << 21,          ///< Its tokenizer.json adds BOS, whatever the config says.
  /// For `check`: transformers 5 cuts at white space before the model, whatever the file says.
  kRebuiltAsWords = 1U << 22,
  kNeverRebuilt = 1U << 23,  ///< For `check`: transformers 5 runs its tokenizer.json as it is.
};

// The parts of a row. Each has a type of its own, so that a row names only those that it has.

struct Classes {
  Words names;  ///< As in tokenizer_class, without "Tokenizer".
};
struct Types {
  Words names;  ///< config.json's model_type.
};
struct Architectures {
  Words names;  ///< A GGUF's general.architecture.
};
struct Pre {
  const char* name;  ///< A row of pre_table.hpp.
};
struct MaxLength {
  std::uint32_t ids;
};
struct Rows {
  std::uint32_t count;  ///< Of the embeddings, in all its models.
};
struct Named {
  Words pairs;  ///< Each name, such as "question_token", and then its token.
};

/// The special tokens around a text.
struct Frame {
  const framings::Shape* shape = nullptr;
  TokenId Roles::* open = &Roles::cls;
  TokenId Roles::* close = &Roles::sep;
  spec::Template::Origin origin = spec::Template::Origin::TemplateProcessing;
  Words others = {};  ///< The tokens for the shape's further slots.
};

/// A regular expression, and what takes the place of its matches before the model sees the text.
struct Edit {
  const char *pattern, *content;
};
struct Edits {
  Span<const Edit> list;
};

/// Tokens that come before those of the file.
struct Head {
  Span<const SpecialTokens> tokens = {};
  Words replaced = {};  ///< The file's first pieces, which make way for them.
};
/// Special tokens that follow those of the file, and any languages.
struct Tail {
  Span<const SpecialTokens> tokens;
};
/// A file beside a SentencePiece model that gives the pieces their ids.
struct Numbering {
  const char* file;
};

/// The languages that a model is told of by a token.
struct LanguageSet {
  enum class Place : std::uint8_t {
    First,
    Last,             ///< After EOS.
    FirstOrAfterEos,  ///< In a target text, EOS comes before it.
    AfterTranscript,  ///< After <|startoftranscript|>, and before the task.
  };

  Words codes;                 ///< If empty, the vocabulary lists them.
  const char *before, *after;  ///< A code's token is the code between these.
  Place place;
  const char* key;            ///< In tokenizer_config.json, the language of a source text.
  const char* usual;          ///< If that is absent.
  bool follow_pieces = true;  ///< Their tokens are in no file, and take the next ids.
  Words names = {};           ///< Each further name, and then its code.
  /// The value of the config's language_codes that asks for this set, and the next set to try.
  const char* title = "";
  const LanguageSet* other = nullptr;
  /// If not 0, the size of the published vocabulary, which <mask> follows after the languages. For
  /// any other the class puts <mask> first. A config's own list of languages replaces `codes`.
  std::uint32_t published_size = 0;
};

/// A setting of tokenizer_config.json with which the class needs what tokload does not have.
struct Condition {
  const char* key;
  Words allowed;  ///< Its values that do no harm, as JSON spells them.
  bool is_allowed_absent;
  const char* need;
};
struct Conditions {
  Span<const Condition> list;
};
/// Why a class of the sort Own is refused.
struct Needs {
  const char* what;
};

}  // namespace families

struct Family {
  const char* title;
  families::Sort sort;
  std::uint32_t traits = 0;
  Words classes, model_types, architectures, named_tokens;
  const char* pre = nullptr;
  const RoleSpellings* roles = nullptr;
  const families::Frame* frame = nullptr;  ///< If null, texts get BOS or EOS as the config says.
  const families::Head* head = nullptr;
  const families::LanguageSet* languages = nullptr;
  Span<const SpecialTokens> tail;
  Span<const families::Edit> edits;
  Span<const families::Condition> conditions;
  const char* numbering = nullptr;
  const char* needs = nullptr;
  std::uint32_t max_length = 0, rows = 0;

  /// Takes its parts in any order. It points to those that are passed by reference.
  template <class... Parts>
  constexpr Family(const char* own_title, families::Sort own_sort, const Parts&... parts)
      : title(own_title), sort(own_sort) {
    (set(parts), ...);
  }

  [[nodiscard]] constexpr bool has(families::Trait trait) const { return (traits & trait) != 0; }

 private:
  constexpr void set(families::Trait part) { traits |= part; }
  constexpr void set(families::Classes part) { classes = part.names; }
  constexpr void set(families::Types part) { model_types = part.names; }
  constexpr void set(families::Architectures part) { architectures = part.names; }
  constexpr void set(families::Named part) { named_tokens = part.pairs; }
  constexpr void set(families::Pre part) { pre = part.name; }
  constexpr void set(families::Tail part) { tail = part.tokens; }
  constexpr void set(families::Edits part) { edits = part.list; }
  constexpr void set(families::Conditions part) { conditions = part.list; }
  constexpr void set(families::Numbering part) { numbering = part.file; }
  constexpr void set(families::Needs part) { needs = part.what; }
  constexpr void set(families::MaxLength part) { max_length = part.ids; }
  constexpr void set(families::Rows part) { rows = part.count; }
  constexpr void set(const RoleSpellings& part) { roles = &part; }
  constexpr void set(const families::Frame& part) { frame = &part; }
  constexpr void set(const families::Head& part) { head = &part; }
  constexpr void set(const families::LanguageSet& part) { languages = &part; }
};

}  // namespace tokload::TOKLOAD_DETAIL
