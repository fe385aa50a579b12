#pragma once

#include "tokload/detail/c_api/encode.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

extern "C" {

TOKLOAD_API tokload_status tokload_chunk_text(const tokload_tokenizer* tokenizer, const char* text,
                                              size_t size, const tokload_chunk_options* options,
                                              tokload_chunk* chunks, size_t capacity,
                                              size_t* chunk_count) {
  const bool has_buffers = is_given(text, size) && is_given(chunks, capacity) && chunk_count;
  return guard(tokenizer && has_buffers, [&]() -> Outcome {
    TOKLOAD_ASSIGN(const tokload_chunk_options given, read_options(options));
    ChunkOptions converted;
    Executor unused;
    TOKLOAD_TRY(from_c(given.encode, converted, unused));
    if (given.max_tokens != 0) converted.max_tokens = given.max_tokens;
    converted.overlap = given.overlap;
    TOKLOAD_ASSIGN(converted.offset_unit, offset_unit_of(given.offset_unit));
    TOKLOAD_ASSIGN(const auto all, tokenizer->tokenizer.chunk(view_of(text, size), converted));
    for (std::size_t at = 0; at < std::min(all.size(), capacity); ++at)
      chunks[at] = {all[at].begin, all[at].end, all[at].token_count};
    *chunk_count = all.size();
    return fits(all.size(), capacity);
  });
}

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
