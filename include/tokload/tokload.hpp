// tokload: loads a Hugging Face tokenizer in any format, and gives the reference's ids.
//
//   auto tokenizer = tokload::Tokenizer::load("Qwen3-8B");
//   std::vector<tokload::TokenId> ids = tokenizer.encode("Hello");
//   std::string text = tokenizer.decode(ids);
#pragma once

#include "tokload/detail/support/hide_min_max.inc"
// Until the last line, min and max are no macros.
#include "tokload/api/decode_stream.hpp"
#include "tokload/api/incremental_encoder.hpp"
#include "tokload/api/thread_memory.hpp"
#include "tokload/api/thread_pool.hpp"
#include "tokload/api/tokenizer.hpp"
#include "tokload/version.hpp"

#if TOKLOAD_HAS_DEFINITIONS
#include "tokload/detail/definitions/decode_stream.hpp"
#include "tokload/detail/definitions/incremental_encoder.hpp"
#include "tokload/detail/definitions/simdjson_lifetime.hpp"
#include "tokload/detail/definitions/thread_memory.hpp"
#include "tokload/detail/definitions/thread_pool.hpp"
#include "tokload/detail/definitions/tokenizer.hpp"
#endif

#include "tokload/detail/support/restore_min_max.inc"
