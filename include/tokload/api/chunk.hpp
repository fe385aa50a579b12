// Cutting a document into chunks that a model can take.
#pragma once

#include <cstddef>

#include "tokload/api/encode_options.hpp"
#include "tokload/api/offset_unit.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// How each chunk will be encoded. `max_tokens` is the budget, framing included; by default it is
/// Info::sentence_max_length, or else Info::max_length. Threads and `carry` are not used.
struct ChunkOptions : EncodeOptions {
  /// The most tokens that a chunk repeats of the one before it.
  std::size_t overlap = 0;
  OffsetUnit offset_unit = OffsetUnit::Bytes;
};

/// A range of a document.
struct Chunk {
  std::size_t begin = 0, end = 0;
  std::size_t token_count = 0;  ///< What it has when it is encoded alone, framing included.
};

TOKLOAD_END_NAMESPACE
