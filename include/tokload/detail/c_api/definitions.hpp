// The functions of tokload.h but those of mend.hpp, for one translation unit. They use only the
// public C++ API. Having C linkage, each is the function that tokload.h declares, whichever
// namespace defines it.
#pragma once

#include "tokload/detail/c_api/chat.hpp"
#include "tokload/detail/c_api/chunk.hpp"
#include "tokload/detail/c_api/decode.hpp"
#include "tokload/detail/c_api/encode.hpp"
#include "tokload/detail/c_api/encode_full.hpp"
#include "tokload/detail/c_api/encode_tensors.hpp"
#include "tokload/detail/c_api/load.hpp"
#include "tokload/detail/c_api/reply.hpp"
#include "tokload/detail/c_api/vocabulary.hpp"
