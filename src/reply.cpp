// The code of <tokload/reply.hpp>, apart from the rest so that only programs that use it link it.
#include "tokload/detail/chat/reply/definitions.hpp"
