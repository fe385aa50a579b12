// Recognises a published vocabulary by its tokens, and supplies the special ones that go with it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/families/known_vocabularies.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace recognising {

/// Not the tables' hash, which is free to change.
inline std::uint64_t fingerprint(std::string_view padded) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < padded.size(); at += 8) {
    hash ^= load<std::uint64_t>(padded.data() + at) & low_bits(8 * (padded.size() - at));
    hash *= 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

/// A vocabulary that goes on with ordinary tokens is another tokenizer.
inline bool goes_on(const spec::Vocabulary& vocabulary, std::size_t end) {
  for (std::size_t id = end; id < vocabulary.size(); ++id) {
    if (vocabulary.kinds[id] == TokenKind::Normal && !is_marker(vocabulary.spellings()[id])) {
      return true;
    }
  }
  return false;
}

}  // namespace recognising

/// Null unless every ordinary token is that of a published vocabulary.
TOKLOAD_NOINLINE inline const KnownVocabulary* recognise(const Spec& spec) {
  using families::Scope;
  const Strings& spellings = spec.vocabulary.spellings();
  for (const KnownVocabulary& known : families::kKnown) {
    if (known.end > spellings.size() ||
        (known.scope == Scope::RankFile && spec.format != Format::Tiktoken) ||
        (known.scope == Scope::Gguf && spec.format != Format::Gguf)) {
      continue;
    }
    const std::uint32_t begin = spellings.offsets[known.first];
    if (spellings.offsets[known.end] - begin == known.bytes &&
        !recognising::goes_on(spec.vocabulary, known.end) &&
        recognising::fingerprint({spellings.bytes.data() + begin, known.bytes}) == known.hash) {
      return &known;
    }
  }
  return nullptr;
}

/// The row with the same tokens as `known` that is of the `wanted` family, or else `known`.
inline const KnownVocabulary* variant_of(const KnownVocabulary* known, const Family* wanted) {
  for (const KnownVocabulary& other : families::kKnown) {
    if (known != nullptr && other.hash == known->hash && other.family == wanted) return &other;
  }
  return known;
}

/// The publisher's special tokens, but for those whose id the file gives to another token.
TOKLOAD_COLD inline std::vector<TokenRequest> special_tokens_of(
    const KnownVocabulary& known, const spec::Vocabulary& vocabulary) {
  std::vector<TokenRequest> requests;
  std::size_t id = known.end;
  const auto add = [&](std::string_view content) {
    if (id >= vocabulary.size() || vocabulary.kinds[id] == TokenKind::Hole ||
        vocabulary.spellings()[id] == content) {
      requests.push_back(special_token(content, static_cast<TokenId>(id)));
    }
    ++id;
  };
  for (const SpecialTokens& run : known.special_tokens) {
    if (run.id != kNoToken) id = to_u32(run.id);
    for (const std::string& content : run.contents()) add(content);
  }
  return requests;
}

}  // namespace tokload::TOKLOAD_DETAIL
