// Threads that help callers with numbered tasks. A ThreadPool keeps a crew, and a call that is only
// given a number of threads has one for as long as it lasts.
//
// A caller posts a job, and takes its tasks one by one from a counter. Idle workers take from the
// same counter. When no task is left, the caller withdraws the job and waits for those that are
// under way. So a worker that is slow to wake or busy elsewhere delays nobody. And as a thread only
// ever waits for running tasks of a job that it posted, jobs may overlap and nest without deadlock.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <forward_list>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#if defined(__linux__)
#include <sched.h>
#endif

#include "tokload/detail/support/hints.hpp"
#include "tokload/detail/support/worker_thread.hpp"

namespace tokload::TOKLOAD_DETAIL {

using Task = std::function<void(std::size_t)>;

/// The cores that this thread may run on, which in a container can be few of the machine's.
inline std::size_t usable_cores() {
#if defined(__linux__) && defined(CPU_COUNT)
  if (cpu_set_t cores; ::sched_getaffinity(0, sizeof cores, &cores) == 0)
    return static_cast<std::size_t>(CPU_COUNT(&cores));
#endif
  return std::thread::hardware_concurrency();
}

/// What a count of threads stands for: 0 is one for each core.
inline std::size_t thread_count(std::size_t asked) {
  constexpr std::size_t kMost = 1024;
  return std::clamp<std::size_t>(asked != 0 ? asked : usable_cores(), 1, kMost);
}

class Crew {
 public:
  /// `threads` counts the caller. If the system has no more to give, those that it gave will do.
  explicit Crew(std::size_t threads) : Crew() {
    for (threads = thread_count(threads); threads_ < threads; ++threads_) {
      if (!workers_.emplace_front(serve_).has_started()) break;
    }
  }
  ~Crew() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      is_ending_ = true;
      ++news_;
    }
    has_news_.notify_all();
  }

  [[nodiscard]] std::size_t threads() const { return threads_; }

  /// Returns when `task(0)` to `task(count - 1)` have. They must not throw.
  TOKLOAD_NOINLINE void run(std::size_t count, const Task& task) {
    Job job{task, count};
    std::unique_lock<std::mutex> lock(mutex_);
    jobs_.push_back(&job);
    ++news_;
    lock.unlock();
    // Waking a thread takes microseconds, so it is left to that one to wake others.
    has_news_.notify_one();
    job.work_from(job.next++);

    lock.lock();
    jobs_.erase(std::find(jobs_.begin(), jobs_.end(), &job));
    wait(lock, helper_left_, [&] { return job.helpers == 0; });
  }

 private:
  struct Job {
    const Task& task;
    const std::size_t count;
    std::atomic<std::size_t> next{0};
    std::atomic<std::size_t> helpers{0};  ///< Workers that have one of its tasks.

    void work_from(std::size_t number) noexcept {
      for (; number < count; number = next++) task(number);
    }
  };

  /// With this done, the destructor ends the workers even if the other constructor throws.
  Crew() = default;

  void serve() {
    std::unique_lock<std::mutex> lock(mutex_);
    while (!is_ending_) {
      if (!help(lock)) wait(lock, has_news_, [this, seen = news_.load()] { return news_ != seen; });
    }
  }

  /// Works on the oldest job that has a task left. False if there is none.
  bool help(std::unique_lock<std::mutex>& lock) {
    for (Job* const job : jobs_) {
      const std::size_t first = job->next++;
      if (first >= job->count) continue;
      ++job->helpers;
      lock.unlock();
      // Each wakes two more, so that the number at work doubles.
      has_news_.notify_one();
      has_news_.notify_one();
      job->work_from(first);
      lock.lock();
      // From here on, the job may be gone.
      if (--job->helpers == 0) helper_left_.notify_all();
      return true;
    }
    return false;
  }

  /// Polls for about as long as it takes to wake a thread, and then sleeps.
  template <class IsOver>
  static void wait(std::unique_lock<std::mutex>& lock, std::condition_variable& signal,
                   const IsOver& is_over) {
    using Clock = std::chrono::steady_clock;
    lock.unlock();
    const Clock::time_point end = Clock::now() + std::chrono::microseconds(100);
    while (!is_over() && Clock::now() < end) std::this_thread::yield();
    lock.lock();
    signal.wait(lock, is_over);
  }

  std::mutex mutex_;  ///< Held to change any of the next three, or a job's `helpers`.
  std::vector<Job*> jobs_;
  bool is_ending_ = false;
  std::atomic<std::size_t> news_{0};  ///< Counts the jobs that were posted, and the end.
  std::condition_variable has_news_, helper_left_;

  std::size_t threads_ = 1;
  std::function<void()> serve_ = [this] { serve(); };
  std::forward_list<WorkerThread> workers_;  ///< Last, so that they end before the rest does.
};

}  // namespace tokload::TOKLOAD_DETAIL
