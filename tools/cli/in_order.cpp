#include "in_order.hpp"

#include <algorithm>
#include <vector>

#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/parallel.hpp"

namespace tokload::cli {
namespace {

template <class Step>
std::exception_ptr failure_of(const Step& step) {
  try {
    step();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

void InOrder::run(std::size_t threads,
                  const std::function<std::unique_ptr<Worker>()>& make_worker) {
  constexpr std::size_t kMostThreads = 256;
  std::vector<std::unique_ptr<Worker>> workers(
      std::min(detail::thread_count(threads), kMostThreads));
  for (std::unique_ptr<Worker>& worker : workers) worker = make_worker();
  const auto serve_all = [&](std::size_t at) {
    serve(*workers[at]);
    return Status();
  };
  detail::Parallel(workers.size(), nullptr).run(workers.size(), serve_all).value();
  if (failure_) std::rethrow_exception(failure_);
}

void InOrder::settle() {
  if (!wait_for_turn(taken_)) std::rethrow_exception(failure_);
}

void InOrder::serve(Worker& worker) {
  while (true) {
    std::unique_lock<std::mutex> taking(taking_);
    if (ended_) return;
    bool has_block = false;
    std::exception_ptr failure = failure_of([&] { has_block = worker.take(); });
    ended_ = !has_block;
    const std::uint64_t block = taken_++;
    taking.unlock();

    if (has_block) failure = failure_of([&] { worker.work(); });
    if (!wait_for_turn(block)) return;
    const std::exception_ptr late = has_block ? failure_of([&] { worker.deliver(); }) : nullptr;
    end_turn(late ? late : failure);
    if (late || failure) return;
  }
}

bool InOrder::wait_for_turn(std::uint64_t block) {
  std::unique_lock<std::mutex> lock(turns_);
  turn_ended_.wait(lock, [&] { return delivered_ == block || failure_; });
  return !failure_;
}

void InOrder::end_turn(std::exception_ptr failure) {
  {
    const std::lock_guard<std::mutex> lock(turns_);
    failure_ = std::move(failure);
    ++delivered_;
  }
  turn_ended_.notify_all();
}

}  // namespace tokload::cli
