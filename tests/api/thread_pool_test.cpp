#include <atomic>
#include <chrono>
#include <future>
#include <optional>
#include <thread>

#include "subjects.hpp"

#if !defined(_WIN32)
#include <sys/wait.h>
#include <unistd.h>
#endif
#if defined(__linux__)
#include <sched.h>
#endif

namespace thread_pool_test {

using namespace tokload;
using namespace subjects;

/// Whether each of `count` tasks runs just once.
bool runs_all(const ThreadPool& pool, std::size_t count) {
  std::vector<int> runs(count);
  pool(count, [&](std::size_t at) { ++runs[at]; });
  return runs == std::vector<int>(count, 1);
}

/// Returns once all of the pool's threads are in a task, and so hangs if one is never woken.
void meet(const ThreadPool& pool, const std::function<void()>& then) {
  std::atomic<std::size_t> present{0};
  pool(pool.threads(), [&](std::size_t) {
    for (++present; present != pool.threads();) std::this_thread::yield();
    then();
  });
}

TEST_CASE("a pool runs each task once, on all of its threads, awake or asleep", "[threads]") {
  const std::size_t threads = GENERATE(std::size_t{1}, std::size_t{2}, std::size_t{9});
  const ThreadPool pool(threads);
  REQUIRE(pool.threads() == threads);
  for (std::size_t count = 0; count < 100; ++count) {
    REQUIRE(runs_all(pool, count));
    if (count % 20 != 0) continue;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    meet(pool, [] {});
  }
}

TEST_CASE("a caller does not wait for workers that are busy elsewhere", "[threads]") {
  const ThreadPool pool(3);
  std::atomic<int> busy{0};
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future().share();
  std::thread other([&] {
    meet(pool, [&, released] {
      ++busy;
      released.wait();
    });
  });
  while (busy != 3) std::this_thread::yield();
  CHECK(runs_all(pool, 50));
  release.set_value();
  other.join();
}

TEST_CASE("calls on one pool may overlap and nest", "[threads]") {
  const Tokenizer tokenizer = load("pipelines/llama3");
  const std::string text = testing::RandomText(3).prose(50000);
  const Ids expected = tokenizer.encode(text);
  const ThreadPool pool(3);
  EncodeOptions options;
  options.executor = &pool;
  std::atomic<int> right{0};
  std::vector<std::thread> callers;
  while (callers.size() < 4) {
    callers.emplace_back([&] {
      pool(5, [&](std::size_t) { right += tokenizer.encode(text, options) == expected ? 1 : 0; });
    });
  }
  for (std::thread& caller : callers) caller.join();
  CHECK(right == 20);
}

TEST_CASE("a copy of a pool keeps its threads", "[threads]") {
  std::optional<ThreadPool> first(2);
  const ThreadPool copy = *first;
  first.reset();
  std::atomic<int> met{0};
  meet(copy, [&] { ++met; });
  CHECK(met == 2);
}

#if !defined(_WIN32)
TEST_CASE("the child of a fork uses and destroys the pool that it inherits", "[threads]") {
  std::optional<ThreadPool> pool(4);
  std::atomic<bool> is_over{false};
  // So that some forks find the pool's mutex locked. This allocates only once.
  std::thread user([&] {
    while (!is_over) (*pool)(8, [](std::size_t) {});
  });
  meet(*pool, [] {});
  for (int round = 0; round < 10; ++round) {
    const pid_t child = ::fork();
    if (child == 0) {
      ::alarm(600);
      const bool works = runs_all(*pool, 20);
      pool.reset();
      ::_exit(works ? 0 : 1);
    }
    int status = -1;
    CHECK(::waitpid(child, &status, 0) == child);
    CHECK(status == 0);
  }
  is_over = true;
  user.join();
}
#endif

#if defined(__linux__)
TEST_CASE("a pool of 0 threads has one for each core that its maker may run on") {
  const auto pinned = [] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 ? ThreadPool(0).threads() : 0;
  };
  CHECK(std::async(std::launch::async, pinned).get() == 1);
}
#endif

}  // namespace thread_pool_test
