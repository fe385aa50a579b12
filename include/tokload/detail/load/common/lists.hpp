// Lists for the rows of constant tables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "tokload/api/span.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Holds its items, so that a row can list them in place. In a constant, more than `kMost` of them
/// do not compile.
template <class T, std::size_t kMost>
class ShortList {
 public:
  constexpr ShortList() = default;
  constexpr ShortList(std::initializer_list<T> items) {
    for (const T& item : items) items_[size_++] = item;
  }

  [[nodiscard]] constexpr const T* data() const { return items_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr const T* begin() const { return items_; }
  [[nodiscard]] constexpr const T* end() const { return items_ + size_; }
  constexpr const T& operator[](std::size_t at) const { return items_[at]; }

 private:
  T items_[kMost] = {};
  std::size_t size_ = 0;
};

using Names = Span<const std::string_view>;
template <std::size_t kMost>
using NameList = ShortList<std::string_view, kMost>;

inline bool is_listed(Names names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace tokload::TOKLOAD_DETAIL
