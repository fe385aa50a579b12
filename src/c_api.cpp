// The code of <tokload/tokload.h>, apart from the rest so that only programs that use it link it.
#include "tokload/detail/c_api/definitions.hpp"
