// Which characters a case-insensitive pattern takes for one another.
#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "tokload/detail/unicode/char_set.hpp"
#include "tokload/detail/unicode/property_data.hpp"

namespace tokload::TOKLOAD_DETAIL::unicode {

/// The first row of kCaseSteps that does not end before `code`.
inline const CaseSteps* case_steps_from(char32_t code) {
  return std::partition_point(std::begin(kCaseSteps), std::end(kCaseSteps),
                              [code](const CaseSteps& row) { return row.last < code; });
}

/// The next in the cycle of a letter's cases. `code` is in kCaseSteps.
inline char32_t next_case(char32_t code) {
  const CaseSteps& row = *case_steps_from(code);
  if (row.step == 0) return row.first + ((code - row.first) ^ 1);
  return code + static_cast<char32_t>(row.step);
}

/// `set` with every other case of its letters, as far as that is a single character.
TOKLOAD_COLD inline CharSet with_all_cases(const CharSet& set) {
  std::vector<CharRange> others;
  for (const CharRange range : set.ranges()) {
    const CaseSteps* row = case_steps_from(range.first);
    for (; row != std::end(kCaseSteps) && row->first <= range.last; ++row) {
      const char32_t last = std::min(range.last, row->last);
      for (char32_t code = std::max(range.first, row->first); code <= last; ++code) {
        for (char32_t other = next_case(code); other != code; other = next_case(other)) {
          if (!set.contains(other)) others.push_back({other, other});
        }
      }
    }
  }
  return set | CharSet::of(std::move(others));
}

}  // namespace tokload::TOKLOAD_DETAIL::unicode
