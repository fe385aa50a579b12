// The model that a GGUF holds. Converters do not always give it the right name, or its tokens the
// right kinds, so the content decides.
#pragma once

#include <string_view>

#include "tokload/api/load_options.hpp"
#include "tokload/detail/load/gguf/tokens.hpp"
#include "tokload/detail/load/infer/piece_scores.hpp"
#include "tokload/detail/load/infer/token_order.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

struct HeldModel {
  Model named = Model::Llama, model = Model::Llama;
  std::string_view evidence;  ///< Why the two differ, if they do.
  spec::Vocabulary vocabulary;

  /// The model whose usual ids the special tokens have.
  [[nodiscard]] Model numbered_as() const { return model == Model::T5 ? named : model; }
};

/// Converters once wrote "default" for every model.
inline bool names_pattern(Keys& keys) { return !is_listed({"", "default"}, keys.text("pre")); }

/// Ollama calls the byte tokens of a tokenizer.json ordinary, and a SentencePiece model's
/// user-defined pieces too.
inline void restore_kinds(spec::Vocabulary& vocabulary) {
  Buffer<TokenKind> kinds = vocabulary.kinds.copy();
  for (unsigned byte = 0; byte < 256; ++byte) {
    const TokenId id = vocabulary.find(byte_token(static_cast<std::uint8_t>(byte)));
    if (id != kNoToken && kinds[to_u32(id)] == TokenKind::Normal)
      kinds[to_u32(id)] = TokenKind::Byte;
  }
  if (has_usable_scores(vocabulary)) restore_user_defined(vocabulary, kinds);
  vocabulary.kinds = std::move(kinds);
}

/// A pattern in the options says itself how a `gpt2` model's tokens are spelled.
TOKLOAD_COLD inline Result<HeldModel> read_held_model(Keys& keys, Model named,
                                                      const LoadOptions& options) {
  HeldModel held{named, named, {}, {}};
  if (named == Model::Llama && keys.text("pre") == "gemma4" && keys.strings("merges") != nullptr)
    held = {named, Model::Gemma4, "it has merges, and its pre is gemma4", {}};
  TOKLOAD_ASSIGN(held.vocabulary, read_vocabulary(keys, held.model));
  const auto has = [&held](std::string_view token) {
    return held.vocabulary.find(token) != kNoToken;
  };
  if (named == Model::Gpt2 && !names_pattern(keys) && options.pattern.empty() &&
      has(utf8::kSpaceMark) && has(byte_token(0xFF)) && !has("\xC4\xA0\xC4\xA0")) {
    held.model = Model::Llama;
    held.evidence = "its tokens have U+2581 for a space, and some are bytes such as <0xFF>";
  }
  if (marks_spaces(held.model)) restore_kinds(held.vocabulary);
  if (named == Model::Llama && has_usable_scores(held.vocabulary) &&
      has_log_probabilities(held.vocabulary)) {
    held.model = Model::T5;
    held.evidence = "its scores are the log probabilities of a Unigram model";
  }
  return held;
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
