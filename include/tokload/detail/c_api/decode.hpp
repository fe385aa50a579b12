#pragma once

#include "tokload/detail/c_api/handle.hpp"

struct tokload_stream {
  tokload::DecodeStream stream;
};

namespace tokload::TOKLOAD_DETAIL::c_api {

inline Result<DecodeOptions> from_c(const tokload_decode_options* from) {
  TOKLOAD_ASSIGN(const tokload_decode_options given, read_options(from));
  return DecodeOptions{given.skip_special != 0, given.clean_up_spaces != 0, given.raw_bytes != 0,
                       given.continues != 0, given.timestamps != 0};
}

inline Outcome give_piece(const DecodeStream& stream, const Result<std::string_view>& text,
                          tokload_piece& piece) {
  TOKLOAD_TRY(text);
  const std::optional<std::size_t> stop = stream.stopped_by();
  piece = {to_c(*text), stop ? static_cast<std::ptrdiff_t>(*stop) : -1, {}};
  return {};
}

extern "C" {

TOKLOAD_API tokload_status tokload_decode(const tokload_tokenizer* tokenizer, const tokload_id* ids,
                                          size_t count, const tokload_decode_options* options,
                                          char* text, size_t capacity, size_t* size) {
  const bool has_buffers = is_given(ids, count) && is_given(text, capacity) && size;
  return guard(tokenizer && has_buffers, [&]() -> Outcome {
    TOKLOAD_ASSIGN(const DecodeOptions converted, from_c(options));
    TOKLOAD_ASSIGN(*size,
                   tokenizer->tokenizer.decode_into({ids, count}, {text, capacity}, converted));
    return fits(*size, capacity);
  });
}

TOKLOAD_API tokload_status tokload_decode_batch(const tokload_tokenizer* tokenizer,
                                                const tokload_id* ids, const size_t* id_ends,
                                                size_t count, const tokload_decode_options* options,
                                                char* text, size_t capacity, size_t* ends) {
  const bool has_ids = count == 0 || (id_ends && is_given(ids, id_ends[count - 1]));
  const bool has_buffers = is_given(text, capacity) && is_given(ends, count);
  return guard(tokenizer && has_ids && has_buffers, [&]() -> Outcome {
    TOKLOAD_ASSIGN(const DecodeOptions converted, from_c(options));
    if (!std::is_sorted(id_ends, id_ends + count))
      return fail(ErrorCode::InvalidArgument, {"`id_ends` is not in order"});
    std::size_t end = 0;
    return write_end_to_end<char>({text, capacity}, {ends, count}, [&](size_t at, Span<char> rest) {
      const std::size_t begin = std::exchange(end, id_ends[at]);
      return tokenizer->tokenizer.decode_into({ids + begin, end - begin}, rest, converted);
    });
  });
}

TOKLOAD_API tokload_status tokload_stream_new(const tokload_tokenizer* tokenizer,
                                              const tokload_stream_options* options,
                                              tokload_stream** stream) {
  return create(tokenizer, stream, [&]() -> Result<DecodeStream> {
    TOKLOAD_ASSIGN(const tokload_stream_options given, read_options(options));
    if (!are_given(given.stop_strings, given.stop_string_count)) return null_option("stop_strings");
    StreamOptions converted;
    converted.skip_special = given.skip_special != 0;
    converted.timestamps = given.timestamps != 0;
    converted.clean_up_spaces = given.clean_up_spaces != 0;
    for (std::size_t at = 0; at < given.stop_string_count; ++at)
      converted.stop_strings.emplace_back(view_of(given.stop_strings[at]));
    return DecodeStream(tokenizer->tokenizer, std::move(converted));
  });
}

TOKLOAD_API tokload_status tokload_stream_copy(const tokload_stream* stream,
                                               tokload_stream** copy) {
  return create(stream, copy, [&]() -> Result<DecodeStream> { return stream->stream; });
}

TOKLOAD_API tokload_status tokload_stream_prime(tokload_stream* stream, const tokload_id* ids,
                                                size_t count) {
  return guard(stream && is_given(ids, count), [&]() -> Outcome {
    TOKLOAD_TRY(stream->stream.prime({ids, count}));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_stream_push(tokload_stream* stream, tokload_id id,
                                               tokload_piece* piece) {
  return guard(stream && piece,
               [&] { return give_piece(stream->stream, stream->stream.push(id), *piece); });
}

TOKLOAD_API tokload_status tokload_stream_flush(tokload_stream* stream, tokload_piece* piece) {
  return guard(stream && piece,
               [&] { return give_piece(stream->stream, stream->stream.flush(), *piece); });
}

TOKLOAD_API void tokload_stream_free(tokload_stream* stream) { delete stream; }

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
