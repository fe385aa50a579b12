// Gives added tokens their ids, whichever file or option names them.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/text_lines.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A wish to add a token. Its id is the one that the source states, or kNoToken.
struct TokenRequest : AddedToken {
  bool sets_flags = true;  ///< If not, a token that was added before stays as it is.
};

TOKLOAD_NOINLINE inline TokenRequest special_token(std::string_view content,
                                                   TokenId id = kNoToken) {
  return {{std::string(content), id, true}};
}

namespace adding {

/// `tokenizers` counts on from the number of entries, whatever holes they leave.
inline std::size_t first_new_id(const Spec& spec, const std::vector<TokenRequest>& requests) {
  const Table<TokenKind>& kinds = spec.vocabulary.kinds;
  std::size_t next = kinds.size();
  const auto pass = [&next](TokenId id) {
    next = std::max(next, static_cast<std::size_t>(id + 1));
  };
  if (spec.format == Format::TokenizerJson) {
    next -= static_cast<std::size_t>(std::count(kinds.begin(), kinds.end(), TokenKind::Hole));
  }
  for (const AddedToken& token : spec.added_tokens) pass(token.id);
  for (const TokenRequest& request : requests) pass(request.id);
  return next;
}

/// Of tokens that share an id, keeps the one that got it last. `numbered` has the places of those
/// that just got their ids, in that order. Every id is below `id_count`.
inline void drop_renamed(std::vector<AddedToken>& tokens, const Buffer<std::uint32_t>& numbered,
                         std::size_t id_count) {
  Buffer<std::uint32_t> last(id_count, 0);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    last[static_cast<std::size_t>(tokens[at].id)] = to_u32(at);
  }
  for (const std::uint32_t at : numbered) last[static_cast<std::size_t>(tokens[at].id)] = at;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (last[static_cast<std::size_t>(tokens[at].id)] == at) std::swap(tokens[kept++], tokens[at]);
  }
  tokens.resize(kept);
}

}  // namespace adding

/// Adds tokens in order. A stated id is kept, and replaces an earlier token of that id; without
/// one, a token keeps the id that its content has, or takes the next.
TOKLOAD_NOINLINE inline Status add_tokens(Spec& spec, std::vector<TokenRequest> requests) {
  if (requests.empty()) return {};
  std::vector<AddedToken>& tokens = spec.added_tokens;
  if (tokens.size() + requests.size() > limits::kTokens) {
    return fail(ErrorCode::LimitExceeded, {"more than ", limits::kTokens, " added tokens"});
  }
  StringsBuilder contents;
  for (const AddedToken& token : tokens) contents.push_back(token.content);
  for (const TokenRequest& request : requests) contents.push_back(request.content);
  const StringIndex index(std::move(contents).finish());

  // Equal contents share the position that the index finds, and so an entry here.
  constexpr std::uint32_t kNew = UINT32_MAX;
  Buffer<std::uint32_t> places(index.strings().size(), kNew);
  const auto place_of = [&](std::size_t at) -> std::uint32_t& {
    return places[static_cast<std::size_t>(index.find_padded(index.strings()[at]))];
  };
  std::size_t at = 0;
  for (; at < tokens.size(); ++at) place_of(at) = to_u32(at);

  std::size_t next_id = adding::first_new_id(spec, requests);
  bool any_stated = false;
  Buffer<std::uint32_t> numbered;
  tokens.reserve(tokens.size() + requests.size());
  for (TokenRequest& request : requests) {
    std::uint32_t& place = place_of(at++);
    if (request.content.empty()) continue;
    any_stated |= request.id != kNoToken;
    if (request.id == kNoToken) {
      request.id = place != kNew ? tokens[place].id : spec.vocabulary.find(request.content);
    }
    if (request.id == kNoToken) request.id = static_cast<TokenId>(next_id++);
    if (static_cast<std::size_t>(request.id) >= limits::kTokens ||
        request.content.size() > limits::kTokenBytes) {
      return fail(ErrorCode::LimitExceeded,
                  {"the added token ", quote(request.content), " needs an id from 0 below ",
                   limits::kTokens, " and at most ", limits::kTokenBytes, " bytes"});
    }
    if (place != kNew && tokens[place].id != request.id) numbered.push_back(place);
    if (place == kNew) {
      place = to_u32(tokens.size());
      numbered.push_back(place);
      tokens.push_back(std::move(request));
    } else if (request.sets_flags) {
      request.special |= tokens[place].special;
      tokens[place] = std::move(request);
    } else {
      tokens[place].id = request.id;
    }
  }
  if (any_stated) adding::drop_renamed(tokens, numbered, spec.vocab_size());
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
