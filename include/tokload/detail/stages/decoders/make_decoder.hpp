#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "tokload/detail/regex/analysis.hpp"
#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/decoders/bpe.hpp"
#include "tokload/detail/stages/decoders/byte_fallback.hpp"
#include "tokload/detail/stages/decoders/byte_level.hpp"
#include "tokload/detail/stages/decoders/ctc.hpp"
#include "tokload/detail/stages/decoders/drop_blanks.hpp"
#include "tokload/detail/stages/decoders/fuse.hpp"
#include "tokload/detail/stages/decoders/join_with_spaces.hpp"
#include "tokload/detail/stages/decoders/metaspace.hpp"
#include "tokload/detail/stages/decoders/normalizing.hpp"
#include "tokload/detail/stages/decoders/replace.hpp"
#include "tokload/detail/stages/decoders/sentence_piece.hpp"
#include "tokload/detail/stages/decoders/strip.hpp"
#include "tokload/detail/stages/decoders/word_piece.hpp"
#include "tokload/detail/stages/normalizers/make_normalizer.hpp"

namespace tokload::TOKLOAD_DETAIL {

using Decoders = std::vector<std::unique_ptr<const Decoder>>;

/// Visits a spec::Decoder.
class DecoderMaker {
 public:
  explicit DecoderMaker(Decoders& decoders) : decoders_(decoders) {}

  Status operator()(const spec::ByteLevel&) { return add(new ByteLevelDecoder); }
  Status operator()(const spec::ByteFallback&) { return add(new ByteFallbackDecoder); }
  Status operator()(const spec::Fuse&) { return add(new FuseDecoder); }
  Status operator()(const spec::JoinWithSpaces&) { return add(new JoinWithSpacesDecoder); }
  Status operator()(const spec::DropBlanks&) { return add(new DropBlanksDecoder); }
  Status operator()(const spec::Metaspace& spec) { return add(new MetaspaceDecoder(spec)); }
  Status operator()(const spec::WordPieceDecoder& spec) { return add(new WordPieceDecoder(spec)); }
  Status operator()(const spec::BpeDecoder& spec) { return add(new BpeDecoder(spec)); }
  Status operator()(const spec::StripDecoder& spec) { return add(new StripDecoder(spec)); }
  Status operator()(const spec::CtcDecoder& spec) { return add(new CtcDecoder(spec)); }

  TOKLOAD_COLD Status operator()(const spec::Replace& spec) {
    if (spec.pattern.syntax == spec::Pattern::Syntax::Literal) {
      return add(new ReplaceDecoder(spec.pattern.text, spec.content));
    }
    TOKLOAD_ASSIGN(const regex::Tree tree, parse(spec.pattern));
    if (std::optional<std::string> literal = regex::as_literal(tree)) {
      return add(new ReplaceDecoder(*std::move(literal), spec.content));
    }
    return add_normalizer(spec, reach_of(tree));
  }

  TOKLOAD_COLD Status operator()(const spec::SentencePieceDecoder& spec) {
    TOKLOAD_TRY(add(new SentencePieceDecoder(spec)));
    return spec.denormalizer ? add_normalizer(*spec.denormalizer, std::nullopt) : Status();
  }

 private:
  Status add(const Decoder* decoder) {
    decoders_.push_back(std::unique_ptr<const Decoder>(decoder));
    return {};
  }

  Status add_normalizer(const spec::Normalizer& spec, std::optional<std::size_t> reach) {
    std::vector<std::unique_ptr<const Normalizer>> normalizers;
    TOKLOAD_TRY(make_normalizer(spec, normalizers));
    for (std::unique_ptr<const Normalizer>& normalizer : normalizers) {
      TOKLOAD_TRY(add(new NormalizingDecoder(std::move(normalizer), reach)));
    }
    return {};
  }

  /// The length of a pattern that is so many characters at the very start of a text.
  TOKLOAD_COLD static std::optional<std::size_t> reach_of(const regex::Tree& tree) {
    using regex::Anchor, regex::Kind;
    if (regex::starts_of(tree) != regex::Starts::AtFirstPosition) return std::nullopt;
    std::size_t length = 0;
    for (const regex::Tree& item : regex::parts_of(tree, Kind::Sequence)) {
      const bool is_start = item.kind == Kind::Anchor &&
                            (item.anchor == Anchor::TextStart || item.anchor == Anchor::LineStart);
      const bool looks_back = item.kind == Kind::LookBehind && item.child().kind == Kind::Set;
      if (item.kind == Kind::Set) {
        ++length;
      } else if (length != 0 || !(is_start || looks_back)) {
        return std::nullopt;
      }
    }
    return length;
  }

  Decoders& decoders_;
};

/// Appends the decoders that do what `spec` says.
inline Status make_decoder(const spec::Decoder& spec, Decoders& decoders) {
  return std::visit(DecoderMaker(decoders), spec);
}

}  // namespace tokload::TOKLOAD_DETAIL
