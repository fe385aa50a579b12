#pragma once

#include "tokload/api/limits.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/stages/processors/framing.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Pads a batch and its overflowing windows. An encoding that is already longer stays as it is.
inline Status pad(Span<Encoding> batch, const Padding& padding, TokenId pad_token) {
  const TokenId id = padding.id != kNoToken ? padding.id : pad_token;
  if (id < 0)
    return fail(ErrorCode::InvalidArgument,
                {"padding: the tokenizer has no pad token; set Padding::id"});
  if (std::max(padding.length, padding.multiple_of) > limits::kFillerIds) {
    return fail(ErrorCode::LimitExceeded,
                {"padding: the length is over the limit of ", limits::kFillerIds, " ids"});
  }
  std::size_t length = padding.length;
  for (const Encoding& encoding : batch) {
    if (padding.length == 0) length = std::max(length, encoding.ids.size());
  }
  if (padding.multiple_of != 0)
    length += (padding.multiple_of - length % padding.multiple_of) % padding.multiple_of;

  const auto fill = [&](Encoding& encoding) {
    add_filler(encoding, padding.side, length - std::min(length, encoding.ids.size()), id,
               padding.type_id, false);
  };
  for (Encoding& encoding : batch) {
    fill(encoding);
    for (Encoding& window : encoding.overflowing) fill(window);
  }
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
