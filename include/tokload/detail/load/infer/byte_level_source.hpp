// Completes a rank file or vocab.json with merges.txt, which hold nothing but tokens and an order.
#pragma once

#include <string_view>
#include <vector>

#include "tokload/detail/load/infer/split_pattern.hpp"

namespace tokload::TOKLOAD_DETAIL {

class ByteLevelSource {
 public:
  /// `spec` has its format, its vocabulary and a BPE model.
  ByteLevelSource(Spec& spec, const Source& source)
      : spec_(spec), source_(source), known_(recognise(spec)) {
    // The config tells apart models that share a vocabulary, as OPT shares RoBERTa's.
    family_ = family_in_config(source.sidecars);
    if (known_ != nullptr && family_ != &families::kOpt) family_ = known_->family;
    if (is_clip()) family_ = &families::kClip;
    if (family_ == nullptr && spec.vocabulary.find("<s>") == 0 &&
        spec.vocabulary.find("<pad>") == 1 && spec.vocabulary.find("</s>") == 2) {
      family_ = &families::kRoberta;
    }
  }

  /// Null unless the vocabulary is a published one.
  [[nodiscard]] const KnownVocabulary* known() const { return known_; }

  /// Words end in "</w>" in other vocabularies too, but those are not byte-level.
  [[nodiscard]] bool is_clip() const {
    return spec_.vocabulary.find("a</w>") != kNoToken &&
           spec_.vocabulary.find("<|startoftext|>") != kNoToken;
  }

  /// The family's special tokens and roles, and over them those of the sidecars and the options.
  Status add_special_tokens() {
    if (known_ != nullptr && !source_.config("added_tokens_decoder")) {
      TOKLOAD_TRY(add_tokens(spec_, special_tokens_of(*known_, spec_.vocabulary)));
    }
    if (family_ != nullptr) TOKLOAD_TRY(give_roles(spec_, family_->roles));
    return source_.complete(spec_);
  }

  Status add_stages() {
    const pre::Row* stated = nullptr;
    if (known_ == nullptr && is_clip()) {
      stated = splitting::note_row(spec_, pre::find("clip"), {"the tokens have CLIP's shape"});
    }
    TOKLOAD_TRY(settle_split_pattern(spec_, source_, {stated, known_}));
    TOKLOAD_TRY(override_normalizer(spec_, source_.options));
    const bool prefixes = source_.config("add_prefix_space").bool_or(false);
    if (prefixes && spec_.pre_tokenizers.size() == 1) {
      if (auto* stage = std::get_if<spec::ByteLevel>(&spec_.pre_tokenizers[0])) {
        stage->add_prefix_space = true;
      }
    }
    add_framing(prefixes);
    return {};
  }

 private:
  TOKLOAD_COLD void add_framing(bool prefixes) {
    using Framing = Family::Framing;
    const Framing framing = family_ != nullptr ? family_->framing : Framing::None;
    Roles& roles = spec_.roles;
    const TokenTable tokens(spec_);
    const TokenId start = tokens.find("<|startoftranscript|>");
    const TokenId untimed = tokens.find("<|notimestamps|>");
    if (framing == Framing::Roberta && roles.bos != kNoToken && roles.eos != kNoToken &&
        !source_.sidecars.has_class(families::kGpt2.classes)) {
      if (family_ == &families::kRoberta) {
        spec_.processors.push_back(spec::ByteLevel{prefixes});
        if (roles.cls == kNoToken) roles.cls = roles.bos;
        if (roles.sep == kNoToken) roles.sep = roles.eos;
      }
      spec_.processors.push_back(roberta_framing(roles.bos, roles.eos));
    } else if (framing == Framing::Whisper && start != kNoToken && untimed != kNoToken) {
      spec_.processors.push_back(make_framing(framings::kWhisper, start, roles.eos, untimed));
    } else {
      return source_.frame(spec_, framing == Framing::Bos, false);
    }
    spec_.notes.push_back(concat({"Each text is framed as ", family_->title, " frames it."}));
  }

  Spec& spec_;
  const Source& source_;
  const KnownVocabulary* known_;
  const Family* family_ = nullptr;
};

}  // namespace tokload::TOKLOAD_DETAIL
