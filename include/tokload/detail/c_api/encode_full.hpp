#pragma once

#include "tokload/detail/c_api/encode.hpp"

struct tokload_encodings {
  std::vector<tokload::Encoding> batch;
};

namespace tokload::TOKLOAD_DETAIL::c_api {

inline Status from_c(const tokload_full_options* from, FullOptions& options, Executor& executor) {
  TOKLOAD_ASSIGN(const tokload_full_options given, read_options(from));
  const auto side = [](bool left) { return left ? Side::Left : Side::Right; };
  if (const tokload_truncation* cut = given.truncation) {
    static_assert(static_cast<int>(Truncation::Strategy::OnlySecond) == TOKLOAD_ONLY_SECOND);
    if (cut->strategy < TOKLOAD_LONGEST_FIRST || cut->strategy > TOKLOAD_ONLY_SECOND)
      return fail(ErrorCode::InvalidArgument, {"there is no truncation strategy ", cut->strategy});
    options.truncation = {cut->max_length, cut->stride,
                          static_cast<Truncation::Strategy>(cut->strategy), side(cut->left)};
  }
  if (const tokload_padding* fill = given.padding) {
    options.padding = {fill->length, fill->multiple_of, side(fill->left),
                       fill->has_id ? fill->id : kNoToken, fill->type_id};
  }
  options.keep_overflow = given.keep_overflow != 0;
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

extern "C" {

TOKLOAD_API tokload_status tokload_encode_full(const tokload_tokenizer* tokenizer,
                                               const tokload_input* inputs, size_t count,
                                               const tokload_full_options* options,
                                               tokload_encodings** encodings) {
  using Batch = std::vector<Encoding>;
  return create(tokenizer && are_given(inputs, count), encodings, [&]() -> Result<Batch> {
    FullOptions converted;
    Executor executor;
    TOKLOAD_TRY(from_c(options, converted, executor));
    std::vector<TextPair> pairs;
    for (const tokload_input& input : Span<const tokload_input>(inputs, count)) {
      pairs.emplace_back(view_of(input.first));
      if (input.is_pair) pairs.back().second = view_of(input.second);
    }
    return tokenizer->tokenizer.encode_full_batch(pairs, converted);
  });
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
