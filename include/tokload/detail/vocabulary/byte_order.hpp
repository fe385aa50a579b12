// Finding tokens by their bytes.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "tokload/api/span.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Ids in the order of their bytes: first those that text can give, then the special ones.
class ByteOrder {
 public:
  TOKLOAD_NOINLINE ByteOrder(const TokenTable& tokens, Strings bytes) : bytes_(std::move(bytes)) {
    const auto is_special = [&](TokenId id) {
      return tokens.kind(id) == TokenKind::Control || tokens.kind(id) == TokenKind::Unknown;
    };
    for (TokenId id = 0; to_u32(id) < bytes_.size(); ++id) {
      if (!of(id).empty()) (is_special(id) ? special_ : ordinary_).push_back(id);
    }
    const auto before = [&](TokenId a, TokenId b) {
      if (const int order = of(a).compare(of(b))) return order < 0;
      return std::pair(tokens.kind(a), a) < std::pair(tokens.kind(b), b);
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
