#pragma once

#include <utility>

#include "tokload/detail/encode/chosen_framings.hpp"
#include "tokload/detail/encode/markup.hpp"
#include "tokload/detail/encode/safe_cuts.hpp"
#include "tokload/detail/encode/stages.hpp"
#include "tokload/detail/encode/token_matcher.hpp"
#include "tokload/detail/encode/word_encoder.hpp"
#include "tokload/detail/stages/processors/framing.hpp"
#include "tokload/detail/support/lazy.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What becomes of bytes that are not UTF-8.
enum class IllFormed : std::uint8_t {
  KeptAsBytes,
  ReplacedBySequence,  ///< One U+FFFD for each broken character, as Unicode advises.
  ReplacedByByte,      ///< One for each byte, as SentencePiece does it.
};

/// All that a tokenizer encodes with. It is part of a Pipeline, which owns what it refers to.
struct Encoder {
  const Spec& spec;
  const Info& info;
  const TokenTable& tokens;

  // In the order in which a text meets them.
  IllFormed ill_formed;
  AddedTokens added;
  Stages stages;
  Surface surface;
  WordEncoder words;
  Framing framing;

  // What few programs need is built on first use.
  Lazy<SafeCuts> lazy_safe_cuts{};
  Lazy<Markup> lazy_markup{};
  ChosenFramings chosen_framings{};

  /// `framing`, unless the call chooses a language or the like.
  [[nodiscard]] Result<const Framing*> framing_for(const EncodeOptions& options) const {
    const bool chooses = !options.language.empty() || !options.task.empty() || options.timestamps;
    if (!chooses && !(options.target && spec.languages)) return &framing;
    return spec.languages ? chosen_framings.get(*spec.languages, options)
                          : chosen_framings.get({}, options);
  }

  /// Whether special tokens match in a text that is not in segments.
  [[nodiscard]] bool parses_special(const EncodeOptions& options) const {
    return options.parse_special && !spec.splits_special;
  }

  [[nodiscard]] const SafeCuts& safe_cuts() const {
    return lazy_safe_cuts.get([this] { return SafeCuts(stages, added, words.built()); });
  }
  [[nodiscard]] const Markup& markup() const {
    return lazy_markup.get([this] { return Markup(spec, info); });
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
