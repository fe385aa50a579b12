// The calls of llama.h that take a vocabulary, as overloads for a tokload::adapters::LlamaVocab.
// The type of the first argument picks them, so code that calls them stays as it is.
//
// The calls that fill a buffer return the size of the result; or, if the buffer is too short, minus
// that size; or kLlamaFailed, where llama.cpp would overflow or throw. No text gets a terminator.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tokload_adapter.hpp"

// Only two calls need the header, for their enums. None needs libllama.
#if __has_include(<llama.h>)
#include <llama.h>
#define TOKLOAD_HAS_LLAMA_H 1
#endif

namespace tokload::adapters {

/// tokload::adapters::last_error() then says why.
inline constexpr std::int32_t kLlamaFailed = INT32_MIN;

/// Stands where a `llama_vocab` did. Any number of threads may share it.
class LlamaVocab {
 public:
  explicit LlamaVocab(Tokenizer tokenizer)
      : tokenizer_(std::move(tokenizer)), added_(info().vocab_size, nullptr) {
    for (const AddedToken& token : info().added_tokens) added_[place_of(token.id)] = &token;
    text_starts_.reserve(info().vocab_size);
    for (TokenId id = 0; place_of(id) < info().vocab_size; ++id) {
      text_starts_.push_back(texts_.size());
      texts_.append(tokenizer_.token(id).spelling).push_back('\0');
    }
  }

  [[nodiscard]] const Tokenizer& tokenizer() const { return tokenizer_; }
  [[nodiscard]] const Info& info() const { return tokenizer_.info(); }

  /// The spelling, with a terminator; empty if no token has the id.
  [[nodiscard]] const char* text(TokenId id) const {
    return place_of(id) < text_starts_.size() ? &texts_[text_starts_[place_of(id)]] : "";
  }
  /// Null unless it is an added token.
  [[nodiscard]] const AddedToken* added(TokenId id) const {
    return place_of(id) < added_.size() ? added_[place_of(id)] : nullptr;
  }

 private:
  /// A negative id is beyond any table.
  static std::size_t place_of(TokenId id) { return static_cast<std::size_t>(id); }

  Tokenizer tokenizer_;
  std::vector<const AddedToken*> added_;
  std::string texts_;
  std::vector<std::size_t> text_starts_;
};

namespace llama {

inline std::size_t size_of(std::int32_t length) {
  return length < 0 ? 0 : static_cast<std::size_t>(length);
}

inline std::int32_t signed_size(const Result<std::size_t>& size, std::int32_t capacity) {
  if (!common::succeeded(size)) return kLlamaFailed;
  if (*size > size_of(INT32_MAX)) {
    common::keep_error("the size of the result does not fit in 31 bits");
    return kLlamaFailed;
  }
  const auto needed = static_cast<std::int32_t>(*size);
  return needed <= capacity ? needed : -needed;
}

}  // namespace llama

inline std::int32_t llama_tokenize(const LlamaVocab* vocab, const char* text, std::int32_t text_len,
                                   TokenId* tokens, std::int32_t n_tokens_max, bool add_special,
                                   bool parse_special) {
  EncodeOptions options;
  options.add_special = add_special;
  options.parse_special = parse_special;
  const std::string_view input(text, llama::size_of(text_len));
  const Span<TokenId> ids(tokens, llama::size_of(n_tokens_max));
  return llama::signed_size(vocab->tokenizer().encode_into(input, ids, options), n_tokens_max);
}

/// Raw bytes, less up to `lstrip` leading spaces.
inline std::int32_t llama_token_to_piece(const LlamaVocab* vocab, TokenId token, char* buf,
                                         std::int32_t length, std::int32_t lstrip, bool special) {
  if (token < 0 || llama::size_of(token) >= vocab->info().model_vocab_size) {
    common::keep_error("id " + std::to_string(token) + " is out of range");
    return kLlamaFailed;
  }
  const Token found = vocab->tokenizer().token(token);
  if (found.kind == TokenKind::Unused || (common::is_special(found) && !special)) return 0;

  std::string_view piece = common::is_special(found) ? found.spelling : found.bytes;
  for (; lstrip > 0 && !piece.empty() && piece[0] == ' '; --lstrip) piece.remove_prefix(1);
  if (piece.size() <= llama::size_of(length)) piece.copy(buf, piece.size());
  return llama::signed_size(piece.size(), length);
}

inline std::int32_t llama_detokenize(const LlamaVocab* vocab, const TokenId* tokens,
                                     std::int32_t n_tokens, char* text, std::int32_t text_len_max,
                                     bool remove_special, bool unparse_special) {
  Span<const TokenId> ids(tokens, llama::size_of(n_tokens));
  if (remove_special) {
    const auto &prefix = vocab->info().prefix_ids, &suffix = vocab->info().suffix_ids;
    if (!prefix.empty() && !ids.empty() && ids[0] == prefix.front()) ids = ids.from(1);
    if (!suffix.empty() && !ids.empty() && ids[ids.size() - 1] == suffix.back())
      ids = ids.first(ids.size() - 1);
  }

  DecodeOptions options;
  options.skip_special = !unparse_special;
  options.raw_bytes = true;
  const Span<char> room(text, llama::size_of(text_len_max));
  return llama::signed_size(vocab->tokenizer().decode_into(ids, room, options), text_len_max);
}

/// The rows of the model, which is what a sampler needs.
inline std::int32_t llama_vocab_n_tokens(const LlamaVocab* vocab) {
  return static_cast<std::int32_t>(vocab->info().model_vocab_size);
}

inline const char* llama_vocab_get_text(const LlamaVocab* vocab, TokenId token) {
  return vocab->text(token);
}

inline float llama_vocab_get_score(const LlamaVocab* vocab, TokenId token) {
  return static_cast<float>(vocab->tokenizer().token(token).score);
}

inline bool llama_vocab_is_eog(const LlamaVocab* vocab, TokenId token) {
  return std::binary_search(vocab->info().stop_ids.begin(), vocab->info().stop_ids.end(), token);
}

inline bool llama_vocab_is_control(const LlamaVocab* vocab, TokenId token) {
  return vocab->tokenizer().token(token).kind == TokenKind::Control;
}

// Each is -1, as LLAMA_TOKEN_NULL is, if the vocabulary has no such token.

/// llama.cpp counts BERT's [CLS] as BOS.
inline TokenId llama_vocab_bos(const LlamaVocab* vocab) {
  const Roles& roles = vocab->info().roles;
  return roles.bos != kNoToken ? roles.bos : roles.cls;
}

/// In llama.cpp the EOS of a byte-level vocabulary, such as <|endoftext|>, also ends turns.
inline TokenId llama_vocab_eot(const LlamaVocab* vocab) {
  const Info& info = vocab->info();
  const bool by_eos = info.roles.eot == kNoToken && info.spelling == Spelling::ByteLevel;
  return by_eos ? info.roles.eos : info.roles.eot;
}

inline TokenId llama_vocab_eos(const LlamaVocab* vocab) { return vocab->info().roles.eos; }
inline TokenId llama_vocab_sep(const LlamaVocab* vocab) { return vocab->info().roles.sep; }
inline TokenId llama_vocab_nl(const LlamaVocab* vocab) { return vocab->info().roles.newline; }
inline TokenId llama_vocab_pad(const LlamaVocab* vocab) { return vocab->info().roles.pad; }
inline TokenId llama_vocab_mask(const LlamaVocab* vocab) { return vocab->info().roles.mask; }
inline TokenId llama_vocab_fim_pre(const LlamaVocab* vocab) {
  return vocab->info().roles.fim_prefix;
}
inline TokenId llama_vocab_fim_suf(const LlamaVocab* vocab) {
  return vocab->info().roles.fim_suffix;
}
inline TokenId llama_vocab_fim_mid(const LlamaVocab* vocab) {
  return vocab->info().roles.fim_middle;
}
inline TokenId llama_vocab_fim_pad(const LlamaVocab* vocab) { return vocab->info().roles.fim_pad; }
inline TokenId llama_vocab_fim_rep(const LlamaVocab* vocab) { return vocab->info().roles.fim_repo; }
inline TokenId llama_vocab_fim_sep(const LlamaVocab* vocab) {
  return vocab->info().roles.fim_separator;
}

inline bool llama_vocab_get_add_bos(const LlamaVocab* vocab) { return vocab->info().adds_bos; }
inline bool llama_vocab_get_add_eos(const LlamaVocab* vocab) { return vocab->info().adds_eos; }
inline bool llama_vocab_get_add_sep(const LlamaVocab* vocab) { return vocab->info().adds_sep; }

#if defined(TOKLOAD_HAS_LLAMA_H)
inline enum ::llama_vocab_type llama_vocab_type(const LlamaVocab* vocab) {
  const Info& info = vocab->info();
  switch (info.model) {
    case ModelKind::Spm: return LLAMA_VOCAB_TYPE_SPM;
    case ModelKind::Bpe: return LLAMA_VOCAB_TYPE_BPE;
    case ModelKind::Unigram: return LLAMA_VOCAB_TYPE_UGM;
    default:
      return info.spelling == Spelling::ByteLevel ? LLAMA_VOCAB_TYPE_RWKV : LLAMA_VOCAB_TYPE_WPM;
  }
}

inline llama_token_attr llama_vocab_get_attr(const LlamaVocab* vocab, TokenId token) {
  constexpr llama_token_attr kByKind[] = {LLAMA_TOKEN_ATTR_UNUSED,       LLAMA_TOKEN_ATTR_NORMAL,
                                          LLAMA_TOKEN_ATTR_UNKNOWN,      LLAMA_TOKEN_ATTR_CONTROL,
                                          LLAMA_TOKEN_ATTR_USER_DEFINED, LLAMA_TOKEN_ATTR_UNUSED,
                                          LLAMA_TOKEN_ATTR_BYTE};
  int bits = kByKind[static_cast<std::size_t>(vocab->tokenizer().token(token).kind)];
  if (const AddedToken* added = vocab->added(token)) {
    if (added->lstrip) bits |= LLAMA_TOKEN_ATTR_LSTRIP;
    if (added->rstrip) bits |= LLAMA_TOKEN_ATTR_RSTRIP;
    if (added->single_word) bits |= LLAMA_TOKEN_ATTR_SINGLE_WORD;
  }
  return static_cast<llama_token_attr>(bits);
}
#endif

}  // namespace tokload::adapters
