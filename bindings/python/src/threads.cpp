#include "threads.hpp"

#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "tokload/api/thread_pool.hpp"
#include "tokload/detail/support/crew.hpp"

#if !defined(_WIN32)
#include <pthread.h>
#endif

namespace tokload::python {
namespace {

/// By their number of threads. Guarded by the GIL, and never freed, as a daemon thread may be in a
/// call when the process ends.
std::map<std::size_t, ThreadPool>* pools = nullptr;

std::atomic<std::size_t> calls_without_gil{0};

/// Before 3.14, Python ends a daemon thread that asks for the GIL after the program's end by
/// unwinding its stack, which aborts in a destructor. This parks the thread, as 3.14 does.
struct ParkIfUnwound {
  bool has_gil = false;
  ~ParkIfUnwound() {
    while (!has_gil) std::this_thread::sleep_for(std::chrono::hours(1));
  }
};

}  // namespace

const Executor* kept_pool(std::size_t threads) {
  static std::size_t cores = 0;
  if (pools == nullptr) {  // Also in the child of a fork, which is often given other cores.
    cores = detail::thread_count(0);
    pools = new std::map<std::size_t, ThreadPool>;
  }
  if (threads == 0 || threads > cores) threads = cores;
  return &pools->try_emplace(threads, threads).first->second;
}

void prepare_for_fork() {
#if !defined(_WIN32)
  // A call may hold one of the library's locks, which no thread of the child would ever open. The
  // thread that forks has the GIL, so no new call starts while it waits.
  const auto wait_for_calls = [] {
    if (PyGILState_Check() == 0) return;
    while (calls_without_gil != 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
  };
  const auto forget_threads = [] {
    pools = nullptr;
    calls_without_gil = 0;
  };
  if (pthread_atfork(wait_for_calls, nullptr, forget_threads) != 0) throw std::bad_alloc();
#endif
}

PyThreadState* GilRelease::release() {
  ++calls_without_gil;
  return PyEval_SaveThread();
}

NB_NOINLINE void GilRelease::take_back(PyThreadState* state) {
  --calls_without_gil;
  ParkIfUnwound guard;
  PyEval_RestoreThread(state);
  guard.has_gil = true;
}

}  // namespace tokload::python
