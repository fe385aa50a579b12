#pragma once

#include <cstdint>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// What positions in a text count. Bytes that are not UTF-8 count as the U+FFFD that a decoder
/// would put in their place.
enum class OffsetUnit : std::uint8_t {
  Bytes,       ///< As in C++, Go and Rust.
  CodePoints,  ///< As in Python, and so in transformers.
  Utf16,       ///< As in Java, JavaScript, C# and NSString.
};

TOKLOAD_END_NAMESPACE
