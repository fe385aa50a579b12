// How much of a file is worth reading. Its first bytes decide, so that weights stay on the disk.
#pragma once

#include <cstdint>
#include <string_view>

#include "tokload/detail/load/discover/sniff.hpp"
#include "tokload/detail/load/gguf/header.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Enough for `sniff`, except to tell one JSON file from another.
inline constexpr std::size_t kSniffedBytes = std::size_t{16} << 10;

/// Of a GGUF or a safetensors file reads the header; of other binary data, and of a file that is
/// past the limit, the first bytes; and of anything else all.
inline void read_needed_bytes(InputFile& input, std::string_view name) {
  input.read_to(kSniffedBytes);
  const std::string_view start = input.bytes();
  const FileKind kind = sniff(start);
  if (kind == FileKind::Gguf) return gguf::read_header(input);
  if (is_safetensors(start)) {
    return input.read_to(sizeof(std::uint64_t) + load<std::uint64_t>(start.data()));
  }
  const bool is_binary = kind == FileKind::Weights || kind == FileKind::Archive ||
                         (kind == FileKind::Other && kind_by_name(name) == FileKind::Other &&
                          start.find('\0') != start.npos && !has_unk_line(start));
  if (!is_binary && input.size().value_or(0) <= limits::kFileBytes) input.read_to(UINT64_MAX);
}

}  // namespace tokload::TOKLOAD_DETAIL
