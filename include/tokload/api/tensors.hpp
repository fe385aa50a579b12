// What Tokenizer::encode_tensors takes and gives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "tokload/api/encode_options.hpp"
#include "tokload/api/span.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// That of every tensor of a batch: a row for each input, one after the other with no gaps.
struct TensorShape {
  std::size_t rows = 0, columns = 0;

  [[nodiscard]] std::size_t size() const { return rows * columns; }
  /// As ONNX Runtime and libtorch take a shape.
  [[nodiscard]] std::array<std::int64_t, 2> dimensions() const {
    return {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(columns)};
  }
};

/// The caller's memory for one tensor of int32_t or int64_t. A view. By default there is none, and
/// the tensor is not worked out.
class TensorBuffer {
  template <class T>
  using IfElement =
      std::enable_if_t<std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::int64_t>, int>;

 public:
  TensorBuffer() = default;
  /// A function that is called once the shape is known, on the caller's thread. It returns a
  /// pointer to room for that shape, or null to fail the call.
  template <class Allocate,
            class T = std::remove_pointer_t<std::invoke_result_t<Allocate&, TensorShape>>,
            IfElement<T> = 0>
  TensorBuffer(Allocate allocate) : allocate_(std::move(allocate)), element_size_(sizeof(T)) {}
  /// A vector, which is resized to the shape.
  template <class T, class Allocator, IfElement<T> = 0>
  TensorBuffer(std::vector<T, Allocator>& vector)
      : TensorBuffer([&vector](TensorShape shape) {
          vector.resize(shape.size());
          return vector.data();
        }) {}
  /// Room for `capacity` elements. The call fails if that is too few.
  template <class T, IfElement<T> = 0>
  TensorBuffer(T* data, std::size_t capacity)
      : TensorBuffer([=](TensorShape shape) { return shape.size() <= capacity ? data : nullptr; }) {
  }
  template <class T, IfElement<T> = 0>
  TensorBuffer(Span<T> span) : TensorBuffer(span.data(), span.size()) {}
  template <class T, std::size_t N, IfElement<T> = 0>
  TensorBuffer(T (&array)[N]) : TensorBuffer(&array[0], N) {}

  [[nodiscard]] bool is_wanted() const { return element_size_ != 0; }
  [[nodiscard]] std::size_t element_size() const { return element_size_; }
  [[nodiscard]] void* allocate(TensorShape shape) const { return allocate_(shape); }

 private:
  std::function<void*(TensorShape)> allocate_;
  std::size_t element_size_ = 0;
};

struct Tensors {
  TensorBuffer ids{};
  TensorBuffer attention_mask{};  ///< 0 for padding, and else 1.
  TensorBuffer type_ids{};
  TensorBuffer word_ids{};                      ///< -1 for framing and padding.
  TensorBuffer offset_begins{}, offset_ends{};  ///< As in Encoding::offsets.
};

/// `max_tokens` is refused, as it would cut the framing.
struct TensorOptions : EncodeOptions {
  /// The most ids in a row, its framing included. 0 stands for Info::max_length. If that is 0 too,
  /// or this is kNoLimit, nothing is cut.
  std::size_t max_length = 0;
  Truncation::Strategy truncation = Truncation::Strategy::LongestFirst;

  bool pad_to_max_length = false;      ///< And not just to the longest row.
  std::size_t pad_to_multiple_of = 0;  ///< Must divide the maximum length.
  TokenId pad_id = kNoToken;           ///< kNoToken stands for the tokenizer's pad token.

  std::optional<Side> truncation_side, padding_side;  ///< By default, those of Info.
  OffsetUnit offset_unit = OffsetUnit::Bytes;
};

TOKLOAD_END_NAMESPACE
