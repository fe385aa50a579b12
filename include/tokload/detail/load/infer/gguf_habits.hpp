// What a GGUF's model does around a text, where its converter has left that out or got it wrong.
#pragma once

#include "tokload/detail/load/gguf/tokens.hpp"
#include "tokload/detail/load/infer/known_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// Whether a model with U+2581 for a space puts one before the text, if no key says.
inline bool usually_prefixes(Keys& keys) {
  return !architecture_has(keys, families::kNoPrefixSpace);
}

/// Whether add_bos_token is false for a model that adds BOS. The first conversions of Gemma 4 say
/// so. Ollama says so whenever tokenizer_config.json leaves it to the post-processor.
inline bool denies_bos_wrongly(Keys& keys, Model model, const Spec& spec) {
  if (keys.flag("add_bos_token", true)) return false;
  if (model == Model::Gemma4) return true;
  if (!has_ids_as_scores(keys) || spec.roles.bos == kNoToken) return false;
  if (architecture_has(keys, families::kNeedsBos)) return true;
  const KnownVocabulary* known = recognise(spec);
  return known != nullptr && known->family->has(families::kAddsBos);
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
