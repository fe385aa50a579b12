#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "tokload/detail/decode/decode_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What a token gives at the start of a text. That is nearly always its text in the table less a
/// leading space, so the number of bytes that it loses is found once and remembered. A short text
/// then needs no chain at all. Safe to share between threads.
class FirstTokens {
 public:
  FirstTokens(const TokenTable& tokens, const DecoderChain& chain, const DecodeTable& table)
      : tokens_(tokens),
        chain_(chain),
        table_(table),
        lost_(std::make_unique<std::atomic<std::uint8_t>[]>(tokens.size())) {}

  /// Nothing if the text is in doubt, or the chain is not at rest after it. `batch` and `state`
  /// are room to work in.
  [[nodiscard]] std::optional<std::string_view> text_of(TokenId id, bool skip_special,
                                                        TokenBatch& batch,
                                                        ChainState& state) const {
    const std::optional<std::string_view> in_middle = table_.text_of(id, skip_special);
    if (!in_middle) return std::nullopt;
    std::uint8_t known = lost_[to_u32(id)].load(std::memory_order_relaxed);
    if (known == kUnknown)
      lost_[to_u32(id)].store(known = ask_chain(id, *in_middle, batch, state),
                              std::memory_order_relaxed);
    if (known == kUnusual) return std::nullopt;
    return in_middle->substr(known - 1U);
  }

 private:
  static constexpr std::uint8_t kUnknown = 0, kUnusual = 0xFF;

  [[nodiscard]] TOKLOAD_NOINLINE std::uint8_t ask_chain(TokenId id, std::string_view in_middle,
                                                        TokenBatch& batch,
                                                        ChainState& state) const {
    const TokenTable::Decoded token = tokens_.decoded(id);
    if (token.piece_type == TokenKind::Hole) return kUnusual;
    batch.clear();
    batch.push_back(token.text, token.piece_type);
    chain_.start(state, false);
    const auto text = chain_.feed(batch, state, false, BadBytes::AsReference);
    if (!text || !chain_.is_at_rest(state) || !ends_with(in_middle, *text)) return kUnusual;
    return static_cast<std::uint8_t>(
        std::min<std::size_t>(in_middle.size() - text->size() + 1, kUnusual));
  }

  const TokenTable& tokens_;
  const DecoderChain& chain_;
  const DecodeTable& table_;
  std::unique_ptr<std::atomic<std::uint8_t>[]> lost_;  ///< By id: 1 + the bytes that it loses.
};

}  // namespace tokload::TOKLOAD_DETAIL
