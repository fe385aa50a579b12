// Sharing a stream of blocks among threads, with the results in the order of the input.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>

namespace tokload::cli {

/// What one thread does with each of its blocks.
class Worker {
 public:
  virtual ~Worker() = default;
  /// Reads the next block; false at the end. Runs on one thread at a time.
  virtual bool take() = 0;
  /// Runs on all threads at once.
  virtual void work() = 0;
  /// Runs for one block at a time, in the order of `take`, even if `work` threw.
  virtual void deliver() = 0;
};

/// Each thread lasts for the whole run, so its word cache stays warm, and holds one block.
class InOrder {
 public:
  /// `threads` is 0 for one on each core. Throws the failure that comes first in the input.
  void run(std::size_t threads, const std::function<std::unique_ptr<Worker>()>& make_worker);

  /// For `take` to call before it waits for input that may never come. Waits until the earlier
  /// blocks are delivered, and throws if one of them failed.
  void settle();

 private:
  void serve(Worker& worker);
  /// False if the run has failed.
  bool wait_for_turn(std::uint64_t block);
  void end_turn(std::exception_ptr failure);

  std::mutex taking_;
  std::uint64_t taken_ = 0;
  bool ended_ = false;

  std::mutex turns_;
  std::condition_variable turn_ended_;
  std::uint64_t delivered_ = 0;
  std::exception_ptr failure_;
};

}  // namespace tokload::cli
