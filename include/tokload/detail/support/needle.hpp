#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/detail/support/assert.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A string to look for in a text that comes a byte at a time. By Knuth-Morris-Pratt, a search
/// takes linear time, and its whole state is the number of bytes that match so far.
class Needle {
 public:
  explicit Needle(std::string text) : text_(std::move(text)), borders_(text_.size()) {
    for (std::size_t at = 1; at < text_.size(); ++at) {
      borders_[at] = extend(borders_[at - 1], text_[at]);
    }
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }

  /// How many bytes match once `next` follows `matched` of them, which are not yet all.
  [[nodiscard]] std::size_t extend(std::size_t matched, char next) const {
    TOKLOAD_ASSERT(matched < size());
    while (matched > 0 && text_[matched] != next) matched = borders_[matched - 1];
    return text_[matched] == next ? matched + 1 : 0;
  }

 private:
  std::string text_;
  /// At `i`, the size of the longest shorter start of the text with which text[0..i] ends.
  std::vector<std::size_t> borders_;
};

}  // namespace tokload::TOKLOAD_DETAIL
