// Keeps simdjson usable while a program exits.
//
// Releases of simdjson 3 from before April 2024 make their SIMD kernels on first use and destroy
// them at exit, before any static object that was made earlier. A call from the destructor of such
// an object, or from a thread that it joins, would abort. So the kernels are made first of all.
//
// That needs constructors with priorities, which only some platforms have. And a library that is
// opened with dlopen comes too late for the static objects of the program that opens it.
#pragma once

#include <simdjson.h>

#include "tokload/api/config.hpp"

#if defined(__ELF__) || defined(__MINGW32__)
namespace tokload::TOKLOAD_DETAIL {

[[gnu::constructor(101)]] inline void make_simdjson_kernels() {
  if constexpr (simdjson::SIMDJSON_VERSION_MAJOR < 4)
    static_cast<void>(simdjson::get_available_implementations().size());
}

}  // namespace tokload::TOKLOAD_DETAIL
#endif
