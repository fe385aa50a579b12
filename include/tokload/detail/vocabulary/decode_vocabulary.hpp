#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The model's tokens and the added ones by id, as decoders see them.
class DecodeVocabulary {
 public:
  struct Entry {
    std::string_view spelling;
    TokenKind kind = TokenKind::Hole;
    bool special = false;
  };

  TOKLOAD_COLD DecodeVocabulary(const Spec& spec, std::vector<AddedToken> added)
      : spellings_(spec.vocabulary.spellings()),
        kinds_(spec.vocabulary.kinds),
        added_(std::move(added)),
        size_(spec.vocab_size()) {}

  /// Takes time in proportion to the ids, so it is left until the first look-up is due.
  TOKLOAD_COLD void index_added_tokens() {
    first_added_ = size_;
    for (const AddedToken& token : added_) first_added_ = std::min(first_added_, id_of(token));
    added_at_.assign(size_ - first_added_, kNotAdded);
    for (std::size_t i = 0; i < added_.size(); ++i) {
      added_at_[id_of(added_[i]) - first_added_] = to_u32(i);
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t model_bytes() const { return spellings_.bytes.size(); }
  [[nodiscard]] const std::vector<AddedToken>& added() const { return added_; }

  /// A hole for any id that no token has.
  [[nodiscard]] Entry operator[](std::size_t id) const {
    Entry entry;
    if (id < kinds_.size()) entry = {spellings_[id], kinds_[id]};
    if (id < first_added_ || id >= size_ || added_at_[id - first_added_] == kNotAdded) return entry;

    const AddedToken& token = added_[added_at_[id - first_added_]];
    const TokenKind kind = token.special ? TokenKind::Control : TokenKind::UserDefined;
    return {token.content, entry.kind == TokenKind::Hole ? kind : entry.kind, token.special};
  }

  static std::size_t id_of(const AddedToken& token) { return to_u32(token.id); }

 private:
  static constexpr std::uint32_t kNotAdded = 0xFFFFFFFF;

  Strings spellings_;
  Table<TokenKind> kinds_;
  std::vector<AddedToken> added_;
  std::size_t size_;
  std::size_t first_added_ = 0;
  std::vector<std::uint32_t> added_at_;  ///< For each id from first_added_ on, its place in added_.
};

}  // namespace tokload::TOKLOAD_DETAIL
