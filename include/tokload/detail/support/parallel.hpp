#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <forward_list>
#include <functional>
#include <mutex>
#include <thread>

#include "tokload/api/result.hpp"
#include "tokload/detail/support/worker_thread.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Runs numbered tasks on the caller's executor, or on threads that last for the call.
class Parallel {
 public:
  using Task = std::function<void(std::size_t)>;
  using Executor = std::function<void(std::size_t, const Task&)>;

  /// `threads` counts the calling thread; 0 is one for each core.
  Parallel(std::size_t threads, const Executor* executor)
      : threads_(threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency())),
        executor_(executor) {}

  [[nodiscard]] bool is_serial() const { return executor_ == nullptr && threads_ == 1; }

  /// Gives the failure of the first task, by number, that fails. Later ones may not run.
  TOKLOAD_NOINLINE Status run(std::size_t count, const std::function<Status(std::size_t)>& task) {
    std::mutex mutex;
    std::atomic<std::size_t> first_failed{count};
    Status failure;
    std::exception_ptr thrown;
    const auto record = [&](std::size_t number, Status status, std::exception_ptr exception) {
      const std::lock_guard<std::mutex> lock(mutex);
      if (number > first_failed) return;
      first_failed = number;
      failure = std::move(status);
      thrown = std::move(exception);
    };
    const Task guarded = [&](std::size_t number) {
      if (number > first_failed.load(std::memory_order_relaxed)) return;
#if TOKLOAD_HAS_EXCEPTIONS
      try {
#endif
        if (Status status = task(number); !status) record(number, std::move(status), nullptr);
#if TOKLOAD_HAS_EXCEPTIONS
      } catch (...) {
        record(number, {}, std::current_exception());
      }
#endif
    };
    if (executor_ != nullptr && count > 1)
      (*executor_)(count, guarded);
    else
      run_on_threads(count, guarded);
#if TOKLOAD_HAS_EXCEPTIONS
    if (thrown) std::rethrow_exception(thrown);
#endif
    return failure;
  }

 private:
  void run_on_threads(std::size_t count, const Task& task) const {
    std::atomic<std::size_t> next{0};
    std::function<void()> work = [&] {
      for (std::size_t number; (number = next++) < count;) task(number);
    };
    // If the system has no more threads to give, those that it gave do the work.
    std::forward_list<WorkerThread> crew;
    for (std::size_t size = 1; size < std::min(threads_, count); ++size) {
      if (!crew.emplace_front(work).has_started()) break;
    }
    work();
  }

  std::size_t threads_;
  const Executor* executor_;
};

}  // namespace tokload::TOKLOAD_DETAIL
