#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include "tokload/detail/support/hints.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Memory that is freed all at once. Nothing in it has a destructor, so values may be shared, nest
/// to any depth and form cycles at no cost.
class Arena {
 public:
  /// Uninitialised.
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const std::size_t bytes = (count * sizeof(T) + kAlignment) & ~(kAlignment - 1);
    if (bytes > room_) add_chunk(bytes);
    void* memory = next_;
    next_ += bytes;
    room_ -= bytes;
    return static_cast<T*>(memory);
  }

  template <class T>
  T* make(const T& value) {
    return new (allocate<T>(1)) T(value);
  }

  template <class T>
  T* copy(const T* from, std::size_t count) {
    T* to = allocate<T>(count);
    std::uninitialized_copy_n(from, count, to);
    return to;
  }

  /// Bytes used up.
  [[nodiscard]] std::size_t size() const { return size_ - room_; }

 private:
  static constexpr std::size_t kAlignment = 8;
  static constexpr std::size_t kSmallestChunk = 16 << 10, kLargestChunk = 4 << 20;

  TOKLOAD_NOINLINE void add_chunk(std::size_t bytes) {
    room_ = std::max(bytes, std::clamp(size_, kSmallestChunk, kLargestChunk));
    size_ += room_;
    next_ = chunks_.emplace_back(std::unique_ptr<char[]>(new char[room_])).get();
  }

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* next_ = nullptr;
  std::size_t room_ = 0, size_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
