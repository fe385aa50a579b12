// Makes the tokenizer of a model that has no vocabulary file, as its ids are bytes or code points.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tokload/detail/load/characters/reader.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace no_vocabulary {

TOKLOAD_COLD inline Status add_bytes(Spec& spec, const Family& row) {
  VocabularyBuilder builder(512, 1024);
  for (const SpecialTokens& token :
       row.head != nullptr ? row.head->tokens : Span<const SpecialTokens>()) {
    TOKLOAD_TRY(builder.push_back(token.text, TokenKind::Control));
  }
  for (const char16_t letter : kByteAlphabet.char_of) {
    char spelling[4];
    TOKLOAD_TRY(builder.push_back({spelling, utf8::encode(letter, spelling)}));
  }
  TOKLOAD_ASSIGN(spec.vocabulary, std::move(builder).finish());
  // With no merges, cutting the text into words changes no id, and lets the cache serve.
  spec.pre_tokenizers.push_back(spec::ByteLevel{});
  spec.decoders.push_back(spec::ByteLevel{});
  return {};
}

TOKLOAD_COLD inline Status add_code_points(Spec& spec) {
  VocabularyBuilder builder(utf8::kLastCode + 1, 4 * std::size_t{utf8::kLastCode});
  for (char32_t code = 0; code <= utf8::kLastCode; ++code) {
    char spelling[4];
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    TOKLOAD_TRY(is_surrogate ? builder.push_back("", TokenKind::Hole)
                             : builder.push_back({spelling, utf8::encode(code, spelling)}));
  }
  TOKLOAD_ASSIGN(spec.vocabulary, std::move(builder).finish());
  spec.pre_tokenizers.push_back(words_led_by(" "));
  return {};
}

}  // namespace no_vocabulary

inline bool needs_no_vocabulary(const Family& row) {
  return row.sort == families::Sort::Bytes || row.sort == families::Sort::CodePoints;
}

/// The file is the sidecar that names the family.
TOKLOAD_COLD inline Status read_no_vocabulary(const Source& source, Spec& spec) {
  spec.format = Format::NoVocabulary;
  TOKLOAD_ASSIGN(const FamilyMatch family,
                 required_family(spec, source.sidecars, needs_no_vocabulary));
  TOKLOAD_TRY(family->sort == families::Sort::Bytes ? no_vocabulary::add_bytes(spec, *family.row)
                                                    : no_vocabulary::add_code_points(spec));
  TOKLOAD_TRY(add_special_tokens(spec, source, family));
  spec.files.erase(std::remove(spec.files.begin(), spec.files.end(), source.file.path),
                   spec.files.end());
  return add_framing(spec, source, family);
}

}  // namespace tokload::TOKLOAD_DETAIL
