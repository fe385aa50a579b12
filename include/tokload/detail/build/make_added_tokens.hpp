#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tokload/detail/build/folding.hpp"
#include "tokload/detail/encode/stages.hpp"
#include "tokload/detail/encode/token_matcher.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct BuiltAddedTokens {
  AddedTokens matchers;
  /// As they decode. `tokenizers` gives a normalized token's normalized text, and if that differs
  /// 0.23 no longer sees it as special.
  std::vector<AddedToken> as_decoded;
};

/// Makes the tokens come out of a ByteLevel decoder as the model's own bytes, or else as their
/// text.
inline void spell_for_byte_decoder(std::vector<AddedToken>& tokens,
                                   const spec::Vocabulary& vocabulary) {
  for (AddedToken& token : tokens) {
    const std::uint32_t id = to_u32(token.id);
    if (id < vocabulary.size() && vocabulary.kinds[id] != TokenKind::Hole) {
      token.content = vocabulary.spellings()[id];
    } else {
      Buffer<char> spelled;
      spell_bytes(token.content, spelled);
      token.content = view(spelled);
    }
  }
}

TOKLOAD_COLD inline Result<BuiltAddedTokens> make_added_tokens(const Spec& spec,
                                                               const FoldedStages& folded,
                                                               const Stages& stages) {
  struct List {
    StringsBuilder contents;
    std::vector<TokenMatcher::Token> tokens;
    void add(std::string_view content, TokenMatcher::Token token) {
      contents.push_back(content);
      tokens.push_back(token);
    }
    TokenMatcher finish(Edition edition) {
      return {std::move(contents).finish(), std::move(tokens), edition};
    }
  } raw, normalized;

  // SentencePiece's BPE sets user-defined pieces apart in the normalized text.
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  const bool by_score = bpe != nullptr && bpe->order == spec::Bpe::Order::Scores;
  for (TokenId id = 0; by_score && to_u32(id) < spec.vocabulary.size(); ++id) {
    if (spec.vocabulary.kinds[to_u32(id)] != TokenKind::UserDefined) continue;
    const std::string_view spelling = spec.vocabulary.spellings()[to_u32(id)];
    if (folded.in_normalizer && spelling.find(' ') != std::string_view::npos) continue;
    normalized.add(
        folded.in_normalizer ? replace_all(spelling, utf8::kSpaceMark, " ") : std::string(spelling),
        {id, false, false, false, false});
  }

  std::vector<AddedToken> as_decoded = spec.added_tokens;
  for (AddedToken& token : as_decoded) {
    const TokenMatcher::Token flags{token.id, token.special, token.single_word, token.lstrip,
                                    token.rstrip};
    if (!token.normalized || !stages.normalizes()) {
      (token.normalized ? normalized : raw).add(token.content, flags);
      continue;
    }
    TOKLOAD_ASSIGN(std::string content, stages.normalized(token.content, false));
    if (content.size() > limits::kTokenBytes) {
      return fail(ErrorCode::LimitExceeded,
                  {"added token ", quote(token.content), " is longer than ", limits::kTokenBytes,
                   " bytes once normalized"});
    }
    normalized.add(content, flags);
    if (folded.in_normalizer) content = replace_all(content, " ", utf8::kSpaceMark);
    token.special =
        token.special && (content == token.content || spec.edition != Edition::Tokenizers0);
    token.content = std::move(content);
  }
  if (decodes_bytes_directly(spec)) spell_for_byte_decoder(as_decoded, spec.vocabulary);
  return BuiltAddedTokens{{raw.finish(spec.edition), normalized.finish(spec.edition)},
                          std::move(as_decoded)};
}

}  // namespace tokload::TOKLOAD_DETAIL
