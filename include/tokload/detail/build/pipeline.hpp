#pragma once

#include <memory>

#include "tokload/detail/build/describe.hpp"
#include "tokload/detail/decode/detokenizer.hpp"
#include "tokload/detail/encode/encoder.hpp"
#include "tokload/detail/encode/safe_cuts.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// How much of its Spec a Pipeline keeps.
enum class Keep : std::uint8_t {
  WholeSpec,  ///< To write it out again.
  WhatRuns,   ///< Not the list of merges, which is a fifth of the memory and is in a table by then.
};

/// All that is built from a Spec, and so all that a Tokenizer is. What few programs need is built
/// on first use.
class Pipeline {
 public:
  /// Takes tables from `store` where it has them.
  TOKLOAD_COLD static Result<std::shared_ptr<const Pipeline>> build(Spec spec,
                                                                    TableStore store = {},
                                                                    Keep keep = Keep::WholeSpec) {
    const std::string source = spec.files.empty() ? "tokenizer" : spec.files[0];
    auto built = assemble(std::move(spec), std::move(store), keep);
    if (!built) return in_file(source, built.error());
    return built;
  }

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const TableStore& tables() const { return store_; }
  [[nodiscard]] const Info& info() const { return info_; }
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  [[nodiscard]] const Framing& framing() const { return framing_; }
  [[nodiscard]] const Detokenizer& detokenizer() const { return detokenizer_; }

  [[nodiscard]] const SafeCuts& safe_cuts() const {
    return safe_cuts_.get([this] { return SafeCuts(spec_, encoder_); });
  }
  [[nodiscard]] const Markup& markup() const {
    return markup_.get([this] { return Markup(spec_, info_); });
  }
  [[nodiscard]] const TokenLookup& lookup() const {
    return lookup_.get([this] { return TokenLookup(spec_, info_); });
  }
  [[nodiscard]] const ByteOrder& byte_order() const {
    return byte_order_.get([this] { return ByteOrder(lookup(), detokenizer_.token_bytes()); });
  }

 private:
  TOKLOAD_COLD static Result<std::shared_ptr<const Pipeline>> assemble(Spec&& spec,
                                                                       TableStore&& store,
                                                                       Keep keep) {
    const FoldedStages folded = fold_stages(spec);
    TOKLOAD_ASSIGN(Stages stages, Stages::make(folded));
    TOKLOAD_ASSIGN(AddedTokens added, AddedTokens::make(spec, folded, stages));
    TOKLOAD_ASSIGN(Framing framing,
                   Framing::make(spec.processors,
                                 std::max<std::size_t>(spec.vocab_size(), spec.model_vocab_size)));
    TOKLOAD_ASSIGN(Detokenizer detokenizer, Detokenizer::make(spec, std::move(added.as_decoded)));
    TOKLOAD_ASSIGN(
        BuiltModel model,
        ModelMaker::make(spec, folded.surface, leaves_text_whole(folded, spec.model), store));
    auto* bpe = std::get_if<spec::Bpe>(&spec.model);
    if (bpe != nullptr && keep == Keep::WhatRuns) bpe->merges = {};
    return std::shared_ptr<const Pipeline>(
        new Pipeline(std::move(spec), std::move(store), std::move(stages), std::move(added),
                     std::move(model), folded.surface, std::move(framing), std::move(detokenizer)));
  }

  TOKLOAD_COLD Pipeline(Spec&& spec, TableStore&& store, Stages&& stages, AddedTokens&& added,
                        BuiltModel&& model, Surface surface, Framing&& framing,
                        Detokenizer&& detokenizer)
      : spec_(std::move(spec)),
        store_(std::move(store)),
        encoder_{std::move(stages), std::move(added), WordEncoder(std::move(model)), surface,
                 ill_formed_in(spec_)},
        framing_(std::move(framing)),
        detokenizer_(std::move(detokenizer)),
        info_(describe(spec_, framing_)) {
    info_.adds_prefix_space =
        encoder_.stages.pieces_of("a", false) != encoder_.stages.pieces_of("a", true);
    info_.strips_prefix_space = detokenizer_.strips_prefix_space();
  }

  /// Whether the model gets long stretches of text, and not words. A Unigram path runs on across a
  /// safe cut, so for it there must be no other cut.
  TOKLOAD_COLD static bool leaves_text_whole(const FoldedStages& folded, const spec::Model& model) {
    return std::all_of(folded.pre_tokenizers.begin(), folded.pre_tokenizers.end(),
                       [&](const spec::PreTokenizer& stage) {
                         if (const auto* metaspace = std::get_if<spec::Metaspace>(&stage))
                           return !metaspace->split;
                         return folded.in_normalizer && std::holds_alternative<spec::Bpe>(model);
                       });
  }

  TOKLOAD_COLD static IllFormed ill_formed_in(const Spec& spec) {
    if (spelling_of(spec) == Spelling::ByteLevel) return IllFormed::KeptAsBytes;
    const bool from_piece =
        !spec.normalizers.empty() &&
        std::holds_alternative<spec::SentencePieceNormalizer>(spec.normalizers[0]);
    return from_piece ? IllFormed::ReplacedByByte : IllFormed::ReplacedBySequence;
  }

  Spec spec_;
  TableStore store_;
  Encoder encoder_;
  Framing framing_;
  Detokenizer detokenizer_;
  Info info_;
  Lazy<SafeCuts> safe_cuts_;
  Lazy<Markup> markup_;
  Lazy<TokenLookup> lookup_;
  Lazy<ByteOrder> byte_order_;
};

}  // namespace tokload::TOKLOAD_DETAIL
