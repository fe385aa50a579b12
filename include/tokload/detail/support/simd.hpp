// SIMD on blocks of 64 bytes. An algorithm is written once, as a template on the block type, and
// `simd::run` picks the type for the CPU. simd/block.hpp lists what each type has.
#pragma once

#include <algorithm>
#include <atomic>
#include <string_view>

#include "tokload/detail/support/padding.hpp"
#include "tokload/detail/support/simd/avx2.hpp"
#include "tokload/detail/support/simd/avx512.hpp"
#include "tokload/detail/support/simd/neon.hpp"
#include "tokload/detail/support/simd/portable.hpp"

namespace tokload::TOKLOAD_DETAIL::simd {

template <class Block>
inline constexpr bool kIsAvx512 = false;
#if defined(TOKLOAD_HAS_AVX2)
template <>
inline constexpr bool kIsAvx512<Avx512> = true;
#endif

/// Set by tests, to run the portable primitives on a CPU that has better ones.
inline std::atomic<bool> force_portable{false};
/// Likewise, to run AVX2 on a CPU that has AVX-512.
inline std::atomic<bool> forbid_avx512{false};

#if defined(TOKLOAD_HAS_AVX2)
// False until initialised, which is safe: a static constructor that encodes runs portable code.
inline const bool kHasAvx2 = cpu_has_avx2();
inline const bool kHasAvx512 = cpu_has_avx512();

template <class Kernel, class... Args>
TOKLOAD_AVX512 TOKLOAD_FLATTEN auto run_avx512(Args&&... args) {
  return Kernel::template run<Avx512>(static_cast<Args&&>(args)...);
}

template <class Kernel, class... Args>
TOKLOAD_AVX2 TOKLOAD_FLATTEN auto run_avx2(Args&&... args) {
  return Kernel::template run<Avx2>(static_cast<Args&&>(args)...);
}
#endif

template <class Kernel, class... Args>
TOKLOAD_NOINLINE auto run_portable(Args&&... args) {
  return Kernel::template run<Portable>(static_cast<Args&&>(args)...);
}

/// Calls `Kernel::run<Block>(args...)` with the best block type. That function, and whatever it
/// hands a block to, must be TOKLOAD_ALWAYS_INLINE; its slow paths should be TOKLOAD_NOINLINE.
template <class Kernel, class... Args>
auto run(Args&&... args) {
  if (TOKLOAD_LIKELY(!force_portable.load(std::memory_order_relaxed))) {
#if defined(TOKLOAD_HAS_AVX2)
    if (kHasAvx2) return run_avx2<Kernel>(static_cast<Args&&>(args)...);
#elif defined(TOKLOAD_HAS_NEON)
    return Kernel::template run<Neon>(static_cast<Args&&>(args)...);
#endif
  }
  return run_portable<Kernel>(static_cast<Args&&>(args)...);
}

/// As `run`, but with AVX-512 too. That is one more copy of the kernel, so it is for those that
/// gain.
template <class Kernel, class... Args>
auto run_widest(Args&&... args) {
#if defined(TOKLOAD_HAS_AVX2)
  if (kHasAvx512 && !forbid_avx512.load(std::memory_order_relaxed) &&
      !force_portable.load(std::memory_order_relaxed))
    return run_avx512<Kernel>(static_cast<Args&&>(args)...);
#endif
  return run<Kernel>(static_cast<Args&&>(args)...);
}

struct FindKernel {
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE std::size_t run(std::string_view padded, std::size_t at,
                                               const ByteSet& set) {
    for (; at < padded.size(); at += kBlock) {
      const std::uint64_t found = Block(padded.data() + at).in(set);
      if (found != 0) return std::min(at + lowest_bit(found), padded.size());
    }
    return padded.size();
  }
};

/// The first position from `at` whose byte is in `set`, or the size of the text.
inline std::size_t find(std::string_view padded, std::size_t at, const ByteSet& set) {
  TOKLOAD_ASSERT(is_padded(padded, kBlock));
  return run<FindKernel>(padded, at, set);
}

}  // namespace tokload::TOKLOAD_DETAIL::simd
