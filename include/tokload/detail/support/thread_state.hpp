// All that a thread keeps between calls, so that calls need not allocate.
//
// The state is a row of slots, each empty or holding one object. A call takes an object out of its
// slot with `Borrowed`, and has it to itself until the scope ends. So calls may nest, and the state
// may be freed at any time. There is one rule for trimming: an object that has outgrown its slot is
// freed in place of being put back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "tokload/detail/support/hints.hpp"

#if defined(__MINGW32__)
#include <cxxabi.h>
#endif

namespace tokload::TOKLOAD_DETAIL {

/// Each is for objects of one type, which names it as its `kSlot`.
enum class Slot : std::uint8_t {
  Encoding,
  JoinedSegments,
  Decoding,
  Backtracking,
  Ranges,
  Decomposition,
  TextCopies,
  Count,
};

/// The most bytes that a slot keeps.
constexpr std::size_t kept_bytes(Slot slot) {
  switch (slot) {
    case Slot::Encoding: return std::size_t{640} << 10;
    case Slot::JoinedSegments:
    case Slot::Decoding: return std::size_t{192} << 10;
    default: return std::size_t{64} << 10;
  }
}

class ThreadState {
 public:
  struct Kept {
    virtual ~Kept() = default;
  };

  /// Is made on first use, and destroyed with the thread.
  ///
  /// The destructor of a static or thread_local object may call the library after that, when a
  /// plain thread_local would be dead. It gets a new state, which leaks only if another such
  /// destructor has come before.
  static ThreadState& of_this_thread() {
    ThreadState*& state = current();
    if (TOKLOAD_UNLIKELY(state == nullptr)) start(state);
    return *state;
  }

  std::unique_ptr<Kept>& operator[](Slot slot) { return slots_[static_cast<std::size_t>(slot)]; }

  void release() { slots_ = {}; }

 private:
  static ThreadState*& current() {
    thread_local ThreadState* state = nullptr;
    return state;
  }

  /// Sets this thread's `state`, and arranges for its end.
  TOKLOAD_NOINLINE static void start(ThreadState*& state) {
    state = new ThreadState;
#if defined(__MINGW32__) && defined(__GLIBCXX__)
    // This toolchain may free the storage of a thread_local before it runs the destructor. So the
    // state is passed by value, and the pointer to it is looked up anew.
    const auto end = [](void* own) {
      if (current() == own) current() = nullptr;
      delete static_cast<ThreadState*>(own);
    };
    abi::__cxa_thread_atexit(end, state, nullptr);
#else
    struct Keeper {
      ThreadState*& kept;
      ~Keeper() { delete std::exchange(kept, nullptr); }
    };
    // A thread_local is constructed only once, so a late state needs another.
    thread_local int made = 0;
    if (++made == 1) {
      thread_local const Keeper first{state};
    } else if (made == 2) {
      thread_local const Keeper late{state};
    }
#endif
  }

  std::array<std::unique_ptr<Kept>, static_cast<std::size_t>(Slot::Count)> slots_;
};

/// The calling thread's T, as its last user left it, or a new one. T has a `kSlot` and a
/// `bytes_held()`.
template <class T>
class Borrowed {
 public:
  Borrowed() : kept_(std::move(ThreadState::of_this_thread()[T::kSlot])) {
    if (TOKLOAD_UNLIKELY(kept_ == nullptr)) kept_.reset(new Holder);
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  /// Gives it to whichever thread this is by now.
  ~Borrowed() {
    if ((*this)->bytes_held() > kept_bytes(T::kSlot)) return;
    ThreadState::of_this_thread()[T::kSlot] = std::move(kept_);
  }

  T& operator*() const { return static_cast<Holder&>(*kept_).value; }
  T* operator->() const { return &**this; }

 private:
  struct Holder final : ThreadState::Kept {
    T value;
  };

  std::unique_ptr<ThreadState::Kept> kept_;
};

}  // namespace tokload::TOKLOAD_DETAIL
