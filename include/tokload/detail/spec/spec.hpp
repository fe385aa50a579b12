// A tokenizer described in no file's terms. Loading makes a Spec, writers store one, and the
// pipeline is built from one and knows no file.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tokload/api/info.hpp"
#include "tokload/detail/spec/languages.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/support/string_index.hpp"
#include "tokload/detail/support/table_store.hpp"
#include "tokload/detail/unicode/edition.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace spec {

/// The model's tokens by id. Spellings are valid UTF-8, as tokenizer.json would spell them: in the
/// byte alphabet for a byte-level model, with U+2581 or "##" where the model uses those.
struct Vocabulary {
  StringIndex index;       ///< Over the spellings. A hole is empty, and not indexed.
  Table<TokenKind> kinds;  ///< One for each id. A format that has no kinds gives Normal or Hole.
  Table<double> scores;    ///< One for each id, or none.

  [[nodiscard]] std::size_t size() const { return kinds.size(); }
  [[nodiscard]] const Strings& spellings() const { return index.strings(); }
  [[nodiscard]] TokenId find(std::string_view spelling) const { return index.find(spelling); }
};

inline Vocabulary index_vocabulary(Strings spellings, Table<TokenKind> kinds,
                                   Table<double> scores) {
  const auto is_token = [&kinds](std::size_t id) { return kinds[id] != TokenKind::Hole; };
  return {StringIndex(std::move(spellings), is_token), std::move(kinds), std::move(scores)};
}

struct Merge {
  TokenId left, right, result;
};

/// Whatever the order, only tokens of kind Normal or Unused come from merging.
struct Bpe {
  enum class Order : std::uint8_t {
    Merges,  ///< The earliest in `merges` goes first; a repeated pair takes its last place.
    Ids,     ///< tiktoken: any pair that spells a token, the lowest id first.
    Scores,  ///< SentencePiece: any pair that spells a token, the highest score first.
             ///< UserDefined tokens are matched whole, and Unused ones are split up again.
  };
  Order order = Order::Merges;
  Table<Merge> merges;
  TokenId unk = kNoToken;
  /// An unk_token that the vocabulary lacks: an error only for a text that needs it.
  std::string absent_unk;
  std::string continuing_prefix, end_suffix;
  bool fuse_unk = false, byte_fallback = false;
  bool ignore_merges = false;  ///< A word that is a token is looked up whole.
};

struct Unigram {
  enum class Dialect : std::uint8_t {
    Tokenizers,     ///< Sums in double, and every token can match text.
    SentencePiece,  ///< Sums in float, and only Normal and UserDefined tokens can.
    Plamo,          ///< Sums whole numbers, from the end. Only Normal tokens match.
  };
  Dialect dialect = Dialect::Tokenizers;
  TokenId unk = kNoToken;
  bool byte_fallback = false;
};

struct WordPiece {
  static constexpr std::uint32_t kAnyLength = UINT32_MAX;

  TokenId unk = kNoToken;
  std::string continuing_prefix;
  std::uint32_t max_word_chars = 100;

  /// Whether it takes the longest match wherever it stands, and so has no need of words.
  [[nodiscard]] bool is_plain_longest_match() const {
    return unk == kNoToken && continuing_prefix.empty() && max_word_chars == kAnyLength;
  }
};

/// One token a word. SentencePiece's word and char models are this too.
struct WordLevel {
  enum class Unit : std::uint8_t {
    Word,
    SentencePieceWord,  ///< The model itself cuts before each U+2581. Runs of unk fuse.
    SentencePieceChar,  ///< A token is a character or a UserDefined token. Runs of unk fuse.
  };
  Unit unit = Unit::Word;
  TokenId unk = kNoToken;
  bool byte_fallback = false;
};

using Model = std::variant<Bpe, Unigram, WordPiece, WordLevel>;

/// For a model that cuts text into pieces whose ids another list gives.
struct Renumbering {
  Vocabulary pieces;   ///< The ids within the Model are of these.
  Table<TokenId> ids;  ///< For each piece, its id in the Spec's vocabulary: unk if it has none.
};

}  // namespace spec

/// Cheap to copy: its large arrays are shared. Every id in it is below limits::kTokens, and those
/// in `model` are in `model_vocabulary()`.
struct Spec {
  spec::Vocabulary vocabulary;
  spec::Model model;
  std::optional<spec::Renumbering> renumbering;
  /// With their final ids, distinct contents, and none empty. Where an id is also in the
  /// vocabulary, the added token's content is its spelling. A token is special, and is matched in
  /// text, only if it is listed here.
  std::vector<AddedToken> added_tokens;

  std::vector<spec::Normalizer> normalizers;
  std::vector<spec::PreTokenizer> pre_tokenizers;
  std::vector<spec::Processor> processors;
  std::vector<spec::Decoder> decoders;
  Edition edition = Edition::Tokenizers0;

  Roles roles;
  std::vector<NamedToken> named_tokens;
  std::vector<TokenId> stop_ids;
  /// Each is 0 if no file declares it.
  std::size_t model_vocab_size = 0, max_length = 0, sentence_max_length = 0;
  /// Files spell "no limit" as a length of this or more.
  static constexpr std::int32_t kNoLength = 1000000000;
  bool clean_up_spaces = false;
  bool splits_special = false;  ///< Special tokens are matched only in trusted segments.
  Side padding_side = Side::Right, truncation_side = Side::Right;
  std::optional<Truncation> truncation;
  std::optional<Padding> padding;
  std::vector<ChatTemplateSource> chat_templates;
  std::string response_template;
  std::optional<spec::Languages> languages;
  /// The tokenizer of target texts, if that is another. It has no target itself, and it decodes.
  std::shared_ptr<const Spec> target;

  Format format = Format::TokenizerJson;
  std::vector<std::string> files;
  std::vector<std::string> notes;
  std::string family;
  std::vector<Origin> origins;
  /// What was built from this very Spec before, if a compiled file holds that.
  std::vector<TableStore::Entry> tables;

  [[nodiscard]] const spec::Vocabulary& model_vocabulary() const {
    return renumbering ? renumbering->pieces : vocabulary;
  }

  /// Records where a fact came from, in place of any earlier record.
  TOKLOAD_COLD void credit(std::string_view fact, std::string_view source) {
    auto origin = std::find_if(origins.begin(), origins.end(),
                               [fact](const Origin& other) { return other.fact == fact; });
    if (origin == origins.end()) origin = origins.insert(origin, {std::string(fact), {}});
    origin->source = source;
  }

  /// The highest id + 1.
  [[nodiscard]] std::size_t vocab_size() const {
    std::size_t size = vocabulary.size();
    for (const AddedToken& token : added_tokens) {
      size = std::max(size, static_cast<std::size_t>(token.id) + 1);
    }
    return size;
  }
};

/// `tokenizers` 1.0 decodes a byte-level model by joining bytes, whatever decoder the file names.
inline bool decodes_bytes_directly(const Spec& spec) {
  return spec.edition == Edition::Tokenizers1 && !spec.pre_tokenizers.empty() &&
         std::holds_alternative<spec::ByteLevel>(spec.pre_tokenizers.back());
}

TOKLOAD_COLD inline Spelling spelling_of(const Spec& spec) {
  const auto is_byte_level = [](const auto& stage) {
    return std::holds_alternative<spec::ByteLevel>(stage);
  };
  if (std::any_of(spec.pre_tokenizers.begin(), spec.pre_tokenizers.end(), is_byte_level) ||
      std::any_of(spec.normalizers.begin(), spec.normalizers.end(), is_byte_level)) {
    return Spelling::ByteLevel;
  }
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  const auto* unigram = std::get_if<spec::Unigram>(&spec.model);
  const auto* words = std::get_if<spec::WordLevel>(&spec.model);
  const bool falls_back = (bpe != nullptr && bpe->byte_fallback) ||
                          (unigram != nullptr && unigram->byte_fallback) ||
                          (words != nullptr && words->byte_fallback);
  return falls_back ? Spelling::ByteFallback : Spelling::Raw;
}

}  // namespace tokload::TOKLOAD_DETAIL
