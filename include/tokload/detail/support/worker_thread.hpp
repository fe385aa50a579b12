// A thread whose failure to start is a value. std::thread can only throw, which ends a program that
// is built without exceptions.
#pragma once

#include <functional>

#include "tokload/api/config.hpp"
#include "tokload/detail/support/win32.hpp"

#if defined(_WIN32)
#include <process.h>
#else
#include <pthread.h>
#include <unistd.h>
#endif

namespace tokload::TOKLOAD_DETAIL {

/// Differs in the child of a fork().
inline long this_process() {
#if defined(_WIN32)
  return 0;
#else
  return ::getpid();
#endif
}

/// Runs `work`, which must outlive it and not throw, and waits for that when it is destroyed.
class WorkerThread {
 public:
  explicit WorkerThread(std::function<void()>& work) {
#if defined(_WIN32)
    thread_ =
        reinterpret_cast<win32::Handle>(::_beginthreadex(nullptr, 0, &run, &work, 0, nullptr));
    has_started_ = thread_ != nullptr;
#else
    has_started_ = ::pthread_create(&thread_, nullptr, &run, &work) == 0;
#endif
  }
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  ~WorkerThread() {
    if (!has_started_) return;
#if defined(_WIN32)
    win32::WaitForSingleObject(thread_, win32::kInfinite);
    win32::CloseHandle(thread_);
#else
    ::pthread_join(thread_, nullptr);
#endif
  }

  [[nodiscard]] bool has_started() const { return has_started_; }

 private:
#if defined(_WIN32)
  static unsigned __stdcall run(void* work) {
    (*static_cast<std::function<void()>*>(work))();
    return 0;
  }
  win32::Handle thread_;
#else
  static void* run(void* work) {
    (*static_cast<std::function<void()>*>(work))();
    return nullptr;
  }
  pthread_t thread_{};
#endif
  bool has_started_;
};

}  // namespace tokload::TOKLOAD_DETAIL
