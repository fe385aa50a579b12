// Memory for tables and buffers.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_BASICS {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

inline std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= kHugePage ? kHugePage : kCacheLine};
}

/// Huge pages spare a large block most of its page faults, and a look-up its TLB miss.
inline void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    ::madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

/// Uninitialised and cache-aligned.
inline void* allocate(std::size_t bytes) {
  void* block = ::operator new(bytes, alignment_for(bytes));
  ask_for_huge_pages(block, bytes);
  return block;
}

inline void deallocate(void* block, std::size_t bytes) {
  ::operator delete(block, alignment_for(bytes));
}

}  // namespace tokload::TOKLOAD_BASICS
