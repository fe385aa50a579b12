// How the work of one call is shared among threads.
#pragma once

#include <algorithm>

#include "tokload/api/encode_options.hpp"
#include "tokload/detail/support/parallel.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline bool allows_threads(const EncodeOptions& options) {
  return options.threads != 1 || options.executor != nullptr;
}

/// The threads that are worth having for so many bytes of text.
inline Parallel threads_for(std::size_t bytes, const EncodeOptions& options) {
  constexpr std::size_t kWorthWaking = std::size_t{48} << 10;
  constexpr std::size_t kWorthStarting = std::size_t{96} << 10;  // For each thread.
  if (options.executor != nullptr) return {1, bytes >= kWorthWaking ? options.executor : nullptr};
  const std::size_t most = bytes / kWorthStarting;
  return {most < 2 || options.threads == 1 ? 1 : std::min(thread_count(options.threads), most),
          nullptr};
}

/// The text for one task, out of `bytes`. Tasks are small, so that the threads end together.
inline std::size_t task_bytes(std::size_t bytes) {
  return std::clamp(bytes / 256, std::size_t{8} << 10, std::size_t{64} << 10);
}

}  // namespace tokload::TOKLOAD_DETAIL
