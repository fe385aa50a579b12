// Keeps simdjson usable while a program exits.
//
// Older releases make their SIMD kernels on first use and destroy them at exit, before any static
// object that was made earlier. A call from the destructor of such an object, or from a thread
// that it joins, would abort. So the kernels are made before any static object of the program.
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
