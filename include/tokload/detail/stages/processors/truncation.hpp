#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "tokload/detail/stages/processors/framing.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// How many tokens the texts may have between them, if `special_count` more are to be added.
inline Result<std::size_t> room_for_texts(const Truncation& truncation, std::size_t special_count) {
  if (truncation.max_length < special_count) {
    return fail(ErrorCode::InvalidArgument,
                {"truncation: max_length ", truncation.max_length, " leaves no room for ",
                 special_count, " special tokens"});
  }
  return truncation.max_length - special_count;
}

/// Whether it matters which of two texts is longer, even if both are longer than `room`. Two such
/// texts get half of it each, and the longer one gets the token that is left over.
inline bool favors_longer_text(const Truncation& truncation, std::size_t room) {
  return truncation.strategy == Truncation::Strategy::LongestFirst && room % 2 == 1;
}

/// How many tokens each of the texts keeps.
inline Result<std::array<std::size_t, 2>> kept_sizes(std::array<std::size_t, 2> sizes, bool is_pair,
                                                     std::size_t room,
                                                     const Truncation& truncation) {
  using Strategy = Truncation::Strategy;
  if (room == 0) return std::array<std::size_t, 2>{};
  if (sizes[0] + sizes[1] <= room) return sizes;

  if (truncation.strategy == Strategy::LongestFirst) {
    const std::size_t shorter = sizes[0] > sizes[1] ? 1 : 0;
    sizes[shorter] = std::min(sizes[shorter], room / 2);
    sizes[1 - shorter] = room - sizes[shorter];
    return sizes;
  }
  const std::size_t cut = truncation.strategy == Strategy::OnlySecond ? 1 : 0;
  if (cut == 1 && !is_pair)
    return fail(ErrorCode::InvalidArgument, {"truncation: there is no second text to cut"});
  if (sizes[1 - cut] >= room) {
    return fail(ErrorCode::InvalidArgument,
                {"truncation: the text that may not be cut fills all the room there is, which is ",
                 room, " tokens"});
  }
  sizes[cut] = room - sizes[1 - cut];
  return sizes;
}

/// Tokens `begin` up to `end` of `size`, counted from the end of the text that truncation keeps.
inline Window window_from(Side side, std::size_t size, std::size_t begin, std::size_t end,
                          bool overflows) {
  return side == Side::Left ? Window{size - end, size - begin, overflows}
                            : Window{begin, end, overflows};
}

/// What truncation leaves of texts with so many tokens, if `special_count` more are to be added.
inline Result<Windows> kept_windows(std::array<std::size_t, 2> sizes, bool is_pair,
                                    std::size_t special_count, const Truncation& truncation) {
  TOKLOAD_ASSIGN(const std::size_t room, room_for_texts(truncation, special_count));
  TOKLOAD_ASSIGN(const auto kept, kept_sizes(sizes, is_pair, room, truncation));
  return Windows{window_from(truncation.side, sizes[0], 0, std::min(kept[0], sizes[0]), false),
                 window_from(truncation.side, sizes[1], 0, std::min(kept[1], sizes[1]), false)};
}

/// The window that is kept of `size` tokens, and then those that overflow.
inline Result<std::vector<Window>> all_windows(std::size_t size, const Window& first,
                                               const Truncation& truncation) {
  std::vector<Window> windows{first};
  const auto add = [&](std::size_t begin, std::size_t end) {
    windows.push_back(window_from(truncation.side, size, begin, end, true));
  };
  const std::size_t kept = first.size();
  if (kept == size) return windows;
  if (kept == 0) {
    add(0, size);
    return windows;
  }
  if (truncation.stride >= kept) {
    return fail(ErrorCode::InvalidArgument,
                {"truncation: stride ", truncation.stride, " must be less than the ", kept,
                 " tokens that a window keeps"});
  }
  for (std::size_t end = kept; end < size; end += kept - truncation.stride) {
    add(end - truncation.stride, std::min(end - truncation.stride + kept, size));
  }
  return windows;
}

}  // namespace tokload::TOKLOAD_DETAIL
