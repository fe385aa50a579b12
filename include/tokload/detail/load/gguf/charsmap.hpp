// A GGUF's normalization table, which should be an array of bytes and is not always.
#pragma once

#include <string>

#include "tokload/detail/load/gguf/metadata.hpp"
#include "tokload/detail/support/base64.hpp"
#include "tokload/detail/support/table.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

inline constexpr std::string_view kCharsmapKey = "tokenizer.ggml.precompiled_charsmap";

inline bool is_array_of_bytes(const Entry& entry) {
  return entry.is_array && (entry.type == Type::U8 || entry.type == Type::I8);
}

/// Ollama has published it as strings of base64, and editors of GGUFs save it as wider numbers.
TOKLOAD_COLD inline Result<Table<char>> read_charsmap(const Entry& entry) {
  if (is_array_of_bytes(entry)) return table_of(entry.items);
  Buffer<char> bytes;
  bool is_valid = entry.type == Type::String || (entry.is_array && entry.is_number());
  if (entry.type == Type::String) {
    std::string digits;
    for (Cursor cursor(entry.items); !cursor.rest().empty();) digits += cursor.string();
    is_valid = decode_base64(digits, bytes);
  } else {
    for (std::size_t at = 0; is_valid && at < entry.count; ++at) {
      const double number = entry.number(at);
      is_valid = number >= -128 && number <= 255;
      if (is_valid) bytes.push_back(static_cast<char>(static_cast<int>(number)));
    }
  }
  if (!is_valid) return fail_field(ErrorCode::Malformed, entry.key, {"is not bytes or base64"});
  return table_of(view(bytes));
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
