// From a normalizer's description to the steps that run it.
#pragma once

#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/normalizers/bert_normalizer.hpp"
#include "tokload/detail/stages/normalizers/byte_level.hpp"
#include "tokload/detail/stages/normalizers/lowercase.hpp"
#include "tokload/detail/stages/normalizers/nmt.hpp"
#include "tokload/detail/stages/normalizers/precompiled.hpp"
#include "tokload/detail/stages/normalizers/prepend.hpp"
#include "tokload/detail/stages/normalizers/replace.hpp"
#include "tokload/detail/stages/normalizers/sentence_piece.hpp"
#include "tokload/detail/stages/normalizers/strip.hpp"
#include "tokload/detail/stages/normalizers/strip_accents.hpp"
#include "tokload/detail/stages/normalizers/unicode_form.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace normalizers {

class Maker {
 public:
  Maker(std::vector<std::unique_ptr<const Normalizer>>& steps, Edition edition)
      : steps_(steps), edition_(edition) {}

  Status operator()(spec::UnicodeForm form) { return add(new UnicodeForm(form, edition_)); }
  Status operator()(spec::Lowercase) { return add(new Lowercase(edition_)); }
  Status operator()(spec::StripAccents) { return add(new StripAccents); }
  Status operator()(spec::Nmt) { return add(new Nmt); }
  Status operator()(spec::ByteLevel) { return add(new ByteLevel); }
  Status operator()(spec::Strip sides) { return add(new Strip(sides)); }
  Status operator()(const spec::Prepend& spec) { return add(new Prepend(spec.text)); }
  Status operator()(spec::BertNormalizer spec) { return add(new BertNormalizer(spec, edition_)); }

  TOKLOAD_COLD Status operator()(const spec::Replace& spec) {
    TOKLOAD_ASSIGN(const regex::Tree tree, parse(spec.pattern));
    TOKLOAD_ASSIGN(Regex pattern, compile(spec.pattern, tree));
    const bool inserts =
        regex::can_match_empty(tree) && regex::starts_of(tree) == regex::Starts::Anywhere;
    CharSet seen = inserts || regex::has_word_boundary(tree) ? ~CharSet() : regex::alphabet(tree);
    return add(new Replace(std::move(pattern), std::move(seen), spec.content));
  }

  TOKLOAD_COLD Status operator()(const spec::Precompiled& spec) {
    TOKLOAD_ASSIGN(Charsmap map, Charsmap::parse(spec.charsmap));
    return add(new Precompiled(std::move(map)));
  }

  Status operator()(const spec::SentencePieceNormalizer& spec) {
    TOKLOAD_ASSIGN(Charsmap map, Charsmap::parse(spec.charsmap));
    return add(new SentencePiece(spec, std::move(map)));
  }

 private:
  TOKLOAD_NOINLINE Status add(const Normalizer* step) {
    steps_.push_back(std::unique_ptr<const Normalizer>(step));
    return {};
  }

  std::vector<std::unique_ptr<const Normalizer>>& steps_;
  Edition edition_;
};

}  // namespace normalizers

/// Appends the one step that does what `spec` says.
TOKLOAD_COLD inline Status make_normalizer(const spec::Normalizer& spec,
                                           std::vector<std::unique_ptr<const Normalizer>>& steps,
                                           Edition edition = Edition::Tokenizers0) {
  return std::visit(normalizers::Maker(steps, edition), spec);
}

}  // namespace tokload::TOKLOAD_DETAIL
