// tokload.h's check, repair and convert, apart so that only programs that call them link them.
#include "tokload/detail/c_api/mend.hpp"
