#pragma once

#include <algorithm>

#include "tokload/api/info.hpp"
#include "tokload/api/limits.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Checks `padding`, and gives it `pad_token` if it has no id. The caller knows that as
/// `id_option`.
inline Result<Padding> settle_padding(Padding padding, TokenId pad_token, const char* id_option) {
  if (padding.id == kNoToken) padding.id = pad_token;
  if (padding.id == kNoToken)
    return fail(ErrorCode::InvalidArgument,
                {"padding: the tokenizer has no pad token; set ", id_option});
  if (padding.id < 0)
    return fail(ErrorCode::InvalidArgument, {"padding: the id ", padding.id, " is negative"});
  if (std::max(padding.length, padding.multiple_of) > limits::kFillerIds) {
    return fail(ErrorCode::LimitExceeded,
                {"padding: the length is over the limit of ", limits::kFillerIds, " ids"});
  }
  return padding;
}

/// The length to which a batch is padded, if its longest row has `longest` ids.
inline std::size_t padded_length(const Padding& padding, std::size_t longest) {
  const std::size_t length = padding.length != 0 ? padding.length : longest;
  const std::size_t multiple = std::max<std::size_t>(padding.multiple_of, 1);
  return length + (multiple - length % multiple) % multiple;
}

}  // namespace tokload::TOKLOAD_DETAIL
