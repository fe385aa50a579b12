#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// A view of an array of anything that converts to std::string_view or, as a function argument, of
/// a braced list.
class TextList {
 public:
  using Read = std::string_view (*)(const void* texts, std::size_t at);

  TextList(const void* texts, std::size_t size, Read read)
      : texts_(texts), size_(size), read_(read) {}
  template <class Array,
            class Text = std::remove_pointer_t<decltype(std::data(std::declval<const Array&>()))>,
            class = std::enable_if_t<std::is_convertible_v<const Text&, std::string_view>>>
  TextList(const Array& texts) : TextList(std::data(texts), std::size(texts), &read_as<Text>) {}
  TextList(std::initializer_list<std::string_view> texts)
      : TextList(texts.begin(), texts.size(), &read_as<std::string_view>) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  std::string_view operator[](std::size_t at) const { return read_(texts_, at); }

 private:
  template <class Text>
  static std::string_view read_as(const void* texts, std::size_t at) {
    return static_cast<const Text*>(texts)[at];
  }

  const void* texts_;
  std::size_t size_;
  Read read_;
};

TOKLOAD_END_NAMESPACE
