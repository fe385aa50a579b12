// The stages of a pipeline, as data. Names and meanings are those of tokenizer.json, where it has
// the stage. Sequences are flattened, and all text is valid UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tokload/api/info.hpp"
#include "tokload/detail/support/table.hpp"

namespace tokload::TOKLOAD_DETAIL::spec {

struct Pattern {
  enum class Syntax : std::uint8_t {
    Literal,
    Oniguruma,
    Tiktoken,        ///< Differs in that `{n,m}+` is possessive and `^`, `$` mean the whole text.
    FancyOniguruma,  ///< Oniguruma as `tokenizers` 1.0 imitates it.
  };
  std::string text;
  Syntax syntax = Syntax::Literal;
};

// Stages that appear in more than one list.

struct Replace {
  Pattern pattern;
  std::string content;
};
struct ByteLevel {
  bool add_prefix_space = false;
  bool trim_offsets = true;
  bool use_regex = true;
};
struct Metaspace {
  enum class Prepend : std::uint8_t { Always, First, Never };
  std::string replacement;  ///< One character.
  Prepend prepend = Prepend::Always;
  bool split = true;
};

// Normalizers.

enum class UnicodeForm : std::uint8_t { Nfc, Nfd, Nfkc, Nfkd };
struct Lowercase {};
struct StripAccents {};
struct Nmt {};
struct Strip {
  bool left = false, right = false;
};
struct Prepend {
  std::string text;
};
struct Precompiled {
  Table<char> charsmap;  ///< As SentencePiece stores it; not yet checked. Empty changes nothing.
};
struct BertNormalizer {
  bool clean_text = true, handle_chinese_chars = true, strip_accents = true, lowercase = true;
};
/// SentencePiece's own normalizer, but for the escaping of spaces, which is a Replace after it.
struct SentencePieceNormalizer {
  Table<char> charsmap;
  bool add_dummy_prefix = true;
  bool remove_extra_whitespaces = true;
  bool whitespace_as_suffix = false;
  bool spaces_get_escaped = true;     ///< If so, a trailing U+2581 counts as a trailing space.
  std::vector<std::string> verbatim;  ///< User-defined pieces, which bypass the charsmap.
};

using Normalizer =
    std::variant<UnicodeForm, Lowercase, StripAccents, Nmt, ByteLevel, Strip, Prepend, Replace,
                 Precompiled, BertNormalizer, SentencePieceNormalizer>;

// Pre-tokenizers.

enum class Behavior : std::uint8_t {
  Removed,
  Isolated,
  MergedWithPrevious,
  MergedWithNext,
  Contiguous
};
struct Whitespace {};
struct WhitespaceSplit {};
struct BertPreTokenizer {};
struct UnicodeScripts {};
struct Split {
  Pattern pattern;
  Behavior behavior = Behavior::Isolated;
  bool invert = false;
};
struct Punctuation {
  Behavior behavior = Behavior::Isolated;
};
struct Digits {
  bool individual = false;
};
struct CharDelimiterSplit {
  std::string delimiter;  ///< One character.
};
struct FixedLength {
  std::uint32_t length = 5;  ///< Not 0.
};
/// Takes the white space out of a piece, and puts a mark before each word but the first, unless
/// the word starts with one. It makes no cut.
struct JoinWords {
  std::string mark;  ///< One character.
};

using PreTokenizer =
    std::variant<Whitespace, WhitespaceSplit, BertPreTokenizer, UnicodeScripts, ByteLevel,
                 Metaspace, Split, Punctuation, Digits, CharDelimiterSplit, FixedLength, JoinWords>;

// Post-processors. BertProcessing is a Template; RobertaProcessing is a ByteLevel, which trims
// offsets, and then a Template.

struct Template {
  struct Item {
    enum class Kind : std::uint8_t { Token, First, Second };
    Kind kind = Kind::Token;
    TokenId id = kNoToken;
    std::uint32_t type_id = 0;
  };
  enum class Origin : std::uint8_t { TemplateProcessing, BertProcessing, RobertaProcessing };

  std::vector<Item> single, pair;
  Origin origin = Origin::TemplateProcessing;  ///< They set type ids differently in corner cases.
};

using Processor = std::variant<ByteLevel, Template>;

// Decoders.

struct Fuse {};
struct ByteFallback {};
struct WordPieceDecoder {
  std::string prefix;
  bool cleanup = true;
};
struct BpeDecoder {
  std::string suffix;
};
struct StripDecoder {
  std::string content;  ///< One character.
  std::uint32_t start = 0, stop = 0;
};
struct CtcDecoder {
  std::string pad_token, word_delimiter;
  bool cleanup = true;
};
/// What a tokenizer.json without a decoder does.
struct JoinWithSpaces {};
/// Keeps every second token, as a blank stands before each; but a lone token stays.
struct DropBlanks {};
/// SentencePiece's whole decoding, which goes by the kind of each token.
struct SentencePieceDecoder {
  std::string unk_surface;
  bool add_dummy_prefix = true;
  bool remove_extra_whitespaces = true;
  std::optional<SentencePieceNormalizer> denormalizer;
};

using Decoder =
    std::variant<ByteLevel, Metaspace, Replace, Fuse, ByteFallback, WordPieceDecoder, BpeDecoder,
                 StripDecoder, CtcDecoder, JoinWithSpaces, SentencePieceDecoder, DropBlanks>;

}  // namespace tokload::TOKLOAD_DETAIL::spec
