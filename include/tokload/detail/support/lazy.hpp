#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "tokload/detail/support/hints.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A value that is made on first use, once, whichever threads ask.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(const Make& make) const {
    if (TOKLOAD_UNLIKELY(!ready_.load(std::memory_order_acquire))) fill(make);
    return *value_;
  }

 private:
  template <class Make>
  TOKLOAD_NOINLINE void fill(const Make& make) const {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!value_) value_.emplace(make());
    ready_.store(true, std::memory_order_release);
  }

  mutable std::atomic<bool> ready_{false};
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace tokload::TOKLOAD_DETAIL
