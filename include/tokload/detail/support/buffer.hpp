#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tokload/detail/support/hints.hpp"
#include "tokload/detail/support/memory.hpp"
#include "tokload/detail/support/padding.hpp"

namespace tokload::TOKLOAD_BASICS {

/// A growable, padded array of plain data that does not initialise its elements.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(std::size_t size, const T& value) { assign(size, value); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_ == nullptr) return;
    set_reach(capacity_);
    deallocate(data_, bytes_for(capacity_));
  }

  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  [[nodiscard]] T& back() { return (*this)[size_ - 1]; }
  /// Also reaches into the room that was made, and gives the address just past it.
  T& operator[](std::size_t at) {
    TOKLOAD_ASSERT(at <= reach());
    return data_[at];
  }
  const T& operator[](std::size_t at) const {
    TOKLOAD_ASSERT(at <= reach());
    return data_[at];
  }

  /// Makes room for `count` more elements and returns the end, to write at before `set_end`.
  TOKLOAD_ALWAYS_INLINE T* room(std::size_t count) {
    if (TOKLOAD_UNLIKELY(count >= capacity_ - size_)) grow(size_ + count + 1);
    set_reach(std::max(reach(), size_ + count));
    return end();
  }
  /// The same for room that will all be written, which is then quicker to get.
  TOKLOAD_NOINLINE T* room_to_fill(std::size_t count) {
    const bool grows = count >= capacity_ - size_;
    T* const to = room(count);
    if (grows) prefault(to, count * sizeof(T));
    return to;
  }
  void set_end(const T* end) {
    TOKLOAD_ASSERT(data_ <= end && end <= data_ + reach());
    size_ = static_cast<std::size_t>(end - data_);
  }

  /// Says that the room beyond the end will not be used.
  void close_room() {
    set_reach(size_);
    release_rest(data_, bytes_for(capacity_), bytes_for(size_));
  }

  void clear() {
    size_ = 0;
    set_reach(0);
  }
  void resize(std::size_t size) {
    if (size >= capacity_) grow(size + 1);
    size_ = size;
    set_reach(size);
  }
  void assign(std::size_t size, const T& value) {
    clear();
    if (size >= capacity_) room_to_fill(size);
    resize(size);
    std::fill(begin(), end(), value);
  }
  TOKLOAD_ALWAYS_INLINE void push_back(T value) {
    *room(1) = value;
    ++size_;
  }
  void pop_back() {
    TOKLOAD_ASSERT(size_ != 0);
    --size_;
  }
  /// `from` must not point into this buffer.
  void append(const T* from, std::size_t count) {
    T* to = room(count);
    if (count != 0) std::memcpy(to, from, count * sizeof(T));
    size_ += count;
  }

  [[nodiscard]] std::size_t bytes_held() const { return capacity_ * sizeof(T); }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
#if TOKLOAD_HAS_CHECKS
    std::swap(reach_, other.reach_);
#endif
  }

 private:
  static std::size_t bytes_for(std::size_t capacity) { return capacity * sizeof(T) + kPadding; }

  TOKLOAD_NOINLINE void grow(std::size_t needed) {
    Buffer grown;
    grown.capacity_ = std::max(needed, 2 * capacity_);
    grown.data_ = static_cast<T*>(allocate(bytes_for(grown.capacity_)));
    grown.size_ = size_;
    if (size_ != 0) std::memcpy(grown.data_, data_, size_ * sizeof(T));
#if TOKLOAD_HAS_CHECKS
    grown.reach_ = grown.capacity_;
    grown.set_reach(size_);
#endif
    swap(grown);
  }

  // The elements that may be touched: those in use, and the room made since the last `clear` or
  // `resize`. Only a checked build keeps count.
#if TOKLOAD_HAS_CHECKS
  [[nodiscard]] std::size_t reach() const { return reach_; }
  void set_reach(std::size_t reach) {
    // AddressSanitizer poisons in grains of eight bytes.
    const auto end_of = [this](std::size_t count) {
      return reinterpret_cast<const char*>(data_) +
             std::min((bytes_for(count) + 7) / 8 * 8, bytes_for(capacity_));
    };
    if (reach != reach_)
      set_poisoned(end_of(std::min(reach, reach_)), end_of(std::max(reach, reach_)),
                   reach < reach_);
    reach_ = reach;
  }
  std::size_t reach_ = 0;
#else
  [[nodiscard]] std::size_t reach() const { return capacity_; }
  void set_reach(std::size_t /*reach*/) {}
#endif

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

template <class... Buffers>
std::size_t sum_of_bytes(const Buffers&... buffers) {
  return (buffers.bytes_held() + ...);
}

inline std::string_view view(const Buffer<char>& bytes) { return {bytes.data(), bytes.size()}; }
inline void append(Buffer<char>& bytes, std::string_view more) {
  bytes.append(more.data(), more.size());
}

}  // namespace tokload::TOKLOAD_BASICS
