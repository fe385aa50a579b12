#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// An immutable, padded array of pointer-free data, in memory that it shares or in a mapped file.
/// Copies are cheap.
template <class T>
class Table {
 public:
  Table() = default;
  Table(Buffer<T>&& elements) : data_(elements.data()), size_(elements.size()) {
    elements.close_room();
    owner_ = std::make_shared<Buffer<T>>(std::move(elements));
  }
  /// A view of memory that `owner`, or else the caller, keeps alive.
  Table(const T* data, std::size_t size, std::shared_ptr<const void> owner)
      : data_(data), size_(size), owner_(std::move(owner)) {}

  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  const T& operator[](std::size_t at) const {
    TOKLOAD_ASSERT(at < size_);
    return data_[at];
  }

  /// The same memory, as whole elements of another type.
  template <class U>
  [[nodiscard]] Table<U> as() const {
    return {reinterpret_cast<const U*>(data_), size_ * sizeof(T) / sizeof(U), owner_};
  }

  [[nodiscard]] Buffer<T> copy() const {
    Buffer<T> elements;
    elements.room_to_fill(size_);
    elements.append(data_, size_);
    return elements;
  }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
};

/// It has no early exit and goes in fixed runs, so that compilers vectorise it. It is a kernel only
/// so that they may use the CPU's widest instructions.
struct GreatestKernel {
  template <class Block, class Value>
  static TOKLOAD_ALWAYS_INLINE std::uint32_t run(std::size_t count, Value value) {
    constexpr std::size_t kRun = 256;
    std::uint32_t greatest = 0;
    std::size_t at = 0;
    for (; count - at >= kRun; at += kRun) {
      for (std::size_t i = 0; i < kRun; ++i) greatest = greater(greatest, value(at + i));
    }
    for (; at < count; ++at) greatest = greater(greatest, value(at));
    return greatest;
  }
};

/// The greatest `value` of the positions below `count`, or 0.
template <class Value>
std::uint32_t greatest_below(std::size_t count, const Value& value) {
  return simd::run<GreatestKernel>(count, value);
}

/// Whether `test` holds for each position below `count`.
template <class Test>
bool holds_below(std::size_t count, const Test& test) {
  return greatest_below(count, [test](std::size_t at) { return test(at) ? 0U : 1U; }) == 0;
}

template <class T, class Test>
bool holds_for_all(const Table<T>& table, const Test& test) {
  return holds_below(table.size(),
                     [items = table.data(), test](std::size_t at) { return test(items[at]); });
}

/// A padded copy of `bytes`.
inline Table<char> table_of(std::string_view bytes) {
  Buffer<char> copy;
  append(copy, bytes);
  return copy;
}

}  // namespace tokload::TOKLOAD_DETAIL
