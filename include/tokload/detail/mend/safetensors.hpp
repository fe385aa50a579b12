// The size of a model's vocabulary, as its weights show it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "tokload/detail/load/discover/folder.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The rows of the token embeddings in a folder's safetensors files, from their headers; or 0.
inline std::uint64_t embedding_rows_in(const Folder& folder) {
  constexpr std::string_view kNames[] = {"embed_tokens.weight", "word_embeddings.weight",
                                         "wte.weight",          "tok_embeddings.weight",
                                         "embed_in.weight",     "shared.weight"};
  for (const std::string& name : folder.list()) {
    if (!ends_with(name, ".safetensors")) continue;
    const Result<File> file = folder.open(name);
    if (!file || file->bytes.size() < 8 ||
        load<std::uint64_t>(file->bytes.data()) > file->bytes.size() - 8)
      continue;
    const Result<JsonDocument> header =
        parse_json(file->bytes.substr(8, load<std::uint32_t>(file->bytes.data())));
    if (!header) continue;
    std::uint64_t rows = 0;  // A multimodal model has smaller embeddings too.
    for (const Json& tensor : header->root()) {
      const auto is_named = [&](std::string_view ending) {
        return ends_with(tensor.key(), ending);
      };
      if (std::none_of(std::begin(kNames), std::end(kNames), is_named)) continue;
      rows = std::max(rows, static_cast<std::uint64_t>(std::max<std::int64_t>(
                                0, tensor["shape"].at(0).integer().value_or(0))));
    }
    if (rows != 0) return rows;
  }
  return 0;
}

}  // namespace tokload::TOKLOAD_DETAIL
