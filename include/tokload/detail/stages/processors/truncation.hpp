#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "tokload/detail/stages/processors/framing.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// How many tokens each of the texts keeps, if `special_count` more are to be added.
inline Result<std::array<std::size_t, 2>> kept_sizes(std::array<std::size_t, 2> sizes, bool is_pair,
                                                     std::size_t special_count,
                                                     const Truncation& truncation) {
  using Strategy = Truncation::Strategy;
  if (truncation.max_length < special_count) {
    return fail(ErrorCode::InvalidArgument,
                {"truncation: max_length ", truncation.max_length, " leaves no room for ",
                 special_count, " special tokens"});
  }
  const std::size_t room = truncation.max_length - special_count;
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
                {"truncation: the text that may not be cut has ", sizes[1 - cut],
                 " tokens, and there is room for ", room, " in all"});
  }
  sizes[cut] = room - sizes[1 - cut];
  return sizes;
}

/// The window of `tokens` that is kept and then, with `keep_overflow`, the others.
inline Result<std::vector<Window>> windows_of(const Encoding& tokens, std::size_t kept,
                                              const Truncation& truncation, bool keep_overflow) {
  const std::size_t size = tokens.ids.size();
  std::vector<Window> windows;
  const auto add = [&](std::size_t begin, std::size_t end) {
    const bool mirrored = truncation.side == Side::Left;
    windows.push_back(
        {&tokens, mirrored ? size - end : begin, mirrored ? size - begin : end, !windows.empty()});
  };
  add(0, std::min(kept, size));
  if (!keep_overflow || kept >= size) return windows;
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
