#pragma once

#include <cstdint>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The release of `tokenizers` that stages follow. The two differ in their versions of Unicode,
/// and in a few corners that are marked where they occur.
enum class Edition : std::uint8_t {
  Tokenizers0,  ///< 0.23, which reads version 1.0 of tokenizer.json.
  Tokenizers1,  ///< 1.0, which reads version 2.0.
};

}  // namespace tokload::TOKLOAD_DETAIL
