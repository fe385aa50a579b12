// What the vocabulary's look-ups give.
#pragma once

#include <cstdint>
#include <string_view>

#include "tokload/api/info.hpp"
#include "tokload/api/span.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// One id of the vocabulary. The views live as long as the tokenizer.
struct Token {
  std::string_view spelling;  ///< As the vocabulary writes it, such as "##ing" or "<0x0A>".
  std::string_view bytes;     ///< What it adds in the middle of a text; maybe part of a character.
  TokenKind kind = TokenKind::Hole;
  double score = 0;
};

/// The bytes of every token in one block: id `i` has `bytes[offsets[i], offsets[i + 1])`.
struct ByteTable {
  std::string_view bytes;
  Span<const std::uint32_t> offsets;
};

TOKLOAD_END_NAMESPACE
