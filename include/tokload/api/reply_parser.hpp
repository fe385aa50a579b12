#pragma once

#include <memory>
#include <string_view>

#include "tokload/api/chat_options.hpp"
#include "tokload/api/reply_message.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {
struct Source;
class Stream;
}  // namespace tokload::TOKLOAD_DETAIL::reply

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// Reads one reply, whole or in pieces: any split gives the same message. For one thread at a time.
///
/// What is cut off or malformed comes back as text. Whatever follows the end of the turn is
/// ignored. A call fails only on an id that is out of range, or past a limit.
class ReplyParser {
 public:
  ReplyParser(ReplyParser&&) noexcept;
  ReplyParser& operator=(ReplyParser&&) noexcept;
  ~ReplyParser();

  /// Takes every id that was sampled, the stop id too. A control token counts only as its own id:
  /// one that the model spells out with other tokens is text.
  Result<ReplyDelta> push(TokenId id);
  Result<ReplyDelta> push_ids(Span<const TokenId> ids);
  /// Takes text that was decoded with its special tokens. It may end inside a character.
  Result<ReplyDelta> push_text(std::string_view text);
  /// Ends the output, and gives whatever was held back. Adds nothing once the turn has ended.
  Result<ReplyDelta> finish();

  [[nodiscard]] bool ended() const { return message().finish_reason != FinishReason::None; }
  /// All the deltas so far, joined.
  [[nodiscard]] const ReplyMessage& message() const;

 private:
  friend class ReplySyntax;
  explicit ReplyParser(std::unique_ptr<detail::reply::Stream> stream);

  std::unique_ptr<detail::reply::Stream> stream_;
};

/// How a model writes its turn: from its `response_template`, or else derived from the chat
/// template. Immutable, cheap to copy, and safe to share between threads.
class ReplySyntax {
 public:
  /// Takes what the ChatTemplate was loaded with. Fails with Unsupported if the syntax cannot be
  /// derived.
  static Result<ReplySyntax> try_load(const Tokenizer& tokenizer, ChatOptions options = {});
#if TOKLOAD_HAS_EXCEPTIONS
  static ReplySyntax load(const Tokenizer& tokenizer, ChatOptions options = {}) {
    return try_load(tokenizer, std::move(options)).value();
  }
#endif

  /// A parser for the reply to `request`, which is as the ChatTemplate was given it. Fails with
  /// Unsupported if the request offers tools, and the syntax of a call cannot be derived.
  Result<ReplyParser> start(const ChatRequest& request) const;
  Result<ReplyParser> start_json(std::string_view request) const;

 private:
  explicit ReplySyntax(std::shared_ptr<const detail::reply::Source> source)
      : source_(std::move(source)) {}

  std::shared_ptr<const detail::reply::Source> source_;
};

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
