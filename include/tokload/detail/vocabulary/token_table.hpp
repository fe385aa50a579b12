// Finding tokens by id, by spelling and by bytes.
#pragma once

#include <algorithm>

#include "tokload/api/span.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/spec.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The model's vocabulary and the added tokens as one.
class TokenLookup {
 public:
  TOKLOAD_COLD TokenLookup(const Spec& spec, const Info& info)
      : spec_(spec), kinds_(spec.vocabulary.kinds.copy()), added_at_(info.vocab_size, -1) {
    while (kinds_.size() < info.vocab_size) kinds_.push_back(TokenKind::Hole);
    for (unsigned byte = 0; info.spelling == Spelling::ByteFallback && byte < 256; ++byte) {
      const TokenId id = spec.vocabulary.find(byte_token(static_cast<std::uint8_t>(byte)));
      if (id != kNoToken) kinds_[to_u32(id)] = TokenKind::Byte;
    }
    StringsBuilder contents;
    for (const AddedToken& token : spec.added_tokens) {
      added_at_[to_u32(token.id)] = static_cast<std::int32_t>(contents.size());
      kinds_[to_u32(token.id)] = token.special ? TokenKind::Control : TokenKind::UserDefined;
      contents.push_back(token.content);
    }
    added_ = StringIndex(std::move(contents).finish());
    // Some tokenizers use one token for unk and for the end of a text, which matters more.
    const TokenId unk = info.roles.unk;
    if (to_u32(unk) < kinds_.size() && unk != info.roles.eos && unk != info.roles.bos)
      kinds_[to_u32(unk)] = TokenKind::Unknown;
  }

  [[nodiscard]] TokenKind kind(TokenId id) const {
    return to_u32(id) < kinds_.size() ? kinds_[to_u32(id)] : TokenKind::Hole;
  }

  /// `id` is no hole.
  [[nodiscard]] std::string_view spelling(TokenId id) const {
    return is_added(id) ? added_.strings()[to_u32(added_at_[to_u32(id)])]
                        : spec_.vocabulary.spellings()[to_u32(id)];
  }
  [[nodiscard]] bool is_added(TokenId id) const { return added_at_[to_u32(id)] >= 0; }

  [[nodiscard]] TokenId find(std::string_view spelling) const {
    const std::int32_t at = added_.find(spelling);
    return at != StringIndex::kAbsent ? spec_.added_tokens[to_u32(at)].id
                                      : spec_.vocabulary.find(spelling);
  }

 private:
  const Spec& spec_;
  Buffer<TokenKind> kinds_;
  Buffer<std::int32_t> added_at_;
  StringIndex added_;
};

/// Ids in the order of their bytes: first those that text can give, then the special ones.
class ByteOrder {
 public:
  TOKLOAD_NOINLINE ByteOrder(const TokenLookup& lookup, Strings bytes) : bytes_(std::move(bytes)) {
    const auto is_special = [&](TokenId id) {
      return lookup.kind(id) == TokenKind::Control || lookup.kind(id) == TokenKind::Unknown;
    };
    for (TokenId id = 0; to_u32(id) < bytes_.size(); ++id) {
      if (!of(id).empty()) (is_special(id) ? special_ : ordinary_).push_back(id);
    }
    const auto before = [&](TokenId a, TokenId b) {
      if (const int order = of(a).compare(of(b))) return order < 0;
      return std::pair(lookup.kind(a), a) < std::pair(lookup.kind(b), b);
    };
    for (Buffer<TokenId>* ids : {&ordinary_, &special_})
      std::sort(ids->begin(), ids->end(), before);
  }

  [[nodiscard]] Span<const TokenId> starting_with(std::string_view prefix) const {
    return starting_with(prefix, ordinary_);
  }

  [[nodiscard]] TokenId find(std::string_view bytes) const {
    for (const Buffer<TokenId>* ids : {&ordinary_, &special_}) {
      const Span<const TokenId> found = starting_with(bytes, *ids);
      if (!found.empty() && of(found[0]) == bytes) return found[0];
    }
    return kNoToken;
  }

 private:
  [[nodiscard]] std::string_view of(TokenId id) const { return bytes_[to_u32(id)]; }

  [[nodiscard]] Span<const TokenId> starting_with(std::string_view prefix,
                                                  const Buffer<TokenId>& ids) const {
    const TokenId* first =
        std::partition_point(ids.begin(), ids.end(), [&](TokenId id) { return of(id) < prefix; });
    const TokenId* end = std::partition_point(
        first, ids.end(), [&](TokenId id) { return starts_with(of(id), prefix); });
    return {first, static_cast<std::size_t>(end - first)};
  }

  Strings bytes_;
  Buffer<TokenId> ordinary_, special_;
};

}  // namespace tokload::TOKLOAD_DETAIL
