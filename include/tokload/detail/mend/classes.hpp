// What a tokenizer_class promises. transformers builds its own pipeline around the vocabulary for
// these classes, and swift-transformers picks the model by the class alone.
#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/detail/load/infer/json_folder.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr std::string_view kGenericClass = "PreTrainedTokenizerFast";

/// The kind of model that the sidecars' class stands for, if `spec` is of another; else null.
inline const char* contradicted_model(const Sidecars& sidecars, const Spec& spec) {
  using families::Sort;
  for (const FamilyMatch& match : families_named_by(sidecars)) {
    if (!match->classes.has(sidecars.tokenizer_class()) || fits_json(*match.row, spec)) continue;
    switch (match->sort) {
      case Sort::WordPiece: return "WordPiece";
      case Sort::ByteLevel: return "byte-level BPE";
      case Sort::Unigram: return "Unigram";
      case Sort::PieceBpe: return "SentencePiece-style BPE";
      default: return "BPE that marks the ends of words";
    }
  }
  return nullptr;
}

/// A tokenizer.json with the stages that transformers 5 puts in place of the file's, if its class
/// is one whose stages are known here.
inline std::optional<Spec> as_class_builds_it(const Sidecars& sidecars, Spec spec) {
  using namespace families;
  using Prepend = spec::Metaspace::Prepend;
  const FamilyMatch family = family_of_json(spec, sidecars);
  if (!family || sidecars.has_model_type(kTypesThatOverruleClass)) return std::nullopt;
  const auto setting = [&sidecars](const char* name, bool otherwise) {
    return sidecars.tokenizer_config[name].bool_or(otherwise);
  };
  const std::vector<spec::Normalizer> normalizers = std::exchange(spec.normalizers, {});
  spec.pre_tokenizers.clear();
  const std::string mark(utf8::kSpaceMark);

  if (family->sort == Sort::WordPiece && !family.has(kKeepsSpaces)) {
    const bool lowers = setting("do_lower_case", true);
    spec.normalizers = {spec::BertNormalizer{true, setting("tokenize_chinese_chars", true),
                                             setting("strip_accents", lowers), lowers}};
    spec.pre_tokenizers = {spec::BertPreTokenizer{}};
  } else if (family->sort == Sort::ByteLevel && !family->classes.empty() &&
             !family.has(kNeverRebuilt)) {
    std::get<spec::Bpe>(spec.model).ignore_merges = false;
    add_stages(spec, *pre::find(own_row_of(family->classes.list()[0]).pre));
    std::get<spec::ByteLevel>(spec.pre_tokenizers.back()).add_prefix_space =
        setting("add_prefix_space", family.has(kAddsPrefixSpace));
  } else if (family.has(kObeysLegacy)) {
    const Prepend prepend = !setting("add_prefix_space", true) ? Prepend::Never
                            : setting("legacy", false)         ? Prepend::Always
                                                               : Prepend::First;
    spec.pre_tokenizers = {spec::Metaspace{mark, prepend, false}};
  } else if (family.has(kRebuiltAsWords)) {
    std::copy_if(normalizers.begin(), normalizers.end(), std::back_inserter(spec.normalizers),
                 [&family](const spec::Normalizer& stage) {
                   return !family->edits.empty() ||
                          std::holds_alternative<spec::Precompiled>(stage);
                 });
    spec.pre_tokenizers = {spec::WhitespaceSplit{}, spec::Metaspace{mark}};
  } else {
    return std::nullopt;
  }
  return spec;
}

}  // namespace tokload::TOKLOAD_DETAIL
