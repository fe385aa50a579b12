// Compiles only if tokload can follow <windows.h> with all its macros, and leaves them defined.
#include <windows.h>
// Microsoft's header defines these in C++ too, and MinGW's does not.
#if !defined(min)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif

#define TOKLOAD_IMPLEMENTATION
#include <tokload/tokload.h>

#include <tokload/mend.hpp>
#include <tokload/reply.hpp>

static_assert(min(1, 2) == 1 && max(1, 2) == 2);
