#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// A view of contiguous elements, made from a pointer and a size, a container, an array or (as a
/// function argument) a braced list.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  // A template, so that the braced list {0, 5} means two elements and never a null pointer.
  template <class U, class = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]>>>
  constexpr Span(U* data, std::size_t size) : data_(data), size_(size) {}
  template <std::size_t N>
  constexpr Span(T (&array)[N]) : Span(&array[0], N) {}
  template <class Container,
            class Element = std::remove_pointer_t<decltype(std::declval<Container&>().data())>,
            class = std::enable_if_t<std::is_convertible_v<Element (*)[], T (*)[]>>>
  constexpr Span(Container&& container) : Span(container.data(), container.size()) {}
  constexpr Span(std::initializer_list<std::remove_const_t<T>> list)
      : Span(list.begin(), list.size()) {}

  [[nodiscard]] constexpr T* data() const { return data_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr T* begin() const { return data_; }
  [[nodiscard]] constexpr T* end() const { return data_ + size_; }
  constexpr T& operator[](std::size_t at) const { return data_[at]; }

  [[nodiscard]] constexpr Span first(std::size_t count) const { return Span(data_, count); }
  [[nodiscard]] constexpr Span from(std::size_t at) const { return Span(data_ + at, size_ - at); }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

TOKLOAD_END_NAMESPACE
