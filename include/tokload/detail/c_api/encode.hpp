#pragma once

#include "tokload/detail/c_api/handle.hpp"

struct tokload_pool {
  tokload::ThreadPool pool;
};

struct tokload_incremental {
  tokload::IncrementalEncoder encoder;
};

namespace tokload::TOKLOAD_DETAIL::c_api {

inline std::size_t threads_of(std::size_t given) {
  return given == TOKLOAD_ALL_CORES ? 0 : std::max<std::size_t>(given, 1);
}

/// Fills in `options`, which may then point to `executor`.
inline Status from_c(const tokload_encode_options* from, EncodeOptions& options,
                     Executor& executor) {
  if (from == nullptr) return {};
  TOKLOAD_ASSIGN(const tokload_encode_options given, read_options(from));
  if (!is_given(given.markup)) return null_option("markup");
  if (!is_given(given.language)) return null_option("language");
  if (!is_given(given.task)) return null_option("task");
  options.add_special = given.no_add_special == 0;
  options.parse_special = given.no_parse_special == 0;
  options.continues = given.continues != 0;
  if (given.max_tokens != 0) options.max_tokens = given.max_tokens;
  options.threads = threads_of(given.threads);
  if (given.pool != nullptr) options.executor = &given.pool->pool;
  options.markup = view_of(given.markup);
  options.language = view_of(given.language);
  options.task = view_of(given.task);
  options.target = given.target != 0;
  options.timestamps = given.timestamps != 0;
  if (given.executor == nullptr) return {};

  using Task = std::function<void(std::size_t)>;
  executor = [run = given.executor, context = given.executor_context](std::size_t count,
                                                                      const Task& task) {
    const auto call = [](void* work, std::size_t at) { (*static_cast<const Task*>(work))(at); };
    run(context, count, call, const_cast<Task*>(&task));
  };
  options.executor = &executor;
  return {};
}

inline std::vector<Segment> from_c(const tokload_segment* given, std::size_t count) {
  std::vector<Segment> segments(count);
  for (std::size_t at = 0; at < count; ++at)
    segments[at] = {view_of(given[at].text), given[at].trusted};
  return segments;
}

TOKLOAD_ALWAYS_INLINE Outcome encode(const Tokenizer& tokenizer, Input input,
                                     const tokload_encode_options* given, Span<TokenId> ids,
                                     std::size_t& count) {
  EncodeOptions options;
  Executor executor;
  TOKLOAD_TRY(from_c(given, options, executor));
  TOKLOAD_ASSIGN(count, tokenizer.encode_into(input, ids, options));
  return fits(count, ids.size());
}

inline Outcome encode_batch(const Tokenizer& tokenizer, const tokload_text* texts,
                            const EncodeOptions& options, Span<TokenId> ids,
                            Span<std::size_t> ends) {
  TOKLOAD_ASSIGN(const std::size_t count,
                 tokenizer.encode_batch_into(list_of(texts, ends.size()), ids, ends, options));
  return fits(count, ids.size());
}

inline Outcome update(IncrementalEncoder& encoder, Input input, tokload_ids& ids,
                      std::size_t& kept) {
  TOKLOAD_ASSIGN(kept, encoder.update(input));
  ids = to_c(encoder.ids());
  return {};
}

extern "C" {

TOKLOAD_API tokload_status tokload_pool_new(size_t threads, tokload_pool** pool) {
  return create(true, pool,
                [&]() -> Result<ThreadPool> { return ThreadPool(threads_of(threads)); });
}

TOKLOAD_API void tokload_pool_free(tokload_pool* pool) { delete pool; }

TOKLOAD_API tokload_status tokload_encode(const tokload_tokenizer* tokenizer, const char* text,
                                          size_t size, const tokload_encode_options* options,
                                          tokload_id* ids, size_t capacity, size_t* id_count) {
  return guard(tokenizer && is_given(text, size) && is_given(ids, capacity) && id_count, [&] {
    return encode(tokenizer->tokenizer, view_of(text, size), options, {ids, capacity}, *id_count);
  });
}

TOKLOAD_API tokload_status tokload_encode_segments(const tokload_tokenizer* tokenizer,
                                                   const tokload_segment* segments, size_t count,
                                                   const tokload_encode_options* options,
                                                   tokload_id* ids, size_t capacity,
                                                   size_t* id_count) {
  return guard(tokenizer && are_given(segments, count) && is_given(ids, capacity) && id_count, [&] {
    return encode(tokenizer->tokenizer, from_c(segments, count), options, {ids, capacity},
                  *id_count);
  });
}

TOKLOAD_API tokload_status tokload_encode_batch(const tokload_tokenizer* tokenizer,
                                                const tokload_text* texts, size_t count,
                                                const tokload_encode_options* options,
                                                tokload_id* ids, size_t capacity, size_t* ends) {
  const bool has_buffers = is_given(ids, capacity) && is_given(ends, count);
  return guard(tokenizer && are_given(texts, count) && has_buffers, [&]() -> Outcome {
    EncodeOptions converted;
    Executor executor;
    TOKLOAD_TRY(from_c(options, converted, executor));
    return encode_batch(tokenizer->tokenizer, texts, converted, {ids, capacity}, {ends, count});
  });
}

TOKLOAD_API tokload_status tokload_last_safe_cut(const tokload_tokenizer* tokenizer,
                                                 const char* text, size_t size, size_t* cut) {
  return guard(tokenizer && is_given(text, size) && cut, [&]() -> Outcome {
    *cut = tokenizer->tokenizer.last_safe_cut(view_of(text, size));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_incremental_new(const tokload_tokenizer* tokenizer,
                                                   const tokload_encode_options* options,
                                                   tokload_incremental** encoder) {
  return create(tokenizer, encoder, [&]() -> Result<IncrementalEncoder> {
    EncodeOptions converted;
    Executor unused;
    TOKLOAD_TRY(from_c(options, converted, unused));
    converted.executor = nullptr;
    return IncrementalEncoder(tokenizer->tokenizer, converted);
  });
}

TOKLOAD_API tokload_status tokload_incremental_copy(const tokload_incremental* encoder,
                                                    tokload_incremental** copy) {
  return create(encoder, copy, [&]() -> Result<IncrementalEncoder> { return encoder->encoder; });
}

TOKLOAD_API tokload_status tokload_incremental_update(tokload_incremental* encoder,
                                                      const tokload_segment* segments, size_t count,
                                                      tokload_ids* ids, size_t* kept) {
  return guard(encoder && are_given(segments, count) && ids && kept,
               [&] { return update(encoder->encoder, from_c(segments, count), *ids, *kept); });
}

TOKLOAD_API tokload_status tokload_incremental_update_text(tokload_incremental* encoder,
                                                           const char* text, size_t size,
                                                           tokload_ids* ids, size_t* kept) {
  return guard(encoder && is_given(text, size) && ids && kept,
               [&] { return update(encoder->encoder, view_of(text, size), *ids, *kept); });
}

TOKLOAD_API tokload_status tokload_incremental_add_sampled(tokload_incremental* encoder,
                                                           const tokload_id* ids, size_t count) {
  return guard(encoder && is_given(ids, count), [&]() -> Outcome {
    encoder->encoder.add_sampled({ids, count});
    return {};
  });
}

TOKLOAD_API void tokload_incremental_free(tokload_incremental* encoder) { delete encoder; }

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
