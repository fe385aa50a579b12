// Look-ups. Each can fail, because its table is built on first use.
#pragma once

#include "tokload/detail/c_api/handle.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

static_assert(static_cast<int>(TokenKind::Byte) == TOKLOAD_KIND_BYTE);

extern "C" {

TOKLOAD_API tokload_status tokload_get_token(const tokload_tokenizer* tokenizer, tokload_id id,
                                             tokload_token* token) {
  return guard(tokenizer && token, [&]() -> Outcome {
    const Token found = tokenizer->tokenizer.token(id);
    *token = {to_c(found.spelling),
              to_c(found.bytes),
              found.score,
              static_cast<tokload_kind>(found.kind),
              {}};
    return {};
  });
}

TOKLOAD_API tokload_status tokload_get_byte_table(const tokload_tokenizer* tokenizer,
                                                  tokload_byte_table* table) {
  return guard(tokenizer && table, [&]() -> Outcome {
    const ByteTable found = tokenizer->tokenizer.byte_table();
    *table = {found.bytes.data(), found.offsets.data(), found.offsets.size() - 1, {}};
    return {};
  });
}

TOKLOAD_API tokload_status tokload_find(const tokload_tokenizer* tokenizer, const char* spelling,
                                        size_t size, tokload_id* id) {
  return guard(tokenizer && is_given(spelling, size) && id, [&]() -> Outcome {
    *id = tokenizer->tokenizer.find(view_of(spelling, size));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_find_bytes(const tokload_tokenizer* tokenizer, const char* bytes,
                                              size_t size, tokload_id* id) {
  return guard(tokenizer && is_given(bytes, size) && id, [&]() -> Outcome {
    *id = tokenizer->tokenizer.find_bytes(view_of(bytes, size));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_tokens_starting_with(const tokload_tokenizer* tokenizer,
                                                        const char* prefix, size_t size,
                                                        tokload_ids* ids) {
  return guard(tokenizer && is_given(prefix, size) && ids, [&]() -> Outcome {
    *ids = to_c(tokenizer->tokenizer.tokens_starting_with(view_of(prefix, size)));
    return {};
  });
}

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
