// ExecuTorch's tokenizers::Tokenizer, on tokload. One class stands in for HFTokenizer, SPTokenizer,
// Tiktoken, Tekken and Llama2cTokenizer, and keeps the habits of the one that would load the file.
//
// After a call has failed, tokload::adapters::last_error() says why.
#pragma once

#include <pytorch/tokenizers/tokenizer.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tokload_adapter.hpp"

namespace tokload::adapters {

/// What a rank file leaves out. It applies to a path that names such a file, and to no other.
struct TiktokenSettings {
  /// If empty, the pattern of a published vocabulary is recognised, and others get Llama 3's.
  std::string pattern;
  /// They get the ids after the last rank.
  std::vector<std::string> special_tokens = llama_special_tokens();
  std::size_t bos_token_index = 0, eos_token_index = 1;  ///< In `special_tokens`.

  /// Those of Llama 3.2, which are Tiktoken's default.
  static std::vector<std::string> llama_special_tokens() {
    const auto reserved = [](int number) {
      return "<|reserved_special_token_" + std::to_string(number) + "|>";
    };
    std::vector<std::string> tokens = {"<|begin_of_text|>",
                                       "<|end_of_text|>",
                                       reserved(0),
                                       reserved(1),
                                       "<|finetune_right_pad_id|>",
                                       "<|step_id|>",
                                       "<|start_header_id|>",
                                       "<|end_header_id|>",
                                       "<|eom_id|>",
                                       "<|eot_id|>",
                                       "<|python_tag|>"};
    for (int number = 2; tokens.size() < 256; ++number) tokens.push_back(reserved(number));
    return tokens;
  }
};

/// Once it is loaded, any number of threads may share it.
class ExecuTorchTokenizer final : public ::tokenizers::Tokenizer {
  using Failure = ::tokenizers::Error;
  template <class T>
  using Answer = ::tokenizers::Result<T>;

 public:
  ExecuTorchTokenizer() = default;
  explicit ExecuTorchTokenizer(TiktokenSettings tiktoken) : tiktoken_(std::move(tiktoken)) {}

  /// Takes all that tokload::Tokenizer::load does. If it fails, nothing has changed.
  Failure load(const std::string& tokenizer_path) override {
    std::optional<Result<tokload::Tokenizer>> alone = open_alone(tokenizer_path);
    Result<tokload::Tokenizer> loaded =
        alone ? std::move(*alone) : tokload::Tokenizer::try_load(tokenizer_path);
    if (!common::succeeded(loaded)) return Failure::LoadFailure;
    const Info& info = tokenizer_.emplace(*std::move(loaded)).info();
    habits_ = habits_of(info.format);

    TokenId bos = info.roles.bos, eos = info.roles.eos;
    if (alone.has_value() && info.format == Format::Tiktoken) {
      bos = tokenizer_->find(tiktoken_.special_tokens[tiktoken_.bos_token_index]);
      eos = tokenizer_->find(tiktoken_.special_tokens[tiktoken_.eos_token_index]);
    } else if (!habits_.counts_ends) {
      // HFTokenizer guesses what no sidecar names. Failing that, it takes the other of the two, or
      // 0.
      if (bos == kNoToken) bos = only_added_token_with("bos", "begin");
      if (eos == kNoToken) eos = only_added_token_with("eos", "end");
      const TokenId either = (std::max)({bos, eos, 0});
      if (bos == kNoToken) bos = either;
      if (eos == kNoToken) eos = either;
    }
    bos_tok_ = widen(bos);
    eos_tok_ = widen(eos);
    unk_tok_ = widen(info.roles.unk);
    vocab_size_ = static_cast<std::int32_t>(info.vocab_size);
    initialized_ = true;
    return Failure::Ok;
  }

  Answer<std::vector<std::uint64_t>> encode(const std::string& input, std::int8_t bos = 0,
                                            std::int8_t eos = 0) const override {
    if (!tokenizer_) return Failure::Uninitialized;
    EncodeOptions options;
    options.add_special = !habits_.counts_ends && (bos > 0 || eos > 0);
    options.parse_special = !habits_.is_sentencepiece;
    const Result<std::vector<TokenId>> ids = tokenizer_->try_encode(input, options);
    if (!common::succeeded(ids)) return Failure::EncodeFailure;

    const auto copies = [&](std::int8_t count, std::uint64_t token) -> std::size_t {
      const bool is_added = habits_.counts_ends && count > 0 && token != widen(kNoToken);
      return is_added ? static_cast<std::uint8_t>(count) : 0U;
    };
    std::vector<std::uint64_t> tokens;
    tokens.reserve(copies(bos, bos_tok_) + ids->size() + copies(eos, eos_tok_));
    tokens.insert(tokens.end(), copies(bos, bos_tok_), bos_tok_);
    tokens.insert(tokens.end(), ids->begin(), ids->end());
    tokens.insert(tokens.end(), copies(eos, eos_tok_), eos_tok_);
    return tokens;
  }

  /// The bytes that `token` adds to a text, which may be part of a character.
  Answer<std::string> decode(std::uint64_t prev_token, std::uint64_t token,
                             bool skip_special_tokens = false) const override {
    if (!tokenizer_) return Failure::Uninitialized;
    const Token found = tokenizer_->token(narrow(token));
    if (found.kind == TokenKind::Hole) return no_token(token, habits_.unknown_id);
    if (common::is_special(found)) {
      if (skip_special_tokens && is_skipped(narrow(token))) return std::string();
      const bool is_blank = habits_.blanks_control && found.kind == TokenKind::Control;
      return std::string(is_blank ? " " : found.spelling);
    }
    const bool has_prefix_space = prev_token == bos_tok_ && found.kind != TokenKind::Byte &&
                                  tokenizer_->info().strips_prefix_space &&
                                  found.bytes.substr(0, 1) == " ";
    return std::string(found.bytes.substr(has_prefix_space ? 1 : 0));
  }

  /// A whole text, as HFTokenizer's call of this name gives it.
  Answer<std::string> decode(const std::vector<std::uint64_t>& tokens,
                             bool skip_special_tokens = false) const {
    if (!tokenizer_) return Failure::Uninitialized;
    std::vector<TokenId> ids(tokens.size());
    std::transform(tokens.begin(), tokens.end(), ids.begin(), narrow);
    DecodeOptions options;
    options.skip_special = skip_special_tokens;
    Result<std::string> text = tokenizer_->try_decode(ids, options);
    if (!common::succeeded(text)) return Failure::DecodeFailure;
    return *std::move(text);
  }

  Answer<std::string> id_to_piece(std::uint64_t token) const override {
    if (!tokenizer_) return Failure::Uninitialized;
    const Token found = tokenizer_->token(narrow(token));
    if (found.kind == TokenKind::Hole) return no_token(token, Failure::OutOfRange);
    return std::string(piece_of(found));
  }

  Answer<std::uint64_t> piece_to_id(const std::string& text) const override {
    if (!tokenizer_) return Failure::Uninitialized;
    const auto has_piece = [&](TokenId id) {
      return id != kNoToken && piece_of(tokenizer_->token(id)) == text;
    };
    TokenId id = tokenizer_->find(text);
    if (!has_piece(id) && habits_.pieces_are_bytes) id = tokenizer_->find_bytes(text);
    if (has_piece(id)) return widen(id);
    common::keep_error("no token has this piece");
    return Failure::OutOfRange;
  }

 private:
  /// The ways in which the original classes differ.
  struct Habits {
    /// `encode` adds as many BOS and EOS as it is told. If not, any count asks for the framing.
    bool counts_ends = false;
    bool is_sentencepiece = false;  ///< Special tokens match no text.
    bool blanks_control = false;    ///< BOS and the like decode as a space.
    bool pieces_are_bytes = false;  ///< And not the spellings of a tokenizer.json.
    Failure unknown_id = Failure::DecodeFailure;
  };

  static Habits habits_of(Format format) {
    switch (format) {
      case Format::SentencePiece: return {true, true, true, false, Failure::OutOfRange};
      case Format::Llama2c: return {true, true, false, true, Failure::OutOfRange};
      case Format::Tiktoken:
      case Format::Tekken: return {true, false, false, true, Failure::DecodeFailure};
      default: return {};
    }
  }

  static std::uint64_t widen(TokenId id) { return static_cast<std::uint64_t>(id); }
  static TokenId narrow(std::uint64_t token) {
    return token <= INT32_MAX ? static_cast<TokenId>(token) : kNoToken;
  }

  static Failure no_token(std::uint64_t token, Failure failure) {
    common::keep_error("no token has the id " + std::to_string(token));
    return failure;
  }

  /// kNoToken unless exactly one has either word in it.
  [[nodiscard]] TokenId only_added_token_with(const char* word, const char* other_word) const {
    TokenId found = kNoToken;
    for (const AddedToken& token : tokenizer_->info().added_tokens) {
      const std::string_view text = token.content;
      if (text.find(word) == text.npos && text.find(other_word) == text.npos) continue;
      if (found != kNoToken) return kNoToken;
      found = token.id;
    }
    return found;
  }

  /// sentencepiece always shows unk. Elsewhere that depends on the file.
  [[nodiscard]] bool is_skipped(TokenId id) const {
    if (habits_.is_sentencepiece) return id != tokenizer_->info().roles.unk;
    DecodeOptions options;
    options.skip_special = true;
    const Result<std::size_t> size = tokenizer_->decode_into({id}, {}, options);
    return size && *size == 0;
  }

  [[nodiscard]] std::string_view piece_of(const Token& token) const {
    const bool is_text = !common::is_special(token) && token.kind != TokenKind::Byte;
    return habits_.pieces_are_bytes && is_text ? token.bytes : token.spelling;
  }

  /// Whether the file is worth reading whole to see if it is one that `open_alone` takes.
  static bool may_stand_alone(const std::string& path) {
    constexpr std::uintmax_t kLargest = 64 << 20;
    std::error_code no_file;
    return std::filesystem::file_size(path, no_file) <= kLargest &&
           std::ifstream(path).peek() != '{';
  }

  /// The originals read a SentencePiece model, a tokenizer.bin or a rank file with no sidecars.
  /// Gives nothing for any other source.
  [[nodiscard]] std::optional<Result<tokload::Tokenizer>> open_alone(
      const std::string& path) const {
    if (!may_stand_alone(path)) return std::nullopt;
    const Result<std::string> bytes = common::read_file(path);
    if (!bytes) return std::nullopt;
    LoadOptions options;
    Result<tokload::Tokenizer> loaded = common::load_alone(path, *bytes);
    if (!loaded && loaded.error().remedy() == Remedy::GivePattern) {
      options.pattern = "llama-bpe";
      loaded = common::load_alone(path, *bytes, options);
    }
    if (!loaded) return std::nullopt;
    const Format format = loaded->info().format;
    if (format == Format::Compiled || habits_of(format).is_sentencepiece) return loaded;
    if (format != Format::Tiktoken) return std::nullopt;
    if (const Status fit = add_tiktoken_settings(*loaded, options); !fit) return fit.error();
    return common::load_alone(path, *bytes, options);
  }

  Status add_tiktoken_settings(const tokload::Tokenizer& ranks, LoadOptions& options) const {
    const std::vector<std::string>& special = tiktoken_.special_tokens;
    if ((std::max)(tiktoken_.bos_token_index, tiktoken_.eos_token_index) >= special.size()) {
      return Error(ErrorCode::InvalidArgument, "the index of BOS or EOS is beyond the " +
                                                   std::to_string(special.size()) +
                                                   " special tokens");
    }
    if (!tiktoken_.pattern.empty()) options.pattern = tiktoken_.pattern;
    auto next = static_cast<TokenId>(ranks.info().vocab_size);
    while (next > 0 && ranks.token(next - 1).kind != TokenKind::Normal) --next;
    for (const std::string& content : special) options.special_tokens.push_back({content, next++});
    return {};
  }

  TiktokenSettings tiktoken_;
  std::optional<tokload::Tokenizer> tokenizer_;
  Habits habits_;
};

/// As executorch::extension::llm::load_tokenizer. Null if the file does not load.
inline std::unique_ptr<::tokenizers::Tokenizer> load_tokenizer(
    const std::string& tokenizer_path,
    std::unique_ptr<std::vector<std::string>> special_tokens = nullptr,
    std::optional<std::string> pattern = std::nullopt, std::size_t bos_token_index = 0,
    std::size_t eos_token_index = 1) {
  TiktokenSettings tiktoken;
  tiktoken.pattern = std::move(pattern).value_or("");
  if (special_tokens) {
    tiktoken.special_tokens = std::move(*special_tokens);
    tiktoken.bos_token_index = bos_token_index;
    tiktoken.eos_token_index = eos_token_index;
  }
  auto tokenizer = std::make_unique<ExecuTorchTokenizer>(std::move(tiktoken));
  if (tokenizer->load(tokenizer_path) != ::tokenizers::Error::Ok) return nullptr;
  return tokenizer;
}

}  // namespace tokload::adapters
