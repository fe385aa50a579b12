// Leaves out a last stage that only respells the text, by respelling the vocabulary in its place.
#pragma once

#include <algorithm>
#include <vector>

#include "tokload/detail/regex/analysis.hpp"
#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A Spec's stages, changed to give the model its text in the form `surface`.
struct FoldedStages {
  std::vector<spec::Normalizer> normalizers;
  std::vector<spec::PreTokenizer> pre_tokenizers;
  Surface surface = Surface::Spelled;
  /// Whether it is the last normalizer that was folded, and not the last pre-tokenizer.
  bool in_normalizer = false;
};

TOKLOAD_COLD inline std::optional<std::string> literal_of(const spec::Pattern& pattern) {
  if (pattern.syntax == spec::Pattern::Syntax::Literal) return pattern.text;
  const Result<regex::Tree> tree = parse(pattern);
  return tree ? regex::as_literal(*tree) : std::nullopt;
}

TOKLOAD_COLD inline bool can_fold_bytes(const Spec& spec) {
  if (spec.pre_tokenizers.empty() ||
      !std::holds_alternative<spec::ByteLevel>(spec.pre_tokenizers.back())) {
    return false;
  }
  if (const auto* pieces = std::get_if<spec::WordPiece>(&spec.model))
    return pieces->is_plain_longest_match();
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  if (bpe == nullptr || bpe->byte_fallback || bpe->order == spec::Bpe::Order::Scores) return false;
  const std::string affixes = bpe->continuing_prefix + bpe->end_suffix;
  return std::all_of(affixes.begin(), affixes.end(), [](char c) { return c > ' ' && c < 0x7F; });
}

/// The mark must be a token, or else its bytes would show in byte fallback.
inline bool can_fold_spaces(const Spec& spec) {
  const TokenId mark = spec.model_vocabulary().find(utf8::kSpaceMark);
  if (mark == kNoToken || spec.model_vocabulary().kinds[to_u32(mark)] != TokenKind::Normal)
    return false;
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  return bpe != nullptr ? bpe->continuing_prefix.empty() && bpe->end_suffix.empty()
                        : std::holds_alternative<spec::Unigram>(spec.model);
}

/// Folds a last normalizer that turns spaces into marks, if nothing after it tells the two apart.
TOKLOAD_COLD inline bool fold_normalizer(const Spec& spec, FoldedStages& stages) {
  const auto* replace =
      spec.normalizers.empty() ? nullptr : std::get_if<spec::Replace>(&spec.normalizers.back());
  if (replace == nullptr || replace->content != utf8::kSpaceMark ||
      literal_of(replace->pattern) != " ")
    return false;
  for (const AddedToken& token : spec.added_tokens) {
    if (token.normalized && (token.lstrip || token.rstrip)) return false;
  }
  std::vector<spec::PreTokenizer> kept;
  for (const spec::PreTokenizer& stage : spec.pre_tokenizers) {
    const auto* split = std::get_if<spec::Split>(&stage);
    const std::optional<std::string> literal =
        split != nullptr ? literal_of(split->pattern) : std::nullopt;
    if (!literal || split->invert || literal->find(utf8::kSpaceMark) != std::string::npos)
      return false;
    // With every space replaced, a pattern that has one never matches.
    if (literal->find(' ') == std::string::npos) kept.push_back(stage);
  }
  stages.normalizers.back() = spec::Replace{{std::string(utf8::kSpaceMark)}, " "};
  stages.pre_tokenizers = std::move(kept);
  stages.in_normalizer = true;
  return true;
}

TOKLOAD_COLD inline FoldedStages fold_stages(const Spec& spec) {
  FoldedStages stages{spec.normalizers, spec.pre_tokenizers};
  const auto* metaspace = spec.pre_tokenizers.empty()
                              ? nullptr
                              : std::get_if<spec::Metaspace>(&spec.pre_tokenizers.back());
  const bool ends_with_marks = metaspace != nullptr && metaspace->replacement == utf8::kSpaceMark;
  if (can_fold_bytes(spec)) {
    stages.surface = Surface::Bytes;
  } else if (can_fold_spaces(spec) && (ends_with_marks || fold_normalizer(spec, stages))) {
    stages.surface = Surface::Spaces;
  }
  return stages;
}

}  // namespace tokload::TOKLOAD_DETAIL
