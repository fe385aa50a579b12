// Memory for tables and buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_BASICS {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kSmallestPage = 4096, kLargestPage = std::size_t{64} << 10;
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

/// Says that all of some fresh memory is about to be written. Asking for its pages at once costs a
/// third less than a fault for each.
inline void prefault([[maybe_unused]] void* begin, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_POPULATE_WRITE)
  if (bytes < kLargestPage) return;
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(begin) % kSmallestPage;
  ::madvise(static_cast<char*>(begin) - into_page, bytes + into_page, MADV_POPULATE_WRITE);
#endif
}

/// Gives back the memory of a block beyond its first `used` bytes, whose content is then lost. Only
/// a large block has any there, in the rest of a huge page.
inline void release_rest([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes,
                         [[maybe_unused]] std::size_t used) {
#if defined(MADV_HUGEPAGE)
  const std::size_t begin = (used / kLargestPage + 1) * kLargestPage;
  const std::size_t end = bytes / kHugePage * kHugePage;
  if (begin < end) ::madvise(static_cast<char*>(block) + begin, end - begin, MADV_DONTNEED);
#endif
}

inline void deallocate(void* block, std::size_t bytes) {
  ::operator delete(block, alignment_for(bytes));
}

}  // namespace tokload::TOKLOAD_BASICS
