#pragma once

#include <algorithm>
#include <string>

#include "tokload/api/decode_options.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The ids that the text of a model that transcribes leaves out: timestamps, and a leading prompt.
class Transcripts {
 public:
  /// For any other model.
  Transcripts() = default;
  Transcripts(const Spec& spec, const TokenTable& tokens) {
    if (!spec.languages || spec.languages->untimed == kNoToken) return;
    const TokenId first = spec.languages->untimed + 1;
    if (tokens.spelling(first) == "<|0.00|>" || tokens.kind(first) == TokenKind::Hole)
      timestamp_count_ = kTimestamps;
    first_timestamp_ = first;
    prompt_ = spec.languages->prompt;
    start_ = spec.languages->source.start;
  }

  [[nodiscard]] bool apply() const { return start_ != kNoToken; }
  [[nodiscard]] bool is_timestamp(TokenId id) const {
    return to_u32(id) - to_u32(first_timestamp_) < timestamp_count_;
  }
  /// Many vocabularies end before the timestamps that their model writes.
  [[nodiscard]] std::string spell_timestamp(TokenId id) const {
    const std::uint32_t hundredths = 2 * (to_u32(id) - to_u32(first_timestamp_));
    return concat({"<|", hundredths / 100, ".", hundredths / 10 % 10, hundredths % 10, "|>"});
  }

  /// Puts the ids that have text into `shown`.
  void select(Span<const TokenId> ids, const DecodeOptions& options, Buffer<TokenId>& shown) const {
    const bool skips_prompt =
        options.skip_special && !ids.empty() && prompt_ != kNoToken && ids[0] == prompt_;
    shown.clear();
    for (const TokenId* id = skips_prompt ? std::find(ids.begin(), ids.end(), start_) : ids.begin();
         id != ids.end(); ++id) {
      if (options.timestamps || !is_timestamp(*id)) shown.push_back(*id);
    }
  }

 private:
  static constexpr std::uint32_t kTimestamps = 1501;  // Each fiftieth of a second, from 0 to 30.

  TokenId first_timestamp_ = 0, prompt_ = kNoToken, start_ = kNoToken;
  std::uint32_t timestamp_count_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
