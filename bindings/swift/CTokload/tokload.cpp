// tokload.h belongs to this target's module, so the C++ behind it is included by its own name.
#include "tokload/detail/c_api/definitions.hpp"
#include "tokload/detail/c_api/mend.hpp"
