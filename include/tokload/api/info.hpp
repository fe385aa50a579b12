// The parts of a tokenizer's description that users see too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

using TokenId = std::int32_t;
inline constexpr TokenId kNoToken = -1;

enum class Format : std::uint8_t {
  TokenizerJson,
  SentencePiece,
  Gguf,
  Tiktoken,
  Tekken,
  VocabMerges,
  VocabTxt,
  Compiled,
  BpeCodes,      ///< fastBPE's vocabulary and merges.
  Characters,    ///< A vocab.json alone.
  NoVocabulary,  ///< Only a config: ids are bytes or code points.
  RwkvVocab,     ///< Such as rwkv_vocab_v20230424.txt.
  Llama2c,       ///< llama2.c's tokenizer.bin.
};

enum class ModelKind : std::uint8_t {
  Bpe,
  Unigram,
  WordPiece,
  WordLevel,
  Spm,  ///< BPE that merges by score.
};

/// Values from Normal to Byte are those that SentencePiece and GGUF store.
enum class TokenKind : std::uint8_t {
  Hole,  ///< No token has this id.
  Normal,
  Unknown,
  Control,      ///< A special token.
  UserDefined,  ///< Matched whole, but not special.
  Unused,
  Byte,  ///< <0xHH>, which stands for one byte.
};

/// How the vocabulary spells text.
enum class Spelling : std::uint8_t {
  Raw,
  ByteLevel,     ///< A printable character for each byte, as in GPT-2.
  ByteFallback,  ///< Text, and <0xHH> tokens for what is missing.
};

/// Tokens with a job; kNoToken where there is none.
struct Roles {
  TokenId bos = kNoToken, eos = kNoToken, eot = kNoToken, unk = kNoToken;
  TokenId sep = kNoToken, pad = kNoToken, cls = kNoToken, mask = kNoToken, newline = kNoToken;
  TokenId fim_prefix = kNoToken, fim_suffix = kNoToken, fim_middle = kNoToken;
  TokenId fim_pad = kNoToken, fim_repo = kNoToken, fim_separator = kNoToken;
};

struct RoleName {
  const char* name;
  TokenId Roles::* id;
};

inline constexpr RoleName kRoleNames[] = {
    {"bos", &Roles::bos},
    {"eos", &Roles::eos},
    {"eot", &Roles::eot},
    {"unk", &Roles::unk},
    {"sep", &Roles::sep},
    {"pad", &Roles::pad},
    {"cls", &Roles::cls},
    {"mask", &Roles::mask},
    {"newline", &Roles::newline},
    {"fim_prefix", &Roles::fim_prefix},
    {"fim_suffix", &Roles::fim_suffix},
    {"fim_middle", &Roles::fim_middle},
    {"fim_pad", &Roles::fim_pad},
    {"fim_repo", &Roles::fim_repo},
    {"fim_separator", &Roles::fim_separator},
};

/// A token that a model calls by a name of its own, such as "image_token".
struct NamedToken {
  std::string name;
  TokenId id = kNoToken;
};

/// A token that is matched in the text before the model runs.
struct AddedToken {
  std::string content;
  TokenId id = kNoToken;
  bool special = false;
  bool normalized = false;   ///< Matched after normalization, by its normalized content.
  bool single_word = false;  ///< Not matched next to a word character.
  bool lstrip = false;       ///< Absorbs white space on its left.
  bool rstrip = false;
};

enum class Side : std::uint8_t { Right, Left };

struct Truncation {
  enum class Strategy : std::uint8_t { LongestFirst, OnlyFirst, OnlySecond };

  std::size_t max_length = 512;  ///< Special tokens included.
  std::size_t stride = 0;        ///< Tokens that each overflowing window repeats.
  Strategy strategy = Strategy::LongestFirst;
  Side side = Side::Right;
};

struct Padding {
  std::size_t length = 0;  ///< 0 pads to the longest of the batch.
  std::size_t multiple_of = 0;
  Side side = Side::Right;
  TokenId id = kNoToken;  ///< kNoToken stands for the tokenizer's pad token.
  std::uint32_t type_id = 0;
};

struct ChatTemplateSource {
  std::string name;  ///< "default" for the only or the unnamed one.
  std::string text;
};

/// Where a fact of an Info came from.
struct Origin {
  std::string fact;    ///< As `tokload inspect --json` names it, or the setting's own name.
  std::string source;  ///< A file, or a family such as "the BERT family".
};

/// What was loaded, and why it was read that way.
struct Info {
  Format format = Format::TokenizerJson;
  ModelKind model = ModelKind::Bpe;
  Spelling spelling = Spelling::Raw;
  std::vector<std::string> files;  ///< The one that defines the pipeline, then the others read.
  std::string family;              ///< Whose habits fill in what the files leave open; or empty.

  std::size_t vocab_size = 0;        ///< The highest id + 1.
  std::size_t model_vocab_size = 0;  ///< The rows that the model declares, or else vocab_size.
  std::size_t longest_token = 0;     ///< In bytes of its spelling.
  std::size_t max_length = 0;        ///< The most ids that the model takes; 0 if no file says.
  /// The limit to which sentence-transformers cuts texts for this model; 0 if it sets none.
  std::size_t sentence_max_length = 0;

  Roles roles;
  std::vector<NamedToken> named_tokens;  ///< But for those of `roles` that transformers has.
  /// The values of EncodeOptions::language and EncodeOptions::task, and the token of each.
  std::vector<NamedToken> languages, tasks;
  std::vector<TokenId> stop_ids;  ///< Sorted.
  std::vector<AddedToken> added_tokens;

  std::vector<TokenId> prefix_ids, suffix_ids;  ///< What `add_special` puts around one text.
  std::size_t pair_special_count = 0;           ///< How many ids it adds to a pair.
  bool adds_bos = false, adds_eos = false, adds_sep = false;
  bool adds_prefix_space = false;    ///< Encoding puts a space before the text.
  bool strips_prefix_space = false;  ///< Decoding drops it.
  bool clean_up_spaces = false;      ///< The config asks for DecodeOptions::clean_up_spaces.
  /// The config asks that special tokens in a text be read as text. Trusted segments still match.
  bool splits_special = false;
  /// The ends at which the model's texts are meant to be padded and cut.
  Side padding_side = Side::Right, truncation_side = Side::Right;

  /// As the file stores them. They apply only when passed in FullOptions.
  std::optional<Truncation> truncation;
  std::optional<Padding> padding;

  std::vector<ChatTemplateSource> chat_templates;
  std::string response_template;   ///< The JSON that describes the model's replies, or empty.
  std::vector<std::string> notes;  ///< What was inferred or passed over, and on what evidence.
  std::vector<Origin> origins;     ///< Of the facts that do not come from the first file.
};

constexpr const char* name_of(Format format) {
  constexpr const char* kNames[] = {
      "tokenizer.json",        "sentencepiece", "gguf",     "tiktoken",  "tekken",
      "vocab.json+merges.txt", "vocab.txt",     "compiled", "bpe.codes", "characters",
      "no vocabulary",         "rwkv",          "llama2.c"};
  return kNames[static_cast<std::size_t>(format)];
}

constexpr const char* name_of(ModelKind model) {
  constexpr const char* kNames[] = {"BPE", "Unigram", "WordPiece", "WordLevel", "SPM"};
  return kNames[static_cast<std::size_t>(model)];
}

TOKLOAD_END_NAMESPACE
