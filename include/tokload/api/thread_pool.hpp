#pragma once

#include <cstddef>

#include "tokload/api/encode_options.hpp"

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// An Executor with threads that last from call to call, and sleep in between:
///
///   tokload::ThreadPool pool(4);
///   options.executor = &pool;
///
/// Any number of threads and tokenizers may use it at once, and so may its own tasks. Copies share
/// the threads, which end with the last copy. In the child of a fork(), the caller does all the
/// work.
class ThreadPool : public Executor {
 public:
  /// `threads` counts the calling thread, which takes part; 0 is one for each core.
  explicit ThreadPool(std::size_t threads = 0);

  /// Fewer than were asked for, if the system had no more to give.
  [[nodiscard]] std::size_t threads() const { return threads_; }

 private:
  std::size_t threads_;
};

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
