#pragma once

#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/encode/chunking/chunker.hpp"
#include "tokload/detail/encode/encode_batch.hpp"
#include "tokload/detail/encode/encode_full.hpp"
#include "tokload/detail/encode/encode_tensors.hpp"
#include "tokload/detail/encode/input_job.hpp"
#include "tokload/detail/load/load_spec.hpp"

namespace tokload::TOKLOAD_DETAIL {

TOKLOAD_FUNCTION Result<Tokenizer> build_tokenizer(Result<Spec> spec, Keep keep) {
  TOKLOAD_TRY(spec);
  TableStore tables(std::exchange(spec->tables, {}));
  TOKLOAD_ASSIGN(auto pipeline, Pipeline::build(std::move(*spec), std::move(tables), keep));
  return Access::wrap(std::move(pipeline));
}

TOKLOAD_FUNCTION Result<Tokenizer> load_whole(const std::filesystem::path& source,
                                              const LoadOptions& options) {
  return build_tokenizer(load_spec(source, options), Keep::WholeSpec);
}

TOKLOAD_FUNCTION Result<Tokenizer> load_whole(Span<const MemoryFile> files,
                                              const LoadOptions& options) {
  return build_tokenizer(load_spec(files, options), Keep::WholeSpec);
}

}  // namespace tokload::TOKLOAD_DETAIL

namespace tokload {

TOKLOAD_FUNCTION Result<Tokenizer> Tokenizer::try_load(const std::filesystem::path& source,
                                                       const LoadOptions& options) {
  return detail::build_tokenizer(detail::load_spec(source, options), detail::Keep::WhatRuns);
}

TOKLOAD_FUNCTION Result<Tokenizer> Tokenizer::try_load_memory(Span<const MemoryFile> files,
                                                              const LoadOptions& options) {
  return detail::build_tokenizer(detail::load_spec(files, options), detail::Keep::WhatRuns);
}

TOKLOAD_FUNCTION const Info& Tokenizer::info() const& { return pipeline_->info(); }

TOKLOAD_FUNCTION Result<std::vector<TokenId>> Tokenizer::try_encode(
    Input input, const EncodeOptions& options) const {
  std::vector<TokenId> ids;
  detail::IdSink sink(ids);
  TOKLOAD_TRY(detail::encode_ids(pipeline_->encoder_for(options),
                                 *detail::InputJob(pipeline_->encoder_for(options), input, options),
                                 options, sink));
  return ids;
}

TOKLOAD_FUNCTION Result<std::size_t> Tokenizer::encode_into(Input input, Span<TokenId> ids,
                                                            const EncodeOptions& options) const {
  detail::IdSink sink(ids);
  TOKLOAD_TRY(detail::encode_ids(pipeline_->encoder_for(options),
                                 *detail::InputJob(pipeline_->encoder_for(options), input, options),
                                 options, sink));
  return sink.count();
}

TOKLOAD_FUNCTION Result<std::vector<std::vector<TokenId>>> Tokenizer::encode_batch(
    TextList texts, const EncodeOptions& options) const {
  std::vector<std::vector<TokenId>> batch(texts.size());
  const auto encode = [&](std::size_t first, std::size_t end, const EncodeOptions& each) {
    return detail::BatchEncoder(pipeline_->encoder_for(options), texts, each, batch)
        .encode(first, end);
  };
  TOKLOAD_TRY(detail::for_each_run(
      texts.size(), [&](std::size_t at) { return texts[at].size(); }, options, encode));
  return batch;
}

TOKLOAD_FUNCTION Result<FlatBatch> Tokenizer::encode_batch_flat(
    TextList texts, const EncodeOptions& options) const {
  FlatBatch batch{{}, std::vector<std::size_t>(texts.size())};
  detail::IdSink sink(batch.ids);
  sink.reserve(detail::ample_ids(texts, 0, texts.size(), options));
  TOKLOAD_TRY(
      detail::encode_flat(pipeline_->encoder_for(options), texts, options, sink, batch.ends));
  return batch;
}

TOKLOAD_FUNCTION Result<std::size_t> Tokenizer::encode_batch_into(
    TextList texts, Span<TokenId> ids, Span<std::size_t> ends, const EncodeOptions& options) const {
  if (ends.size() != texts.size()) {
    return detail::fail(
        ErrorCode::InvalidArgument,
        {"there are ", texts.size(), " texts, but room for ", ends.size(), " ends"});
  }
  detail::IdSink sink(ids);
  TOKLOAD_TRY(detail::encode_flat(pipeline_->encoder_for(options), texts, options, sink, ends));
  return sink.count();
}

TOKLOAD_FUNCTION Result<TensorShape> Tokenizer::encode_tensors(InputList inputs,
                                                               const Tensors& tensors,
                                                               const TensorOptions& options) const {
  return detail::encode_tensors(pipeline_->encoder_for(options), inputs, tensors, options);
}

TOKLOAD_FUNCTION Result<Encoding> Tokenizer::encode_full(TextPair input,
                                                         const FullOptions& options) const {
  return detail::encode_full(pipeline_->encoder_for(options), input, options);
}

TOKLOAD_FUNCTION Result<std::vector<Encoding>> Tokenizer::encode_full_batch(
    InputList inputs, const FullOptions& options) const {
  return detail::encode_full_batch(pipeline_->encoder_for(options), inputs, options);
}

TOKLOAD_FUNCTION Result<std::vector<Chunk>> Tokenizer::chunk(std::string_view text,
                                                             const ChunkOptions& options) const {
  return detail::Chunker(pipeline_->encoder_for(options), text, options).run();
}

TOKLOAD_FUNCTION std::size_t Tokenizer::last_safe_cut(std::string_view text,
                                                      const EncodeOptions& options) const {
  const detail::SafeCuts& cuts = pipeline_->encoder_for(options).safe_cuts();
  return cuts.are_independent() || options.carry != nullptr ? cuts.last(text) : 0;
}

TOKLOAD_FUNCTION Result<std::string> Tokenizer::try_decode(Span<const TokenId> ids,
                                                           const DecodeOptions& options) const {
  return pipeline_->detokenizer().decode(ids, options);
}

TOKLOAD_FUNCTION Result<std::size_t> Tokenizer::decode_into(Span<const TokenId> ids,
                                                            Span<char> text,
                                                            const DecodeOptions& options) const {
  return pipeline_->detokenizer().decode_into(ids, text, options);
}

TOKLOAD_FUNCTION Token Tokenizer::token(TokenId id) const {
  const detail::TokenTable& tokens = pipeline_->tokens();
  const TokenKind kind = tokens.kind(id);
  if (kind == TokenKind::Hole) return {};
  return {tokens.spelling(id), pipeline_->token_bytes()[detail::to_u32(id)], kind,
          tokens.score(id)};
}

TOKLOAD_FUNCTION TokenId Tokenizer::find(std::string_view spelling) const {
  return pipeline_->tokens().find(spelling);
}

TOKLOAD_FUNCTION TokenId Tokenizer::find_bytes(std::string_view bytes) const {
  return pipeline_->byte_order().find(bytes);
}

TOKLOAD_FUNCTION Span<const TokenId> Tokenizer::tokens_starting_with(
    std::string_view prefix) const {
  return pipeline_->byte_order().starting_with(prefix);
}

TOKLOAD_FUNCTION ByteTable Tokenizer::byte_table() const {
  const detail::Strings& table = pipeline_->token_bytes();
  return {{table.bytes.data(), table.offsets[table.size()]}, table.offsets};
}

}  // namespace tokload
