// The kinds of tokenizer that a GGUF can hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// The values of tokenizer.ggml.model that are read.
enum class Model : std::uint8_t { Llama, Gpt2, Bert, T5, Gemma4, Rwkv, Whitespace, Plamo2, Plamo3 };
inline constexpr std::string_view kModelNames[] = {
    "llama", "gpt2", "bert", "t5", "gemma4", "rwkv", "whitespace", "plamo2", "plamo3"};

constexpr std::string_view model_name(Model model) { return kModelNames[static_cast<int>(model)]; }

/// Whether its tokens are SentencePiece's: text with U+2581 for a space, and bytes such as <0x0A>.
constexpr bool marks_spaces(Model model) {
  return model == Model::Llama || model == Model::T5 || model == Model::Gemma4;
}

constexpr bool goes_by_merges(Model model) {
  return model == Model::Gpt2 || model == Model::Gemma4 || model == Model::Whitespace;
}
constexpr bool is_plamo(Model model) { return model == Model::Plamo2 || model == Model::Plamo3; }
constexpr bool goes_by_scores(Model model) {
  return model == Model::Llama || model == Model::T5 || is_plamo(model);
}

inline std::optional<Model> find_model(std::string_view name) {
  const auto* const found = std::find(std::begin(kModelNames), std::end(kModelNames), name);
  if (found == std::end(kModelNames)) return std::nullopt;
  return static_cast<Model>(found - kModelNames);
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
