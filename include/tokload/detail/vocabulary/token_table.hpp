// The one table from id to token and back.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/assert.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline TokenKind kind_of_added(bool special) {
  return special ? TokenKind::Control : TokenKind::UserDefined;
}

/// The model's vocabulary and the added tokens as one. Where they share an id, the added token
/// wins. It shares the Spec's large arrays, so it is quick to make.
class TokenTable {
 public:
  /// What decoders are given for an id.
  struct Decoded {
    std::string_view text;
    /// As a SentencePiece model lists it, since that decoder spells a piece by its type even once
    /// it is added as special. For a token outside the model, its kind.
    TokenKind piece_type = TokenKind::Hole;
    bool skippable = false;  ///< `skip_special` leaves it out.
  };

  /// `as_decoded` is the Spec's added tokens, in their order, as they decode.
  TokenTable(const Spec& spec, std::vector<AddedToken> as_decoded)
      : vocabulary_(spec.vocabulary),
        size_(spec.vocab_size()),
        has_byte_tokens_(spelling_of(spec) == Spelling::ByteFallback),
        as_decoded_(std::move(as_decoded)),
        is_added_(size_) {
    TOKLOAD_ASSERT(as_decoded_.size() == spec.added_tokens.size());
    // Some tokenizers use one token for unk and for the end of a text, which matters more.
    if (spec.roles.unk != spec.roles.eos && spec.roles.unk != spec.roles.bos) unk_ = spec.roles.unk;

    StringsBuilder contents;
    for (const AddedToken& token : spec.added_tokens) {
      is_added_[to_u32(token.id)] = true;
      added_.push_back({token.id, to_u32(contents.size()), token.special});
      contents.push_back(token.content);
    }
    contents_ = StringIndex(std::move(contents).finish());
    const auto by_id = [](Added a, Added b) { return a.id < b.id; };
    if (!std::is_sorted(added_.begin(), added_.end(), by_id))
      std::sort(added_.begin(), added_.end(), by_id);
  }
  explicit TokenTable(const Spec& spec) : TokenTable(spec, spec.added_tokens) {}

  /// The highest id + 1. Each look-up below takes any id, and sees a hole where no token has it.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t model_bytes() const { return vocabulary_.spellings().bytes.size(); }

  [[nodiscard]] bool is_added(TokenId id) const {
    return to_u32(id) < size_ && is_added_[to_u32(id)];
  }

  /// The view lasts as long as the table.
  [[nodiscard]] std::string_view spelling(TokenId id) const& {
    return is_added(id) ? contents_.strings()[added(id).place] : spelling_in_model(id);
  }
  void spelling(TokenId id) const&& = delete;

  [[nodiscard]] TokenKind kind(TokenId id) const {
    if (id == unk_ && to_u32(id) < size_) return TokenKind::Unknown;
    if (is_added(id)) return kind_of_added(added(id).special);
    return has_byte_tokens_ && is_byte_token(spelling_in_model(id)) ? TokenKind::Byte
                                                                    : kind_in_model(id);
  }

  [[nodiscard]] double score(TokenId id) const {
    return to_u32(id) < vocabulary_.scores.size() ? vocabulary_.scores[to_u32(id)] : 0;
  }

  [[nodiscard]] Decoded decoded(TokenId id) const {
    const TokenKind listed = kind_in_model(id);
    if (!is_added(id)) return {spelling_in_model(id), listed};
    const AddedToken& token = as_decoded_[added(id).place];
    return {token.content, listed != TokenKind::Hole ? listed : kind_of_added(token.special),
            token.special};
  }

  /// Out of line, GCC takes it for a function with no effect, and drops the call.
  TOKLOAD_ALWAYS_INLINE void prefetch_decoded(TokenId id) const {
    if (kind_in_model(id) != TokenKind::Hole) prefetch(spelling_in_model(id).data());
  }

  /// The id with this spelling, or kNoToken.
  [[nodiscard]] TokenId find(std::string_view spelling) const {
    const std::int32_t place = contents_.find(spelling);
    return place != StringIndex::kAbsent ? as_decoded_[to_u32(place)].id
                                         : vocabulary_.find(spelling);
  }

 private:
  struct Added {
    TokenId id;
    std::uint32_t place;  ///< In `contents_` and `as_decoded_`.
    bool special;
  };

  /// Byte fallback only ever asks for capital digits.
  static bool is_byte_token(std::string_view spelling) {
    const std::optional<std::uint8_t> byte = parse_byte_token(spelling);
    return byte && byte_token(*byte) == spelling;
  }

  [[nodiscard]] const Added& added(TokenId id) const {
    TOKLOAD_ASSERT(is_added(id));
    return *std::partition_point(added_.begin(), added_.end(),
                                 [id](Added other) { return other.id < id; });
  }
  [[nodiscard]] TokenKind kind_in_model(TokenId id) const {
    return to_u32(id) < vocabulary_.size() ? vocabulary_.kinds[to_u32(id)] : TokenKind::Hole;
  }
  [[nodiscard]] std::string_view spelling_in_model(TokenId id) const {
    return to_u32(id) < vocabulary_.size() ? vocabulary_.spellings()[to_u32(id)]
                                           : std::string_view();
  }

  spec::Vocabulary vocabulary_;
  std::size_t size_;
  bool has_byte_tokens_;
  TokenId unk_ = kNoToken;
  StringIndex contents_;  ///< Of the added tokens.
  std::vector<AddedToken> as_decoded_;
  std::vector<Added> added_;  ///< In the order of their ids.
  std::vector<bool> is_added_;
};

}  // namespace tokload::TOKLOAD_DETAIL
