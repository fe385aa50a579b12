#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "tokload/api/encode_options.hpp"
#include "tokload/api/result.hpp"
#include "tokload/detail/support/crew.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Runs numbered tasks on the caller's executor, or on threads that last for the call.
class Parallel {
 public:
  using FallibleTask = std::function<Status(std::size_t)>;

  /// `threads` counts the calling thread.
  Parallel(std::size_t threads, const Executor* executor)
      : threads_(threads), executor_(executor) {}

  [[nodiscard]] bool is_serial() const { return executor_ == nullptr && threads_ == 1; }

  /// Gives the failure of the first task, by number, that fails. Later ones may not run.
  TOKLOAD_NOINLINE Status run(std::size_t count, const FallibleTask& task) const {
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
      Crew(count > 1 ? std::min(threads_, count) : 1).run(count, guarded);
#if TOKLOAD_HAS_EXCEPTIONS
    if (thrown) std::rethrow_exception(thrown);
#endif
    return failure;
  }

  /// Also calls `deliver` for each task that is done, one at a time and in order. No thread waits
  /// for its turn: the one that closes a gap delivers the tasks after it too.
  Status run_in_order(std::size_t count, const FallibleTask& task, const Task& deliver) const {
    std::mutex mutex;
    std::vector<char> is_done(count + 1);
    std::size_t turn = 0;
    return run(count, [&](std::size_t number) -> Status {
      TOKLOAD_TRY(task(number));
      std::unique_lock<std::mutex> lock(mutex);
      is_done[number] = 1;
      for (; number == turn && is_done[number] != 0; turn = ++number) {
        lock.unlock();
        deliver(number);
        lock.lock();
      }
      return {};
    });
  }

 private:
  std::size_t threads_;
  const Executor* executor_;
};

}  // namespace tokload::TOKLOAD_DETAIL
