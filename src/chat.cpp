// The code of <tokload/chat.hpp>, apart from the rest so that only programs that use it link it.
#include "tokload/detail/chat/chat_template.hpp"
