#pragma once

#include "tokload/api/decode_stream.hpp"
#include "tokload/detail/decode/stream_decoder.hpp"
#include "tokload/detail/definitions/access.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline StreamDecoder stream_decoder(const Tokenizer& tokenizer, StreamState& state) {
  return {Access::pipeline(tokenizer).detokenizer(), state};
}

}  // namespace tokload::TOKLOAD_DETAIL

namespace tokload {

TOKLOAD_FUNCTION Status DecodeStream::prime(Span<const TokenId> prompt) {
  return detail::stream_decoder(tokenizer_, state_).prime(prompt);
}

TOKLOAD_FUNCTION Result<std::string_view> DecodeStream::push(TokenId id) {
  return detail::stream_decoder(tokenizer_, state_).push(id);
}

TOKLOAD_FUNCTION Result<std::string_view> DecodeStream::flush() {
  return detail::stream_decoder(tokenizer_, state_).flush();
}

}  // namespace tokload
