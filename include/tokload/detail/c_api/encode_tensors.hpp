#pragma once

#include "tokload/detail/c_api/encode_full.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

/// Nothing, for the model's own side.
inline Result<std::optional<Side>> chosen_side(std::size_t given) {
  if (given > TOKLOAD_LEFT) return fail(ErrorCode::InvalidArgument, {"there is no side ", given});
  return given == TOKLOAD_MODEL_SIDE ? std::optional<Side>() : side_of(given == TOKLOAD_LEFT);
}

inline Status from_c(const tokload_tensor_options* from, TensorOptions& options,
                     Executor& executor) {
  static_assert(TOKLOAD_NO_LIMIT == kNoLimit);
  TOKLOAD_ASSIGN(const tokload_tensor_options given, read_options(from));
  options.max_length = given.max_length;
  TOKLOAD_ASSIGN(options.truncation, strategy_of(given.truncation));
  options.pad_to_max_length = given.pad_to_max_length != 0;
  options.pad_to_multiple_of = given.pad_to_multiple_of;
  if (given.pad_id != nullptr) options.pad_id = *given.pad_id;
  TOKLOAD_ASSIGN(options.truncation_side, chosen_side(given.truncation_side));
  TOKLOAD_ASSIGN(options.padding_side, chosen_side(given.padding_side));
  TOKLOAD_ASSIGN(options.offset_unit, offset_unit_of(given.offset_unit));
  return from_c(given.encode, options, executor);
}

/// A caller's tensors as C++ takes them. It notes their shape, and why one had no room.
class GivenTensors {
 public:
  GivenTensors(const tokload_tensors& given, tokload_shape& shape) : given_(given), shape_(shape) {}

  [[nodiscard]] tokload_status refusal() const { return refusal_; }

  Result<Tensors> convert() {
    if (given_.element_size != sizeof(std::int32_t) && given_.element_size != sizeof(std::int64_t))
      return fail(ErrorCode::InvalidArgument,
                  {"`element_size` must be 4 or 8, and is ", given_.element_size});
    Tensors tensors;
    TOKLOAD_TRY(convert("ids", given_.ids, tensors.ids));
    TOKLOAD_TRY(convert("attention_mask", given_.attention_mask, tensors.attention_mask));
    TOKLOAD_TRY(convert("type_ids", given_.type_ids, tensors.type_ids));
    TOKLOAD_TRY(convert("word_ids", given_.word_ids, tensors.word_ids));
    TOKLOAD_TRY(convert("offset_begins", given_.offset_begins, tensors.offset_begins));
    TOKLOAD_TRY(convert("offset_ends", given_.offset_ends, tensors.offset_ends));
    return tensors;
  }

 private:
  Status convert(const char* name, const tokload_tensor& tensor, TensorBuffer& buffer) {
    if (!is_given(tensor.data, tensor.bytes)) return null_option(name);
    if (tensor.data == nullptr && tensor.allocate == nullptr) return {};
    buffer = given_.element_size == sizeof(std::int64_t) ? buffer_of<std::int64_t>(tensor)
                                                         : buffer_of<std::int32_t>(tensor);
    return {};
  }

  template <class Element>
  TensorBuffer buffer_of(const tokload_tensor& tensor) {
    return [this, &tensor](TensorShape shape) {
      return static_cast<Element*>(room_in(tensor, shape));
    };
  }

  void* room_in(const tokload_tensor& tensor, TensorShape shape) {
    shape_ = {shape.rows, shape.columns};
    const bool allocates = tensor.allocate != nullptr;
    const bool fits = shape.size() <= tensor.bytes / given_.element_size;
    void* const data = allocates ? tensor.allocate(tensor.context, shape_)
                       : fits    ? tensor.data
                                 : nullptr;
    if (data == nullptr) refusal_ = allocates ? TOKLOAD_OUT_OF_MEMORY : TOKLOAD_SHORT_BUFFER;
    return data;
  }

  const tokload_tensors& given_;
  tokload_shape& shape_;
  tokload_status refusal_ = TOKLOAD_OK;
};

template <class Input>
tokload_status encode_tensors(const tokload_tokenizer* tokenizer, const Input* inputs,
                              std::size_t count, const tokload_tensor_options* options,
                              const tokload_tensors* tensors, tokload_shape* shape) {
  return guard(tokenizer && are_given(inputs, count) && tensors && shape, [&]() -> Outcome {
    TensorOptions converted;
    Executor executor;
    TOKLOAD_TRY(from_c(options, converted, executor));
    TOKLOAD_ASSIGN(const tokload_tensors given, read_options(tensors));
    GivenTensors buffers(given, *shape);
    TOKLOAD_ASSIGN(const Tensors into, buffers.convert());
    const Result<TensorShape> made =
        tokenizer->tokenizer.encode_tensors(inputs_of(inputs, count), into, converted);
    if (!made && buffers.refusal() != TOKLOAD_OK)
      return report(buffers.refusal(), made.error().what());
    TOKLOAD_TRY(made);
    *shape = {made->rows, made->columns};
    return {};
  });
}

extern "C" {

TOKLOAD_API tokload_status tokload_encode_tensors(const tokload_tokenizer* tokenizer,
                                                  const tokload_input* inputs, size_t count,
                                                  const tokload_tensor_options* options,
                                                  const tokload_tensors* tensors,
                                                  tokload_shape* shape) {
  return encode_tensors(tokenizer, inputs, count, options, tensors, shape);
}

TOKLOAD_API tokload_status tokload_encode_tensors_words(
    const tokload_tokenizer* tokenizer, const tokload_word_input* inputs, size_t count,
    const tokload_tensor_options* options, const tokload_tensors* tensors, tokload_shape* shape) {
  return encode_tensors(tokenizer, inputs, count, options, tensors, shape);
}

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
