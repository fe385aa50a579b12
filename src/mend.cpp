// The code of <tokload/mend.hpp>, apart from the rest so that only programs that use it link it.
#include "tokload/detail/mend/check.hpp"
#include "tokload/detail/mend/convert.hpp"
#include "tokload/detail/mend/repair.hpp"
