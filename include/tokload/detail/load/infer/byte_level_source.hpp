// Completes a rank file or vocab.json with merges.txt, which hold nothing but tokens and an order.
#pragma once

#include <string_view>
#include <vector>

#include "tokload/detail/load/infer/apply_family.hpp"
#include "tokload/detail/load/infer/split_pattern.hpp"

namespace tokload::TOKLOAD_DETAIL {

class ByteLevelSource {
 public:
  /// `spec` has its format, its vocabulary and a BPE model. `named` is a byte-level family, or
  /// none.
  ByteLevelSource(Spec& spec, const Source& source, FamilyMatch named)
      : spec_(spec), source_(source), family_(named) {
    if (const Family* encoding = families::of_encoding(source.options.pattern))
      named = family_ = {encoding, "the options"};
    known_ = variant_of(recognise(spec), named.row);
    // Models that share a vocabulary and its pattern differ in the rest, as OPT and RoBERTa do.
    if (known_ != nullptr && named.row != known_->family &&
        (!named || std::string_view(named->pre) != known_->family->pre)) {
      family_ = shown_by_content(*known_->family);
    }
    if (is_clip(spec.vocabulary) && family_.row != &families::kClip) {
      family_ = shown_by_content(families::kClip);
    }
    if (!family_ && spec.vocabulary.find("<s>") == 0 && spec.vocabulary.find("<pad>") == 1 &&
        spec.vocabulary.find("</s>") == 2) {
      family_ = shown_by_content(families::kRoberta);
    }
  }

  /// Null unless the vocabulary is a published one.
  [[nodiscard]] const KnownVocabulary* known() const { return known_; }

  /// Words end in "</w>" in other vocabularies too, but those are not byte-level.
  static bool is_clip(const spec::Vocabulary& vocabulary) {
    return vocabulary.find("a</w>") != kNoToken && vocabulary.find("<|startoftext|>") != kNoToken;
  }

  /// The publisher's special tokens, and over them those of the sidecars and the options.
  Status add_tokens_and_roles() {
    if (known_ != nullptr && !source_.config("added_tokens_decoder")) {
      TOKLOAD_TRY(add_tokens(spec_, special_tokens_of(*known_, spec_.vocabulary)));
    }
    return add_special_tokens(spec_, source_, family_);
  }

  TOKLOAD_COLD Status add_stages() {
    const pre::Row* stated = nullptr;
    if (known_ == nullptr && is_clip(spec_.vocabulary)) {
      stated = splitting::note_row(spec_, pre::find("clip"), {"the tokens have CLIP's shape"});
    }
    TOKLOAD_TRY(settle_split_pattern(spec_, source_, {stated, known_}));
    TOKLOAD_TRY(override_normalizer(spec_, source_.options));
    auto* only = spec_.pre_tokenizers.size() == 1
                     ? std::get_if<spec::ByteLevel>(spec_.pre_tokenizers.data())
                     : nullptr;
    if (only != nullptr) {
      only->add_prefix_space =
          source_.setting(spec_, "add_prefix_space",
                          only->add_prefix_space || family_.has(families::kAddsPrefixSpace));
      if (family_ && family_->frame == &families::kByRobertaProcessing) {
        spec_.processors.push_back(spec::ByteLevel{only->add_prefix_space});
      }
    }
    return add_framing(spec_, source_, family_);
  }

 private:
  Spec& spec_;
  const Source& source_;
  const KnownVocabulary* known_ = nullptr;
  FamilyMatch family_;
};

}  // namespace tokload::TOKLOAD_DETAIL
