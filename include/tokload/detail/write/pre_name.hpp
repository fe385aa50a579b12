// The way back from a Spec's stages to a name for tokenizer.ggml.pre.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tokload/detail/load/infer/known_vocabulary.hpp"
#include "tokload/detail/write/json_stages.hpp"

namespace tokload::TOKLOAD_DETAIL::pre {

/// Whether llama.cpp knows the row's names.
inline bool is_in_llama_cpp(const Row& row) { return !row.has(kOwnName); }

/// The stages that a row stands for.
inline Spec stages_of(const Row& row) {
  Spec spec;
  add_stages(spec, row);
  return spec;
}

/// The cuts that pre-tokenizers make, each as a Split where one can stand for it.
inline std::vector<spec::PreTokenizer> cuts_of(const Spec& spec) {
  std::vector<spec::PreTokenizer> cuts;
  for (const spec::PreTokenizer& stage : spec.pre_tokenizers) {
    const auto* bytes = std::get_if<spec::ByteLevel>(&stage);
    const auto* digits = std::get_if<spec::Digits>(&stage);
    const Step* step = bytes != nullptr     ? &kGpt2
                       : digits == nullptr  ? nullptr
                       : digits->individual ? &kDigits
                                            : &kDigitRuns;
    if (bytes != nullptr && !bytes->use_regex) continue;
    cuts.push_back(step != nullptr
                       ? spec::Split{{std::string(step->pattern), spec::Pattern::Syntax::Oniguruma}}
                       : stage);
  }
  return cuts;
}

inline bool same_cut(const spec::PreTokenizer& a, const spec::PreTokenizer& b) {
  const auto *first = std::get_if<spec::Punctuation>(&a),
             *second = std::get_if<spec::Punctuation>(&b);
  if (first != nullptr && second != nullptr) return first->behavior == second->behavior;
  const auto *ours = std::get_if<spec::Split>(&a), *theirs = std::get_if<spec::Split>(&b);
  if (ours == nullptr || theirs == nullptr) return false;
  // A pattern that ends so leaves no text between its matches, to keep or to drop.
  const bool leaves_nothing = ends_with(ours->pattern.text, R"(|\s+(?!\S)|\s+)");
  const auto isolates = [&](const spec::Split& split) {
    return split.behavior == spec::Behavior::Isolated ||
           (leaves_nothing && split.behavior == spec::Behavior::Removed && split.invert);
  };
  return isolates(*ours) && isolates(*theirs) && same_pattern(ours->pattern, theirs->pattern);
}

/// Whether the two cut text in the same places, going by their patterns and not their spelling.
inline bool same_cuts(const Spec& a, const Spec& b) {
  const std::vector<spec::PreTokenizer> first = cuts_of(a), second = cuts_of(b);
  return std::equal(first.begin(), first.end(), second.begin(), second.end(), same_cut);
}

/// Of llama.cpp's byte-level rows that cut text as a BPE `spec` does, the closest; or null.
inline const Row* row_for(const Spec& spec) {
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  if (bpe == nullptr) return nullptr;
  const KnownVocabulary* known = recognise(spec);
  const Row* best = nullptr;
  int best_likeness = -1;
  for (const Row& row : kRows) {
    if (!is_in_llama_cpp(row) || row.has(kSpaceMarks | kPlainText)) continue;
    const Spec stages = stages_of(row);
    if (!same_cuts(spec, stages)) continue;
    const int likeness = (stages.normalizers.size() == spec.normalizers.size() ? 4 : 0) +
                         (known != nullptr && row.names.has(known->family->pre) ? 2 : 0) +
                         (row.has(kWholeWords) == bpe->ignore_merges ? 1 : 0);
    if (likeness > best_likeness) best = &row;
    best_likeness = std::max(likeness, best_likeness);
  }
  return best;
}

/// Of a row's names, that of the vocabulary's own family if it has one.
inline std::string_view name_in(const Row& row, const Spec& spec) {
  const KnownVocabulary* known = recognise(spec);
  return known != nullptr && row.names.has(known->family->pre) ? known->family->pre : row.name();
}

}  // namespace tokload::TOKLOAD_DETAIL::pre
