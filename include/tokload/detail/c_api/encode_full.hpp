#pragma once

#include "tokload/detail/c_api/encode.hpp"

struct tokload_encodings {
  std::vector<tokload::Encoding> batch;
};

namespace tokload::TOKLOAD_DETAIL::c_api {

inline Side side_of(bool left) { return left ? Side::Left : Side::Right; }

template <class Number>
Result<Truncation::Strategy> strategy_of(Number given) {
  static_assert(static_cast<int>(Truncation::Strategy::OnlySecond) == TOKLOAD_ONLY_SECOND);
  if (static_cast<std::size_t>(given) > TOKLOAD_ONLY_SECOND)
    return fail(ErrorCode::InvalidArgument, {"there is no truncation strategy ", given});
  return static_cast<Truncation::Strategy>(given);
}

inline TextPair from_c(const tokload_input& input) {
  if (!input.is_pair) return view_of(input.first);
  return {view_of(input.first), view_of(input.second)};
}

inline TextPair from_c(const tokload_word_input& input) {
  const WordList first(list_of(input.first.data, input.first.size));
  if (!input.is_pair) return first;
  return {first, WordList(list_of(input.second.data, input.second.size))};
}

template <class Input>
InputList inputs_of(const Input* inputs, std::size_t count) {
  const auto read = [](const void* list, std::size_t at) {
    return from_c(static_cast<const Input*>(list)[at]);
  };
  return {inputs, count, read};
}

inline Status from_c(const tokload_full_options* from, FullOptions& options, Executor& executor) {
  TOKLOAD_ASSIGN(const tokload_full_options given, read_options(from));
  if (const tokload_truncation* cut = given.truncation) {
    TOKLOAD_ASSIGN(const Truncation::Strategy strategy, strategy_of(cut->strategy));
    options.truncation = {cut->max_length, cut->stride, strategy, side_of(cut->left)};
  }
  if (const tokload_padding* fill = given.padding) {
    options.padding = {fill->length, fill->multiple_of, side_of(fill->left),
                       fill->has_id ? fill->id : kNoToken, fill->type_id};
  }
  options.keep_overflow = given.keep_overflow != 0;
  TOKLOAD_ASSIGN(options.offset_unit, offset_unit_of(given.offset_unit));
  return from_c(given.encode, options, executor);
}

inline tokload_encoding to_c(const Encoding& window, std::size_t window_count) {
  static_assert(sizeof(tokload_offset) == sizeof(Offset));
  return {window.ids.size(),
          window.ids.data(),
          reinterpret_cast<const tokload_offset*>(window.offsets.data()),
          window.word_ids.data(),
          window.sequence_ids.data(),
          window.type_ids.data(),
          window.attention_mask.data(),
          window.special_tokens_mask.data(),
          window_count,
          {}};
}

template <class Input>
tokload_status encode_full(const tokload_tokenizer* tokenizer, const Input* inputs,
                           std::size_t count, const tokload_full_options* options,
                           tokload_encodings** encodings) {
  using Batch = std::vector<Encoding>;
  return create(tokenizer && are_given(inputs, count), encodings, [&]() -> Result<Batch> {
    FullOptions converted;
    Executor executor;
    TOKLOAD_TRY(from_c(options, converted, executor));
    return tokenizer->tokenizer.encode_full_batch(inputs_of(inputs, count), converted);
  });
}

extern "C" {

TOKLOAD_API tokload_status tokload_encode_full(const tokload_tokenizer* tokenizer,
                                               const tokload_input* inputs, size_t count,
                                               const tokload_full_options* options,
                                               tokload_encodings** encodings) {
  return encode_full(tokenizer, inputs, count, options, encodings);
}

TOKLOAD_API tokload_status tokload_encode_full_words(const tokload_tokenizer* tokenizer,
                                                     const tokload_word_input* inputs, size_t count,
                                                     const tokload_full_options* options,
                                                     tokload_encodings** encodings) {
  return encode_full(tokenizer, inputs, count, options, encodings);
}

TOKLOAD_API tokload_status tokload_encodings_get(const tokload_encodings* encodings, size_t input,
                                                 size_t window, tokload_encoding* encoding) {
  return guard(encodings && encoding, [&]() -> Outcome {
    if (input >= encodings->batch.size() || window > encodings->batch[input].overflowing.size())
      return fail(ErrorCode::InvalidArgument, {"there is no window ", window, " of input ", input});
    const Encoding& first = encodings->batch[input];
    *encoding =
        to_c(window == 0 ? first : first.overflowing[window - 1], first.overflowing.size() + 1);
    return {};
  });
}

TOKLOAD_API void tokload_encodings_free(tokload_encodings* encodings) { delete encodings; }

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
