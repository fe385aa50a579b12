// Collects the tokens of any format into a Vocabulary.
#pragma once

#include <simdjson.h>

#include <cstdint>
#include <string_view>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

class VocabularyBuilder {
 public:
  /// The sizes are guesses, which spare the buffers their growth.
  VocabularyBuilder(std::size_t tokens, std::size_t bytes)
      : expected_tokens_(std::min(tokens, limits::kTokens)) {
    spellings_.bytes.room(bytes);
    spellings_.offsets.room(expected_tokens_);
    kinds_.room(expected_tokens_);
  }

  /// Tokens so far.
  [[nodiscard]] std::size_t size() const { return kinds_.size(); }

  /// Where to append the spelling of the next token, before `close`.
  Buffer<char>& spelling() { return spellings_.bytes; }
  /// The same for text that may be over-read by 16 bytes.
  void append_padded(std::string_view text) {
    spelling().set_end(copy_padded(text, spelling().room(text.size())));
  }

  /// Ends a token. Ids may come in any order, and leave holes.
  Status close(std::int64_t id, TokenKind kind = TokenKind::Normal) {
    const std::size_t bytes = spellings_.bytes.size() - spellings_.offsets.back();
    if (static_cast<std::uint64_t>(id) >= limits::kTokens || size() == limits::kTokens ||
        bytes > limits::kTokenBytes) {
      return refuse(id, bytes);
    }
    if (static_cast<std::size_t>(id) != size() || !ids_.empty()) keep_id(id);
    spellings_.close();
    kinds_.push_back(kind);
    return {};
  }
  /// Adds a token whose id is its position.
  Status push_back(std::string_view text, TokenKind kind = TokenKind::Normal) {
    append(spelling(), text);
    return close(static_cast<std::int64_t>(size()), kind);
  }
  /// Scores are for every token or none, and only for tokens in the order of their ids.
  void push_score(double score) {
    if (scores_.empty()) scores_.room(expected_tokens_);
    scores_.push_back(score);
  }

  TOKLOAD_NOINLINE Result<spec::Vocabulary> finish() && {
    TOKLOAD_TRY(check_utf8());
    if (!ids_.empty()) TOKLOAD_TRY(order_by_id());
    return spec::index_vocabulary(std::move(spellings_).finish(), std::move(kinds_),
                                  std::move(scores_));
  }

 private:
  TOKLOAD_COLD TOKLOAD_NOINLINE Error refuse(std::int64_t id, std::size_t bytes) const {
    if (id < 0) return fail(ErrorCode::Malformed, {"a token has the negative id ", id});
    if (bytes > limits::kTokenBytes) {
      return fail(ErrorCode::LimitExceeded,
                  {"token ", id, " has ", bytes, " bytes, and the limit is ", limits::kTokenBytes});
    }
    return fail(ErrorCode::LimitExceeded,
                {"token ", id, " is past the limit of ", limits::kTokens, " ids"});
  }

  TOKLOAD_NOINLINE void keep_id(std::int64_t id) {
    while (ids_.size() < size()) ids_.push_back(to_u32(ids_.size()));
    ids_.push_back(to_u32(id));
  }

  /// Valid text, cut only between characters, has only valid parts.
  [[nodiscard]] Status check_utf8() const {
    const Buffer<char>& bytes = spellings_.bytes;
    bool valid = simdjson::validate_utf8(bytes.data(), bytes.size());
    for (const std::uint32_t offset : spellings_.offsets) {
      valid &= offset == bytes.size() || !utf8::is_continuation(bytes[offset]);
    }
    for (std::size_t at = 0; !valid; ++at) {
      if (!simdjson::validate_utf8(spellings_[at])) {
        return fail(ErrorCode::Malformed, {"the token ", quote(spellings_[at]), " is not UTF-8"});
      }
    }
    return {};
  }

  Status order_by_id() {
    constexpr std::uint32_t kHole = UINT32_MAX;
    Buffer<std::uint32_t> positions(std::size_t{1} + *std::max_element(ids_.begin(), ids_.end()),
                                    kHole);
    for (std::uint32_t at = 0; at < ids_.size(); ++at) {
      const std::uint32_t other = std::exchange(positions[ids_[at]], at);
      if (other != kHole && spellings_[other] != spellings_[at]) {
        return fail(ErrorCode::Malformed, {quote(spellings_[other]), " and ", quote(spellings_[at]),
                                           " both have the id ", ids_[at]});
      }
    }
    VocabularyBuilder ordered(positions.size(), spellings_.bytes.size() + 16);
    for (const std::uint32_t at : positions) {
      if (at != kHole) ordered.append_padded(spellings_[at]);
      ordered.spellings_.close();
      ordered.kinds_.push_back(at == kHole ? TokenKind::Hole : kinds_[at]);
    }
    *this = std::move(ordered);
    return {};
  }

  std::size_t expected_tokens_;
  StringsBuilder spellings_;
  Buffer<TokenKind> kinds_;
  Buffer<double> scores_;
  Buffer<std::uint32_t> ids_;  // Empty while each token's id is its position.
};

}  // namespace tokload::TOKLOAD_DETAIL
