// Padding, which lets loops load a fixed width and have no tail case, and the checks on its use.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>

#include "tokload/detail/support/assert.hpp"
#include "tokload/detail/support/hints.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TOKLOAD_SANITIZES_ADDRESSES
#endif
#endif
#if TOKLOAD_HAS_CHECKS && (defined(__SANITIZE_ADDRESS__) || defined(TOKLOAD_SANITIZES_ADDRESSES))
#include <sanitizer/asan_interface.h>
#define TOKLOAD_POISONS 1
#else
#define TOKLOAD_POISONS 0
#endif

namespace tokload::TOKLOAD_BASICS {

/// Bytes that may be read past the end of a Buffer, a Table or a Text. Their values mean nothing.
/// A Buffer's may also be written.
inline constexpr std::size_t kPadding = 128;

/// Copies `count` items in blocks of kBytes, so it reads and writes up to the end of the last
/// block, and one block if there are none. It is fastest where one is enough. Gives the end of the
/// copy.
template <std::size_t kBytes, class T>
TOKLOAD_ALWAYS_INLINE T* copy_in_blocks(const T* from, std::size_t count, T* to) {
  static_assert(kBytes <= kPadding && kBytes % sizeof(T) == 0);
  std::size_t done = 0;
  do {
    std::memcpy(to + done, from + done, kBytes);
  } while (TOKLOAD_UNLIKELY((done += kBytes / sizeof(T)) < count));
  return to + count;
}

/// Copies text that may be over-read by 16 bytes to where 16 more may be written. Gives the end.
TOKLOAD_ALWAYS_INLINE char* copy_padded(std::string_view text, char* to) {
  return copy_in_blocks<16>(text.data(), text.size(), to);
}

// In a checked build under AddressSanitizer, the spare capacity beyond a Buffer's padding is
// poisoned, so a loop that reaches too far is caught even inside its allocation.
#if TOKLOAD_POISONS
inline void set_poisoned(const char* begin, const char* end, bool poisoned) {
  const auto size = static_cast<std::size_t>(end - begin);
  poisoned ? __asan_poison_memory_region(begin, size) : __asan_unpoison_memory_region(begin, size);
}

/// For assertions. Only AddressSanitizer can tell, so without it the answer is yes.
inline bool is_padded(std::string_view text, std::size_t padding = kPadding) {
  return text.empty() || __asan_region_is_poisoned(const_cast<char*>(text.data()) + text.size(),
                                                   padding) == nullptr;
}
#else
inline void set_poisoned(const char* /*begin*/, const char* /*end*/, bool /*poisoned*/) {}
inline bool is_padded(std::string_view /*text*/, std::size_t /*padding*/ = kPadding) {
  return true;
}
#endif

}  // namespace tokload::TOKLOAD_BASICS
