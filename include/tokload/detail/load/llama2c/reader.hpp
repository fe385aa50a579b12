// Reads llama2.c's tokenizer.bin: the length of the longest token, and then the score, the length
// and the text of each piece of a SentencePiece model. All else about that model is lost.
// ExecuTorch's files of that name have a longer header.
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/discover/sniff.hpp"
#include "tokload/detail/load/families/usual_framing.hpp"
#include "tokload/detail/load/gguf/metadata.hpp"
#include "tokload/detail/load/infer/piece_scores.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace llama2c {

inline constexpr std::size_t kSpecialPieces = 3;  // unk, BOS and EOS come first.

/// Adds the next piece as its model spelled it. The first exports wrote the 256 byte pieces as the
/// characters of their numbers, and `bare_bytes` counts those so far.
inline Status add_piece(std::string_view text, unsigned& bare_bytes, VocabularyBuilder& builder) {
  const std::size_t id = builder.size();
  if (id == 0) return builder.push_back(text, TokenKind::Unknown);
  if (id < kSpecialPieces)
    return builder.push_back(replace_all(text, "\n", ""), TokenKind::Control);
  if (bare_bytes == 0 ? text == std::string_view("\0", 1) : bare_bytes < 256)
    return builder.push_back(byte_token(static_cast<std::uint8_t>(bare_bytes++)), TokenKind::Byte);
  return builder.push_back(replace_all(text, " ", utf8::kSpaceMark),
                           parse_byte_token(text) ? TokenKind::Byte : TokenKind::Normal);
}

inline Result<spec::Vocabulary> read_pieces(std::string_view bytes) {
  VocabularyBuilder builder(bytes.size() / 13, bytes.size() * 2 / 3);
  gguf::Cursor cursor(bytes);
  std::uint32_t stated_size = 0;
  if (sniffing::is_executorch_llama2c(bytes)) {
    stated_size = cursor.number<std::uint32_t>();
    if (cursor.number<std::uint32_t>() != 1 || cursor.number<std::uint32_t>() != 2)
      return fail(ErrorCode::Unsupported, {"has other ids than 1 and 2 for BOS and EOS"});
  }
  cursor.number<std::uint32_t>();
  unsigned bare_bytes = 0;
  while (!cursor.rest().empty()) {
    const auto score = static_cast<double>(cursor.number<float>());
    const std::string_view text = cursor.take(cursor.number<std::uint32_t>());
    if (!cursor.ok() || text.empty() || !std::isfinite(score))
      return fail(ErrorCode::Malformed, {"is cut off or damaged at token ", builder.size()});
    builder.push_score(score);
    TOKLOAD_TRY(add_piece(text, bare_bytes, builder));
  }
  if (builder.size() < stated_size)
    return fail(ErrorCode::Malformed,
                {"is cut off at token ", builder.size(), " of ", stated_size});
  return std::move(builder).finish();
}

}  // namespace llama2c

TOKLOAD_COLD inline Status read_llama2c(const Source& source, Spec& spec) {
  spec.format = Format::Llama2c;
  TOKLOAD_TRY(source.file.check_size());
  spec::Vocabulary& vocabulary = spec.vocabulary;
  TOKLOAD_ASSIGN(vocabulary, llama2c::read_pieces(source.file.bytes));
  // BPE lists its single characters last.
  if (vocabulary.size() <= llama2c::kSpecialPieces ||
      vocabulary.find(utf8::kSpaceMark) == kNoToken) {
    return fail(ErrorCode::Malformed,
                {"is cut off: it has ", vocabulary.size(), " tokens, and none is a space"},
                {Remedy::FetchAgain, "download it again"});
  }
  Buffer<TokenKind> kinds = vocabulary.kinds.copy();
  restore_user_defined(vocabulary, kinds);
  vocabulary.kinds = std::move(kinds);
  spec.roles.unk = 0, spec.roles.bos = 1, spec.roles.eos = 2;
  std::vector<TokenRequest> special;
  for (std::size_t id = 0; id < llama2c::kSpecialPieces; ++id)
    special.push_back(special_token(vocabulary.spellings()[id], static_cast<TokenId>(id)));
  TOKLOAD_TRY(add_tokens(spec, std::move(special)));

  const bool has_bytes = vocabulary.find(byte_token(0)) != kNoToken;
  spec.model = scored_bpe(spec.roles.unk, has_bytes);
  if (has_log_probabilities(vocabulary))
    spec.model = spec::Unigram{spec::Unigram::Dialect::SentencePiece, spec.roles.unk, has_bytes};
  // Llama 2 keeps runs of spaces. The models that llama2.c trains do not, and so learn none.
  // ExecuTorch keeps them for every model.
  spec::SentencePieceNormalizer normalizer;
  normalizer.remove_extra_whitespaces =
      !sniffing::is_executorch_llama2c(source.file.bytes) &&
      vocabulary.find(concat({utf8::kSpaceMark, utf8::kSpaceMark})) == kNoToken;
  if (normalizer.remove_extra_whitespaces)
    spec.notes.push_back("Extra spaces are removed, as no token is a run of spaces.");
  spec.decoders.push_back(spec::SentencePieceDecoder{
      std::string(kUsualUnkSurface), true, normalizer.remove_extra_whitespaces, {}});
  add_sentencepiece_normalizer(spec, std::move(normalizer));
  add_plain_framing(spec, true, false, "in llama2.c");
  return apply_options(spec, source.options);
}

}  // namespace tokload::TOKLOAD_DETAIL
