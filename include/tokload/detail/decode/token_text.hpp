// What each token adds in the middle of a text, as a chain of decoders gives it.
#pragma once

#include <utility>

#include "tokload/detail/stages/decoders/chain.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Returns false, having appended nothing, if the chain fails on the token.
inline bool append_token_text(const TokenTable::Decoded& token, const DecoderChain& chain,
                              TokenBatch& scratch, Buffer<char>& out) {
  const std::size_t begin = out.size();
  if (token.piece_type == TokenKind::Hole ||
      chain.rewrite({token.text, token.piece_type}, scratch, out)) {
    return true;
  }
  out.resize(begin);
  return false;
}

/// By id. If the chain fails on a token, that and the rest get no bytes.
inline Strings all_token_texts(const TokenTable& tokens, const DecoderChain& chain) {
  StringsBuilder texts;
  texts.bytes.room(tokens.model_bytes());
  texts.offsets.room(tokens.size());
  TokenBatch scratch;
  bool works = true;
  for (TokenId id = 0; to_u32(id) < tokens.size(); ++id) {
    works = works && append_token_text(tokens.decoded(id), chain, scratch, texts.bytes);
    texts.close();
  }
  return std::move(texts).finish();
}

}  // namespace tokload::TOKLOAD_DETAIL
