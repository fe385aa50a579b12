#pragma once

#include "tokload/api/thread_memory.hpp"
#include "tokload/detail/support/thread_state.hpp"

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

TOKLOAD_FUNCTION void release_thread_memory() { detail::ThreadState::of_this_thread().release(); }

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
