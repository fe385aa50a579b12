// The kinds of tokenizer that a GGUF can hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// The values of tokenizer.ggml.model that are read.
enum class Model : std::uint8_t { Llama, Gpt2, Bert, T5, Gemma4 };
inline constexpr std::string_view kModelNames[] = {"llama", "gpt2", "bert", "t5", "gemma4"};

inline std::optional<Model> find_model(std::string_view name) {
  const auto* const found = std::find(std::begin(kModelNames), std::end(kModelNames), name);
  if (found == std::end(kModelNames)) return std::nullopt;
  return static_cast<Model>(found - kModelNames);
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
