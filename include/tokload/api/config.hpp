// Build modes, and the namespaces that keep differently built code apart.
#pragma once

#include "tokload/version.hpp"

// With TOKLOAD_COMPILE_ONCE, the public headers only declare, and the one translation unit that
// also defines TOKLOAD_IMPLEMENTATION holds the code.
#if defined(TOKLOAD_COMPILE_ONCE)
#define TOKLOAD_FUNCTION
#else
#define TOKLOAD_FUNCTION inline
#endif

#if !defined(TOKLOAD_COMPILE_ONCE) || defined(TOKLOAD_IMPLEMENTATION)
#define TOKLOAD_HAS_DEFINITIONS 1
#else
#define TOKLOAD_HAS_DEFINITIONS 0
#endif

// The flags that change the body of a function. Each gives one part of a namespace's name.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define TOKLOAD_HAS_EXCEPTIONS 1
#define TOKLOAD_EXCEPTIONS_TAG throws
#else
#define TOKLOAD_HAS_EXCEPTIONS 0
#define TOKLOAD_EXCEPTIONS_TAG nothrow
#endif

#if defined(TOKLOAD_WITH_RE2) && TOKLOAD_WITH_RE2
#define TOKLOAD_HAS_RE2 1
#define TOKLOAD_RE2_TAG _re2
#else
#define TOKLOAD_HAS_RE2 0
#define TOKLOAD_RE2_TAG
#endif

#if defined(TOKLOAD_CHECKED) && TOKLOAD_CHECKED
#define TOKLOAD_HAS_CHECKS 1
#define TOKLOAD_CHECKS_TAG _checked
#else
#define TOKLOAD_HAS_CHECKS 0
#define TOKLOAD_CHECKS_TAG
#endif

// The formats to read, which detail/load/discover/built_formats.hpp lists.
#if !defined(TOKLOAD_FORMATS)
#define TOKLOAD_FORMATS all
#endif

#define TOKLOAD_JOIN(a, b) TOKLOAD_JOIN_EXPANDED(a, b)
#define TOKLOAD_JOIN_EXPANDED(a, b) a##b

// Holds Tokenizer and whatever else runs the library's code, so that each unit of a program calls
// the code of its own flags, whatever the order of linking. Code that is compiled once has only one
// set of flags, and units with any flags may call it.
#if defined(TOKLOAD_COMPILE_ONCE)
#define TOKLOAD_FLAGS_NAMESPACE compiled_once
#else
#define TOKLOAD_FLAGS_NAMESPACE                                                        \
  TOKLOAD_JOIN(TOKLOAD_JOIN(TOKLOAD_EXCEPTIONS_TAG, TOKLOAD_JOIN(_, TOKLOAD_FORMATS)), \
               TOKLOAD_JOIN(TOKLOAD_RE2_TAG, TOKLOAD_CHECKS_TAG))
#endif

// Holds all of the library. Options, results and errors lie directly in it: they are the same under
// any flags, so one unit can catch the Error of another.
#define TOKLOAD_BEGIN_NAMESPACE \
  namespace tokload {           \
  inline namespace TOKLOAD_VERSION_NAMESPACE {
#define TOKLOAD_END_NAMESPACE \
  }                           \
  }

// The library's insides are opened as tokload::TOKLOAD_DETAIL, whose name has the version and the
// flags in it too, and are referred to as tokload::detail.
#define TOKLOAD_DETAIL                                           \
  TOKLOAD_JOIN(TOKLOAD_JOIN(detail_, TOKLOAD_VERSION_NAMESPACE), \
               TOKLOAD_JOIN(_, TOKLOAD_FLAGS_NAMESPACE))
// The JSON parser, and the little that it is made of, are the same with and without exceptions and
// RE2, and have one name under all of those. support/json.hpp says why that matters.
#define TOKLOAD_BASICS \
  TOKLOAD_JOIN(TOKLOAD_JOIN(basics_, TOKLOAD_VERSION_NAMESPACE), TOKLOAD_CHECKS_TAG)
namespace tokload {
namespace TOKLOAD_BASICS {}
namespace TOKLOAD_DETAIL {
using namespace TOKLOAD_BASICS;
}
namespace detail = TOKLOAD_DETAIL;
}  // namespace tokload

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "tokload needs a little-endian target"
#endif
