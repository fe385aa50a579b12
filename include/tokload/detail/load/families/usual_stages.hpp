// The stages that tokenizers of each sort have, for formats that do not store them.
#pragma once

#include <string>
#include <string_view>

#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/families/parts.hpp"
#include "tokload/detail/load/families/pre_table.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr std::string_view kEndOfWord = "</w>";
inline constexpr std::string_view kUsualUnkSurface = " \xE2\x81\x87 ";  // U+2047
using families::kBertRoles;

TOKLOAD_COLD TOKLOAD_NOINLINE inline spec::Replace replace_text(std::string_view text,
                                                                std::string_view content) {
  return {{std::string(text), spec::Pattern::Syntax::Literal}, std::string(content)};
}

inline spec::Replace replace_matches(std::string pattern, std::string_view content) {
  return {{std::move(pattern), spec::Pattern::Syntax::Oniguruma}, std::string(content)};
}

/// The decoders of tokenizer.json for a SentencePiece-style vocabulary.
TOKLOAD_COLD inline void add_space_mark_decoders(Spec& spec, bool strips_prefix) {
  spec.decoders.push_back(replace_text(utf8::kSpaceMark, " "));
  spec.decoders.push_back(spec::ByteFallback{});
  spec.decoders.push_back(spec::Fuse{});
  if (strips_prefix) spec.decoders.push_back(spec::StripDecoder{" ", 1, 0});
}

TOKLOAD_COLD inline void add_sentencepiece_normalizer(Spec& spec,
                                                      spec::SentencePieceNormalizer normalizer) {
  const bool escapes = normalizer.spaces_get_escaped;
  spec.normalizers.push_back(std::move(normalizer));
  if (escapes) spec.normalizers.push_back(replace_text(" ", utf8::kSpaceMark));
}

inline spec::Bpe scored_bpe(TokenId unk, bool byte_fallback) {
  spec::Bpe bpe;
  bpe.order = spec::Bpe::Order::Scores;
  bpe.unk = unk;
  bpe.fuse_unk = true;
  bpe.byte_fallback = byte_fallback;
  return bpe;
}

TOKLOAD_COLD inline void add_step(Spec& spec, pre::Op op, std::string_view pattern_text) {
  using pre::Op;
  const spec::Pattern pattern{std::string(pattern_text), op == Op::SplitAsTiktoken
                                                             ? spec::Pattern::Syntax::Tiktoken
                                                             : spec::Pattern::Syntax::Oniguruma};
  const auto normalize = [&spec](spec::Normalizer stage) {
    spec.normalizers.push_back(std::move(stage));
  };
  const auto cut = [&spec](spec::PreTokenizer stage) {
    spec.pre_tokenizers.push_back(std::move(stage));
  };
  switch (op) {
    case Op::End: return;
    case Op::Nfc: return normalize(spec::UnicodeForm::Nfc);
    case Op::Lowercase: return normalize(spec::Lowercase{});
    case Op::Erase:
    case Op::ToSpace: return normalize(spec::Replace{pattern, op == Op::Erase ? "" : " "});
    case Op::Split:
    case Op::SplitAsTiktoken: return cut(spec::Split{pattern});
    case Op::KeepMatches: return cut(spec::Split{pattern, spec::Behavior::Removed, true});
    case Op::Digits:
    case Op::DigitRuns: return cut(spec::Digits{op == Op::Digits});
    case Op::Punctuation: return cut(spec::Punctuation{});
    case Op::PunctuationRuns: return cut(spec::Punctuation{spec::Behavior::Contiguous});
    case Op::Gpt2: return cut(spec::ByteLevel{});
    case Op::Metaspace: return cut(spec::Metaspace{std::string(utf8::kSpaceMark)});
  }
}

/// Ends the stages of a byte-level model whose text has been cut into words.
inline void add_byte_level(Spec& spec) {
  spec.pre_tokenizers.push_back(spec::ByteLevel{false, true, false});
}

/// For a byte-level model whose words end in "</w>", which its own decoder leaves in the text.
inline void decode_word_ends(Spec& spec) {
  spec.decoders.push_back(replace_text(kEndOfWord, " "));
  spec.decoders.push_back(spec::StripDecoder{" ", 0, 1});
}

/// Gives a BPE model the stages and the options that `row` stands for.
TOKLOAD_COLD inline void add_stages(Spec& spec, const pre::Row& row) {
  bool spells_bytes = false, prefixes = false;
  for (const pre::Step& step : row.steps) {
    add_step(spec, step.op, step.pattern);
    spells_bytes |= step.op == pre::Op::Gpt2;
    prefixes |= step.op == pre::Op::Metaspace;
  }
  auto& bpe = std::get<spec::Bpe>(spec.model);
  bpe.ignore_merges |= row.has(pre::kWholeWords);
  if (row.has(pre::kSpaceMarks)) {
    spec.normalizers.push_back(replace_text(" ", utf8::kSpaceMark));
    add_space_mark_decoders(spec, prefixes);
    bpe.byte_fallback = bpe.fuse_unk = true;
  } else if (!row.has(pre::kPlainText)) {
    if (!spells_bytes) add_byte_level(spec);
    spec.decoders.push_back(spec::ByteLevel{});
  }
  if (row.has(pre::kSpaceMarks | pre::kPlainText)) bpe.unk = spec.roles.unk;
  if (row.has(pre::kEndSuffix)) {
    bpe.end_suffix = kEndOfWord;
    if (to_u32(spec.roles.unk) < spec.vocabulary.size()) bpe.unk = spec.roles.unk;
    decode_word_ends(spec);
  }
}

/// Whether a token looks like "<s>", "[CLS]" or "<|end|>", and not like a part of a text.
inline bool is_marker(std::string_view token) {
  return token.size() >= 3 && ((token.front() == '<' && token.back() == '>') ||
                               (token.front() == '[' && token.back() == ']'));
}

/// BERT's model and stages, but not its framing.
TOKLOAD_COLD inline void add_bert_stages(Spec& spec, spec::BertNormalizer normalizer) {
  spec.model = spec::WordPiece{spec.roles.unk, "##"};
  spec.normalizers.push_back(normalizer);
  spec.pre_tokenizers.push_back(spec::BertPreTokenizer{});
  spec.decoders.push_back(spec::WordPieceDecoder{"##"});
}

}  // namespace tokload::TOKLOAD_DETAIL
