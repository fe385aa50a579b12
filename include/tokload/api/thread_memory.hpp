#pragma once

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// Frees the scratch space that the calling thread keeps between calls, under 2 MiB. The thread's
/// end does the same. Later calls work as before.
void release_thread_memory();

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
