// Hints to the compiler. None changes what the code does.
#pragma once

#include "tokload/api/config.hpp"

// Add one only with a measurement. Each kind is there for this:
//   COLD            Compiles code that runs once a load, or on failure, for size.
//   LOAD_LOOP       Keeps a hot loop within such code compiled for speed.
//   NOINLINE        Keeps a much-called helper or a slow path out of its callers, which saves a
//                   fifth of the code and a third of the time to compile.
//   ALWAYS_INLINE   Puts a SIMD kernel and its helpers inside the function that has the CPU's
//                   instructions enabled, and the steps of an interpreter inside its loop.
//   LIKELY          Straightens the loops of decoding, which take a nanosecond a token.
//   UNPREDICTABLE   Asks for a conditional move, in `choose`.
#if defined(__GNUC__)
#define TOKLOAD_ALWAYS_INLINE inline __attribute__((always_inline))
#define TOKLOAD_NOINLINE __attribute__((noinline))
#define TOKLOAD_COLD __attribute__((cold))
#define TOKLOAD_LOAD_LOOP __attribute__((hot, noinline, flatten))
#define TOKLOAD_FLATTEN __attribute__((flatten))
#define TOKLOAD_UNROLL _Pragma("GCC unroll 16")
#define TOKLOAD_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define TOKLOAD_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#else
#define TOKLOAD_ALWAYS_INLINE __forceinline
#define TOKLOAD_NOINLINE __declspec(noinline)
#define TOKLOAD_LOAD_LOOP __declspec(noinline)
#define TOKLOAD_COLD
#define TOKLOAD_FLATTEN
#define TOKLOAD_UNROLL
#define TOKLOAD_LIKELY(condition) (condition)
#define TOKLOAD_UNLIKELY(condition) (condition)
#endif

#if defined(__clang__)
#define TOKLOAD_UNPREDICTABLE(condition) __builtin_unpredictable(condition)
#elif defined(__GNUC__) && __GNUC__ >= 9
#define TOKLOAD_UNPREDICTABLE(condition) __builtin_expect_with_probability(condition, 1, 0.5)
#else
#define TOKLOAD_UNPREDICTABLE(condition) (condition)
#endif

// Keeps an inline function from being inlined or cloned, so that every unit calls the one copy that
// the linker picks.
#if defined(__GNUC__) && !defined(__clang__)
#define TOKLOAD_ONE_COPY __attribute__((noipa))
#else
#define TOKLOAD_ONE_COPY TOKLOAD_NOINLINE
#endif
