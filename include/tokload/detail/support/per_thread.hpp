#pragma once

#include <utility>

#include "tokload/detail/support/config.hpp"

#if defined(__MINGW32__)
#include <cxxabi.h>
#endif

namespace tokload::detail {

/// Sets this thread's `slot` to a new T, and arranges for its end.
template <class T, class Owner>
TOKLOAD_COLD TOKLOAD_NOINLINE void start_per_thread(T*& slot) {
  slot = new T;
#if defined(__MINGW32__) && defined(__GLIBCXX__)
  // This toolchain frees the storage of a thread_local before it runs the destructor.
  abi::__cxa_thread_atexit([](void* own) { delete static_cast<T*>(own); }, slot, nullptr);
#else
  struct Keeper {
    T*& kept;
    ~Keeper() { delete std::exchange(kept, nullptr); }
  };
  // A thread_local is constructed only once, so a late T needs another.
  thread_local int made = 0;
  if (++made == 1) {
    thread_local const Keeper first{slot};
  } else if (made == 2) {
    thread_local const Keeper late{slot};
  }
#endif
}

/// This thread's own T, made on first use and destroyed with the thread. Each Owner has another.
///
/// The destructor of a static or thread_local object may call the library after that, when a plain
/// thread_local would be dead. It gets a new T, which leaks only if another such destructor has
/// come before.
template <class T, class Owner = T>
T& per_thread() {
  thread_local T* value = nullptr;
  if (TOKLOAD_UNLIKELY(value == nullptr)) start_per_thread<T, Owner>(value);
  return *value;
}

}  // namespace tokload::detail
