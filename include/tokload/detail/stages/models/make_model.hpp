#pragma once

#include <memory>
#include <optional>

#include "tokload/detail/stages/models/bpe.hpp"
#include "tokload/detail/stages/models/junctions.hpp"
#include "tokload/detail/stages/models/live_merges.hpp"
#include "tokload/detail/stages/models/plamo.hpp"
#include "tokload/detail/stages/models/renumbered.hpp"
#include "tokload/detail/stages/models/unigram.hpp"
#include "tokload/detail/stages/models/word_level.hpp"
#include "tokload/detail/stages/models/word_piece.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct BuiltModel {
  std::unique_ptr<const Model> model;
  Strings forms;
  TokenId unk = kNoToken;
  /// Set if pieces may be cut into words before the model gets them.
  std::optional<Junctions> junctions;
  /// Set if those words are not independent, but continue one path.
  const Unigram* path = nullptr;
  /// Set if that is what `model` is. A path then gives pieces, and not ids.
  const Renumbered* renumbered = nullptr;
};

/// Builds the model for a Spec.
class ModelMaker {
 public:
  /// `wants_junctions` says that nothing before the model cuts the text into words.
  TOKLOAD_COLD static Result<BuiltModel> make(const Spec& spec, Surface surface,
                                              bool wants_junctions, TableStore& store) {
    const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
    const bool by_score = bpe != nullptr && bpe->order == spec::Bpe::Order::Scores;
    const spec::Vocabulary spelled =
        by_score ? with_every_character(spec.model_vocabulary(), store) : spec.model_vocabulary();
    const SurfaceVocabulary vocabulary(spelled, surface, store);
    ModelMaker maker(vocabulary, spec.model_vocabulary().size(),
                     wants_junctions && surface == Surface::Spaces);
    std::visit([&](const auto& model) { maker.add(model); }, spec.model);
    TOKLOAD_TRY(maker.status_);
    if (spec.renumbering) maker.renumber(spec);
    return std::move(maker.made_);
  }

 private:
  ModelMaker(const SurfaceVocabulary& vocabulary, std::size_t real_size, bool wants_junctions)
      : vocabulary_(vocabulary), real_size_(real_size), wants_junctions_(wants_junctions) {
    made_.forms = vocabulary.forms();
  }

  void add(const spec::WordPiece& model) {
    set(new WordPiece(model, vocabulary_), model.unk);
    if (model.is_plain_longest_match() && vocabulary_.surface() == Surface::Bytes)
      made_.junctions.emplace(vocabulary_, Junctions::Ties{false, {}, true});
  }
  TOKLOAD_COLD void add(const spec::WordLevel& model) {
    set(new WordLevel(model, vocabulary_), model.unk);
  }

  TOKLOAD_COLD void add(const spec::Unigram& model) {
    if (model.dialect == spec::Unigram::Dialect::Plamo) {
      made_.junctions.emplace(vocabulary_, Junctions::Ties{});
      return set(new Plamo(vocabulary_), kNoToken);
    }
    const auto* unigram = new Unigram(model, vocabulary_);
    set(unigram, model.unk);
    if (!wants_junctions_ || model.unk == kNoToken) return;
    const bool matches_unk = model.dialect == spec::Unigram::Dialect::Tokenizers;
    made_.junctions.emplace(vocabulary_,
                            Junctions::Ties{!knows_every_byte(model.byte_fallback, false),
                                            matches_unk ? made_.forms[to_u32(model.unk)] : ""});
    made_.path = unigram;
  }

  void add(const spec::Bpe& model) {
    RankedMerges merges(model, vocabulary_.spelled());
    const bool has_affixes = !model.continuing_prefix.empty() || !model.end_suffix.empty();
    if (vocabulary_.store().is_for_file() && !has_affixes && !merges_stand_ins(model, merges))
      merges.keep_only(LiveMerges::among(merges));
    set(new Bpe(model, vocabulary_, merges, real_size_), model.unk);
    status_ = std::move(merges.status);
    if (!wants_junctions_ || model.ignore_merges) return;
    const bool complete = knows_every_byte(model.byte_fallback, true);
    // A character that is dropped would bring any two others together.
    if ((complete || model.unk != kNoToken) && !merges_stand_ins(model, merges)) {
      made_.junctions.emplace(vocabulary_, Junctions::Ties{!complete, {}});
    }
  }

  void renumber(const Spec& spec) {
    made_.renumbered = new Renumbered(std::move(made_.model), made_.unk, spec);
    set(made_.renumbered, made_.renumbered->id_of(made_.unk));
    made_.forms = spec.vocabulary.spellings();
  }

  void set(const Model* model, TokenId unk) {
    made_.model.reset(model);
    made_.unk = unk;
  }

  [[nodiscard]] TOKLOAD_COLD bool knows_every_byte(bool byte_fallback,
                                                   bool ascii_may_be_text) const {
    const std::array<TokenId, 256> ids = vocabulary_.byte_tokens(byte_fallback);
    for (std::size_t byte = 0; byte < 256; ++byte) {
      if (ids[byte] != kNoToken) continue;
      const std::string text(1, static_cast<char>(byte));
      if (!ascii_may_be_text || byte >= 0x80 || vocabulary_.spelled().find(text) == kNoToken)
        return false;
    }
    return true;
  }

  /// Whether unk or a byte token merges, which would join characters that no spelling shows.
  [[nodiscard]] TOKLOAD_NOINLINE bool merges_stand_ins(const spec::Bpe& model,
                                                       RankedMerges& merges) const {
    const auto find_any = [&] {
      Buffer<std::uint8_t> stands_in(vocabulary_.size(), 0);
      for (const TokenId id : vocabulary_.byte_tokens(model.byte_fallback)) {
        if (id != kNoToken) stands_in[to_u32(id)] = 1;
      }
      if (model.unk != kNoToken) stands_in[to_u32(model.unk)] = 1;
      unsigned any = 0;
      for (const spec::Merge merge : merges.list())
        any |= unsigned{stands_in[to_u32(merge.left)]} | stands_in[to_u32(merge.right)];
      return Buffer<std::uint8_t>(1, static_cast<std::uint8_t>(any));
    };
    return vocabulary_.store().get<std::uint8_t>(
               "merges.stand_ins", find_any,
               [](const auto& flag) { return flag.size() == 1; })[0] != 0;
  }

  /// SentencePiece merges strings, so a character that is no token can still be part of one. Such
  /// characters get ids after the real ones.
  TOKLOAD_COLD static spec::Vocabulary with_every_character(const spec::Vocabulary& vocabulary,
                                                            TableStore& store) {
    // A stored list is believed only if it is empty, as it nearly always is.
    const Table<char32_t> missing = store.get<char32_t>(
        "symbols.missing", [&] { return missing_characters(vocabulary); },
        [](const auto& codes) { return codes.empty(); });
    if (missing.empty() || vocabulary.size() + missing.size() > limits::kTokens) return vocabulary;

    StringsBuilder spellings;
    spellings.bytes = vocabulary.spellings().bytes.copy();
    spellings.offsets = vocabulary.spellings().offsets.copy();
    spellings.bytes.resize(spellings.offsets.back());
    Buffer<TokenKind> kinds = vocabulary.kinds.copy();
    Buffer<double> scores = vocabulary.scores.copy();
    for (const char32_t code : missing) {
      char bytes[4];
      spellings.push_back({bytes, utf8::encode(code, bytes)});
      kinds.push_back(TokenKind::Normal);
      scores.push_back(0);
    }
    return spec::index_vocabulary(std::move(spellings).finish(), std::move(kinds),
                                  std::move(scores));
  }

  TOKLOAD_NOINLINE static Buffer<char32_t> missing_characters(const spec::Vocabulary& vocabulary) {
    Buffer<char32_t> missing;
    Buffer<std::uint64_t> seen(utf8::kLastCode / 64 + 1, 0);
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      if (!is_mergeable(vocabulary.kinds[id])) continue;
      for (std::string_view rest = vocabulary.spellings()[id]; !rest.empty();) {
        const utf8::Char next = utf8::decode(rest.data());
        if ((seen[next.code / 64] >> next.code % 64 & 1) == 0) {
          seen[next.code / 64] |= std::uint64_t{1} << next.code % 64;
          if (vocabulary.index.find_padded(rest.substr(0, next.size)) == kNoToken)
            missing.push_back(next.code);
        }
        rest.remove_prefix(next.size);
      }
    }
    return missing;
  }

  const SurfaceVocabulary& vocabulary_;
  std::size_t real_size_;
  bool wants_junctions_;
  BuiltModel made_;
  Status status_;
};

}  // namespace tokload::TOKLOAD_DETAIL
