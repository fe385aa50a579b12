#pragma once

#include <algorithm>
#include <vector>

#include "tokload/api/span.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Code points from `first` to `last`, both included.
struct CharRange {
  char32_t first, last;
  friend bool operator==(CharRange a, CharRange b) {
    return a.first == b.first && a.last == b.last;
  }
};

/// A set of code points, held as sorted ranges that do not touch, so equal sets compare equal.
class CharSet {
 public:
  CharSet() = default;
  CharSet(char32_t first, char32_t last) : ranges_{{first, last}} {}

  /// From ranges in any order.
  TOKLOAD_NOINLINE static CharSet of(std::vector<CharRange> ranges) {
    if (!std::is_sorted(ranges.begin(), ranges.end(), starts_before)) {
      std::sort(ranges.begin(), ranges.end(), starts_before);
    }
    std::size_t count = 0;
    for (const CharRange range : ranges) {
      if (count == 0 || range.first > ranges[count - 1].last + 1) {
        ranges[count++] = range;
      } else {
        ranges[count - 1].last = std::max(ranges[count - 1].last, range.last);
      }
    }
    ranges.resize(count);
    CharSet set;
    set.ranges_ = std::move(ranges);
    return set;
  }

  /// The characters of `text`.
  static CharSet of(std::string_view text) {
    std::vector<CharRange> ranges;
    for (std::size_t at = 0; at < text.size(); at += utf8::char_size(text[at])) {
      const char32_t code = utf8::decode(&text[at]).code;
      ranges.push_back({code, code});
    }
    return of(std::move(ranges));
  }

  [[nodiscard]] Span<const CharRange> ranges() const { return ranges_; }
  [[nodiscard]] bool empty() const { return ranges_.empty(); }

  [[nodiscard]] bool contains(char32_t code) const {
    const auto range = std::partition_point(ranges_.begin(), ranges_.end(),
                                            [code](CharRange r) { return r.last < code; });
    return range != ranges_.end() && range->first <= code;
  }

  TOKLOAD_NOINLINE friend CharSet operator|(const CharSet& a, const CharSet& b) {
    std::vector<CharRange> both(a.ranges_.size() + b.ranges_.size());
    std::merge(a.ranges_.begin(), a.ranges_.end(), b.ranges_.begin(), b.ranges_.end(), both.begin(),
               starts_before);
    return of(std::move(both));
  }
  TOKLOAD_NOINLINE friend CharSet operator~(const CharSet& set) {
    CharSet rest;
    rest.ranges_.reserve(set.ranges_.size() + 1);
    char32_t next = 0;
    for (const CharRange range : set.ranges_) {
      if (range.first > next) rest.ranges_.push_back({next, range.first - 1});
      next = range.last + 1;
    }
    if (next <= utf8::kLastCode) rest.ranges_.push_back({next, utf8::kLastCode});
    return rest;
  }
  friend CharSet operator-(const CharSet& a, const CharSet& b) { return ~(~a | b); }
  friend CharSet operator&(const CharSet& a, const CharSet& b) { return a - ~b; }
  friend bool operator==(const CharSet& a, const CharSet& b) { return a.ranges_ == b.ranges_; }
  friend bool operator!=(const CharSet& a, const CharSet& b) { return !(a == b); }

 private:
  static constexpr auto starts_before = [](CharRange a, CharRange b) { return a.first < b.first; };

  std::vector<CharRange> ranges_;
};

}  // namespace tokload::TOKLOAD_DETAIL
