// Contracts that a checked build verifies. Any other build compiles them to nothing.
#pragma once

#include "tokload/api/config.hpp"

#if TOKLOAD_HAS_CHECKS
#include <cstdio>
#include <cstdlib>

namespace tokload::TOKLOAD_BASICS {

[[noreturn]] inline void contract_broken(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: tokload broke its contract: %s\n", file, line, condition);
  std::abort();
}

}  // namespace tokload::TOKLOAD_BASICS

/// For what the library's own code must ensure. Bad input is an Error, and never comes here.
#define TOKLOAD_ASSERT(...) \
  ((__VA_ARGS__) ? void() : ::tokload::detail::contract_broken(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define TOKLOAD_ASSERT(...) static_cast<void>(sizeof(__VA_ARGS__))
#endif
