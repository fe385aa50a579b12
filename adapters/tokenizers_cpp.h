// The interface of MLC's tokenizers-cpp, on tokload. It takes the place of that project's header.
//
// Where the original would abort, a call throws tokload::Error. In a build without exceptions it
// gives null or an empty result, and tokload::adapters::last_error() says why. Any number of
// threads may share a tokenizer.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tokload_adapter.hpp"
#include "tokload_blobs.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are the original's.
namespace tokenizers {

class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  /// Adds no special tokens.
  virtual std::vector<std::int32_t> Encode(const std::string& text) = 0;
  virtual std::vector<std::vector<std::int32_t>> EncodeBatch(
      const std::vector<std::string>& texts) {
    std::vector<std::vector<std::int32_t>> rows(texts.size());
    for (std::size_t at = 0; at < texts.size(); ++at) rows[at] = Encode(texts[at]);
    return rows;
  }
  virtual std::string Decode(const std::vector<std::int32_t>& ids) = 0;
  /// The number of tokens, added ones included. Where ids have holes, the highest is beyond it.
  virtual std::size_t GetVocabSize() = 0;
  virtual std::string IdToToken(std::int32_t token_id) = 0;
  virtual std::int32_t TokenToId(const std::string& token) = 0;

  /// From the content of tokenizer.json, or of any other file that tokload loads by itself.
  static std::unique_ptr<Tokenizer> FromBlobJSON(const std::string& json_blob);
  /// From the content of vocab.json, merges.txt and added_tokens.json.
  static std::unique_ptr<Tokenizer> FromBlobByteLevelBPE(const std::string& vocab_blob,
                                                         const std::string& merges_blob,
                                                         const std::string& added_tokens = "");
  static std::unique_ptr<Tokenizer> FromBlobSentencePiece(const std::string& model_blob);
  /// Unlike the others, and like the original, this takes a path: that of a MessagePack vocabulary.
  static std::unique_ptr<Tokenizer> FromBlobRWKVWorld(const std::string& model_blob);
};

}  // namespace tokenizers

namespace tokload::adapters::mlc {

using Ids = std::vector<TokenId>;

template <class T>
T value_of(Result<T> result) {
  if (common::succeeded(result)) return *std::move(result);
#if TOKLOAD_HAS_EXCEPTIONS
  throw Error(result.error());
#else
  return {};
#endif
}

template <class Adapter>
std::unique_ptr<Adapter> make(Result<Tokenizer> loaded) {
  using Made = Result<std::unique_ptr<Adapter>>;
  return value_of(loaded ? Made(std::make_unique<Adapter>(*std::move(loaded)))
                         : Made(loaded.error()));
}

inline Result<Tokenizer> load_rewritten(std::string_view name, const Result<std::string>& bytes) {
  return bytes ? common::load_alone(name, *bytes) : bytes.error();
}

/// The calls that the three kinds of tokenizer answer alike.
class Base : public ::tokenizers::Tokenizer {
 public:
  explicit Base(tokload::Tokenizer tokenizer) : tokenizer_(std::move(tokenizer)) {
    bare_.add_special = false;
  }

  Ids Encode(const std::string& text) override {
    return value_of(tokenizer_.try_encode(text, bare_));
  }
  std::vector<Ids> EncodeBatch(const std::vector<std::string>& texts) override {
    return value_of(tokenizer_.encode_batch(texts, bare_));
  }

  std::size_t GetVocabSize() final {
    if (*token_count_ != 0) return *token_count_;
    std::size_t count = 0;
    for (TokenId id = 0; is_in_range(id); ++id) {
      const Token token = tokenizer_.token(id);
      // A token that is listed twice counts once.
      if (token.kind != TokenKind::Hole && tokenizer_.find(token.spelling) == id) ++count;
    }
    return *token_count_ = count;
  }

  /// Empty if no token has the id.
  std::string IdToToken(TokenId id) override { return std::string(tokenizer_.token(id).spelling); }
  /// -1 if there is no such token.
  TokenId TokenToId(const std::string& token) override { return tokenizer_.find(token); }

 protected:
  [[nodiscard]] bool is_in_range(TokenId id) const {
    return id >= 0 && static_cast<std::size_t>(id) < tokenizer_.info().vocab_size;
  }

  tokload::Tokenizer tokenizer_;
  EncodeOptions bare_;

 private:
  /// 0 until it is asked for. Copies share it.
  std::shared_ptr<std::atomic<std::size_t>> token_count_ =
      std::make_shared<std::atomic<std::size_t>>(0U);
};

/// Control pieces match no text, and decode to nothing.
class SentencePiece final : public Base {
 public:
  explicit SentencePiece(tokload::Tokenizer tokenizer) : Base(std::move(tokenizer)) {
    bare_.parse_special = false;
  }

  /// Empty if an id is out of range.
  std::string Decode(const Ids& ids) override {
    // `skip_special` would also leave out unk, which sentencepiece shows.
    DecodeOptions options;
    options.skip_special = std::count(ids.begin(), ids.end(), tokenizer_.info().roles.unk) == 0;
    Result<std::string> text = options.skip_special ? tokenizer_.try_decode(ids, options)
                                                    : tokenizer_.try_decode(without_control(ids));
    return common::succeeded(text) ? *std::move(text) : std::string();
  }

  /// That of unk if there is no such piece.
  TokenId TokenToId(const std::string& token) override {
    const TokenId id = tokenizer_.find(token);
    return id != kNoToken ? id : tokenizer_.info().roles.unk;
  }

 private:
  [[nodiscard]] Ids without_control(Ids ids) const {
    const auto is_control = [&](TokenId id) {
      return tokenizer_.token(id).kind == TokenKind::Control;
    };
    ids.erase(std::remove_if(ids.begin(), ids.end(), is_control), ids.end());
    return ids;
  }
};

/// Tokens and text are raw bytes, and an id that has no token reads as "<unk>".
class RwkvWorld final : public Base {
 public:
  using Base::Base;

  std::string Decode(const Ids& ids) override {
    std::string text;
    for (const TokenId id : ids) text += bytes_of(id);
    return text;
  }
  std::string IdToToken(TokenId id) override { return std::string(bytes_of(id)); }
  TokenId TokenToId(const std::string& token) override { return tokenizer_.find_bytes(token); }

 private:
  [[nodiscard]] std::string_view bytes_of(TokenId id) const {
    const Token token = tokenizer_.token(id);
    return token.kind == TokenKind::Hole ? "<unk>" : token.bytes;
  }
};

}  // namespace tokload::adapters::mlc

namespace tokenizers {

/// Applies the truncation and padding that its file stores, as Hugging Face's `tokenizers` does.
class HFTokenizer : public tokload::adapters::mlc::Base {
  using Ids = std::vector<std::int32_t>;

 public:
  /// Takes any tokenizer, such as one that was loaded from a folder or a compiled file.
  explicit HFTokenizer(tokload::Tokenizer tokenizer) : Base(std::move(tokenizer)) {
    stored_.truncation = tokenizer_.info().truncation;
    stored_.padding = tokenizer_.info().padding;
  }

  static std::unique_ptr<HFTokenizer> FromBlobJSON(const std::string& json_blob) {
    using namespace tokload::adapters;
    return mlc::make<HFTokenizer>(common::load_alone("tokenizer.json", json_blob));
  }

  static std::unique_ptr<HFTokenizer> FromBlobByteLevelBPE(const std::string& vocab_blob,
                                                           const std::string& merges_blob,
                                                           const std::string& added_tokens = "") {
    using namespace tokload::adapters;
    return mlc::make<HFTokenizer>(
        mlc::load_rewritten("vocab.json and merges.txt",
                            blobs::byte_level_json(vocab_blob, merges_blob, added_tokens)));
  }

  Ids Encode(const std::string& text) final { return Encode(text, false); }
  Ids Encode(const std::string& text, bool add_special_tokens) {
    using tokload::adapters::mlc::value_of;
    const tokload::FullOptions options = options_for(add_special_tokens);
    return is_shaped() ? value_of(tokenizer_.encode_full({text}, options)).ids
                       : value_of(tokenizer_.try_encode(text, options));
  }

  std::vector<Ids> EncodeBatch(const std::vector<std::string>& texts) final {
    return EncodeBatch(texts, false);
  }
  std::vector<Ids> EncodeBatch(const std::vector<std::string>& texts, bool add_special_tokens) {
    using tokload::adapters::mlc::value_of;
    const tokload::FullOptions options = options_for(add_special_tokens);
    if (!is_shaped()) return value_of(tokenizer_.encode_batch(texts, options));
    std::vector<Ids> rows;
    for (tokload::Encoding& encoding : value_of(tokenizer_.encode_full_batch(texts, options)))
      rows.push_back(std::move(encoding.ids));
    return rows;
  }

  std::string Decode(const Ids& ids) final { return Decode(ids, false); }
  /// Passes over the ids that no token has.
  std::string Decode(const Ids& ids, bool skip_special_tokens) {
    tokload::DecodeOptions options;
    options.skip_special = skip_special_tokens;
    if (auto text = tokenizer_.try_decode(ids, options)) return *std::move(text);
    Ids known;
    for (const std::int32_t id : ids) {
      if (is_in_range(id)) known.push_back(id);
    }
    return tokload::adapters::mlc::value_of(tokenizer_.try_decode(known, options));
  }

 private:
  [[nodiscard]] bool is_shaped() const { return stored_.truncation || stored_.padding; }

  [[nodiscard]] tokload::FullOptions options_for(bool add_special_tokens) const {
    tokload::FullOptions options = stored_;
    options.add_special = add_special_tokens;
    return options;
  }

  tokload::FullOptions stored_;
};

inline std::unique_ptr<Tokenizer> Tokenizer::FromBlobJSON(const std::string& json_blob) {
  return HFTokenizer::FromBlobJSON(json_blob);
}

inline std::unique_ptr<Tokenizer> Tokenizer::FromBlobByteLevelBPE(const std::string& vocab_blob,
                                                                  const std::string& merges_blob,
                                                                  const std::string& added_tokens) {
  return HFTokenizer::FromBlobByteLevelBPE(vocab_blob, merges_blob, added_tokens);
}

inline std::unique_ptr<Tokenizer> Tokenizer::FromBlobSentencePiece(const std::string& model_blob) {
  using namespace tokload::adapters;
  return mlc::make<mlc::SentencePiece>(common::load_alone("tokenizer.model", model_blob));
}

inline std::unique_ptr<Tokenizer> Tokenizer::FromBlobRWKVWorld(const std::string& model_blob) {
  using namespace tokload::adapters;
  const std::string& path = model_blob;
  const auto packed = common::read_file(path);
  return mlc::make<mlc::RwkvWorld>(
      packed ? mlc::load_rewritten(path, blobs::rwkv_list(*packed, path)) : packed.error());
}

}  // namespace tokenizers
// NOLINTEND(readability-identifier-naming)
