// The library's code, for programs that define TOKLOAD_COMPILE_ONCE.
#define TOKLOAD_IMPLEMENTATION
#include "tokload/tokload.hpp"
#undef TOKLOAD_IMPLEMENTATION  // In a unity build, the other files follow.
