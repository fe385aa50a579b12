#pragma once

#include <memory>

#include "tokload/api/thread_pool.hpp"
#include "tokload/detail/support/crew.hpp"

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

TOKLOAD_FUNCTION ThreadPool::ThreadPool(std::size_t threads) {
  // The child of a fork() has none of the workers, and its copy of their mutex may be locked for
  // good. So it neither uses nor destroys the crew.
  const auto is_inherited = [owner = detail::this_process()] {
    return detail::this_process() != owner;
  };
  const std::shared_ptr<detail::Crew> crew(new detail::Crew(threads),
                                           [is_inherited](const detail::Crew* unused) {
                                             if (!is_inherited()) delete unused;
                                           });
  threads_ = crew->threads();
  Executor::operator=([crew, is_inherited](std::size_t count, const detail::Task & task) {
    if (is_inherited())
      detail::Crew(1).run(count, task);
    else
      crew->run(count, task);
  });
}

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
