// Working space that normalizers borrow from their thread.
#pragma once

#include "tokload/detail/support/text.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

struct RangeList : Buffer<Range> {
  static constexpr Slot kSlot = Slot::Ranges;
};

/// For a stage that runs other stages on the way.
struct TextCopies {
  static constexpr Slot kSlot = Slot::TextCopies;

  TextBuffer first, second;

  [[nodiscard]] std::size_t bytes_held() const { return sum_of_bytes(first, second); }
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
