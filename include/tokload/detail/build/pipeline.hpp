#pragma once

#include <memory>

#include "tokload/detail/build/describe.hpp"
#include "tokload/detail/build/make_added_tokens.hpp"
#include "tokload/detail/build/make_stages.hpp"
#include "tokload/detail/decode/detokenizer.hpp"
#include "tokload/detail/encode/encoder.hpp"
#include "tokload/detail/vocabulary/byte_order.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// How much of its Spec a Pipeline keeps.
enum class Keep : std::uint8_t {
  WholeSpec,  ///< To write it out again.
  WhatRuns,   ///< Not the list of merges, which is a fifth of the memory and is in a table by then.
};

/// All that is built from a Spec, and so all that a Tokenizer is.
class Pipeline {
 public:
  /// Takes tables from `store` where it has them.
  static Result<std::shared_ptr<const Pipeline>> build(Spec spec, TableStore store = {},
                                                       Keep keep = Keep::WholeSpec) {
    Result<Parts> parts = make_parts(spec, store);
    if (!parts) return in_file(spec.files.empty() ? "tokenizer" : spec.files[0], parts.error());
    auto* bpe = std::get_if<spec::Bpe>(&spec.model);
    if (bpe != nullptr && keep == Keep::WhatRuns) bpe->merges = {};
    return std::shared_ptr<const Pipeline>(
        new Pipeline(std::move(spec), std::move(store), std::move(*parts)));
  }

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const TableStore& tables() const { return store_; }
  [[nodiscard]] const Info& info() const { return info_; }
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  [[nodiscard]] const Encoder& encoder_for(const EncodeOptions& options) const {
    return options.target && target_ != nullptr ? target_->encoder_ : encoder_;
  }
  /// What a model writes is target text.
  [[nodiscard]] const Detokenizer& detokenizer() const {
    return target_ != nullptr ? target_->detokenizer_ : detokenizer_;
  }
  [[nodiscard]] const Strings& token_bytes() const { return detokenizer_.token_bytes(); }
  [[nodiscard]] const TokenTable& tokens() const { return tokens_; }
  [[nodiscard]] const ByteOrder& byte_order() const {
    return byte_order_.get([this] { return ByteOrder(tokens_, detokenizer_.token_bytes()); });
  }

 private:
  /// The parts whose making can fail.
  struct Parts {
    Stages stages;
    BuiltAddedTokens added;
    Surface surface;
    BuiltModel model;
    Framing framing;
    DecoderChain decoders;
    std::shared_ptr<const Pipeline> target;
  };

  TOKLOAD_COLD static Result<Parts> make_parts(const Spec& spec, TableStore& store) {
    const FoldedStages folded = fold_stages(spec);
    TOKLOAD_ASSIGN(Stages stages, make_stages(folded, spec.edition));
    TOKLOAD_ASSIGN(BuiltAddedTokens added, make_added_tokens(spec, folded, stages));
    TOKLOAD_ASSIGN(Framing framing, Framing::make(spec.processors, id_count(spec)));
    TOKLOAD_ASSIGN(DecoderChain decoders, DecoderChain::make(spec.decoders));
    TOKLOAD_ASSIGN(
        BuiltModel model,
        ModelMaker::make(spec, folded.surface, leaves_text_whole(folded, spec.model), store));
    std::shared_ptr<const Pipeline> target;
    if (spec.target != nullptr) {
      TOKLOAD_ASSIGN(target, build(*spec.target));
    }
    return Parts{std::move(stages),  std::move(added),    folded.surface,   std::move(model),
                 std::move(framing), std::move(decoders), std::move(target)};
  }

  TOKLOAD_COLD Pipeline(Spec&& spec, TableStore&& store, Parts&& parts)
      : spec_(std::move(spec)),
        store_(std::move(store)),
        tokens_(spec_, std::move(parts.added.as_decoded)),
        info_(describe(spec_, tokens_, parts.framing)),
        encoder_{spec_,
                 info_,
                 tokens_,
                 ill_formed_in(spec_),
                 std::move(parts.added.matchers),
                 std::move(parts.stages),
                 parts.surface,
                 WordEncoder(std::move(parts.model)),
                 std::move(parts.framing)},
        detokenizer_(std::move(parts.decoders), tokens_, id_count(spec_),
                     Transcripts(spec_, tokens_)),
        target_(std::move(parts.target)) {
    info_.adds_prefix_space =
        encoder_.stages.pieces_of("a", false) != encoder_.stages.pieces_of("a", true);
    info_.strips_prefix_space = detokenizer_.strips_prefix_space();
  }

  /// The tokens, and the model's rows of padding after them.
  static std::size_t id_count(const Spec& spec) {
    return std::max(spec.vocab_size(), spec.model_vocab_size);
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

  static IllFormed ill_formed_in(const Spec& spec) {
    if (spelling_of(spec) == Spelling::ByteLevel) return IllFormed::KeptAsBytes;
    const bool from_piece =
        !spec.normalizers.empty() &&
        std::holds_alternative<spec::SentencePieceNormalizer>(spec.normalizers[0]);
    return from_piece ? IllFormed::ReplacedByByte : IllFormed::ReplacedBySequence;
  }

  Spec spec_;
  TableStore store_;
  TokenTable tokens_;
  Info info_;
  Encoder encoder_;
  Detokenizer detokenizer_;
  std::shared_ptr<const Pipeline> target_;
  Lazy<ByteOrder> byte_order_;
};

}  // namespace tokload::TOKLOAD_DETAIL
