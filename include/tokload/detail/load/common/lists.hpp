// Lists for the rows of constant tables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "tokload/api/span.hpp"
#include "tokload/detail/support/hints.hpp"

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

/// A long list of names, as one text with a space between them.
class Words {
 public:
  constexpr Words(const char* text = "") : text_(text) {}

  [[nodiscard]] constexpr bool empty() const { return *text_ == '\0'; }

  [[nodiscard]] std::string_view first() const {
    std::string_view rest = text_;
    return take(rest);
  }
  [[nodiscard]] std::vector<std::string_view> list() const {
    std::vector<std::string_view> words;
    for (std::string_view rest = text_; !rest.empty();) words.push_back(take(rest));
    return words;
  }
  [[nodiscard]] TOKLOAD_NOINLINE bool has(std::string_view word) const {
    for (std::string_view rest = text_; !rest.empty();) {
      if (take(rest) == word) return true;
    }
    return false;
  }

 private:
  static std::string_view take(std::string_view& rest) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    return word;
  }

  const char* text_;
};

TOKLOAD_COLD TOKLOAD_NOINLINE inline bool is_listed(Names names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace tokload::TOKLOAD_DETAIL
