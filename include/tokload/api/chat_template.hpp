#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tokload/api/chat_options.hpp"
#include "tokload/api/chat_request.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {
class PromptEncoder;
class Renderer;
}  // namespace tokload::TOKLOAD_DETAIL::chat

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// A tokenizer's chat template, parsed. Immutable, cheap to copy, and safe to share between
/// threads.
///
/// The `_json` calls take a request as one object: "messages", and optionally "tools",
/// "add_generation_prompt", "continue_final_message" and any other variable.
///
/// A request is respelled if the template needs that. What it has no place for is an error.
class ChatTemplate {
 public:
  static Result<ChatTemplate> try_load(Tokenizer tokenizer, ChatOptions options = {});
#if TOKLOAD_HAS_EXCEPTIONS
  static ChatTemplate load(Tokenizer tokenizer, ChatOptions options = {}) {
    return try_load(std::move(tokenizer), std::move(options)).value();
  }
#endif

  Result<ChatPrompt> render(const ChatRequest& request) const;
  Result<ChatPrompt> render_json(std::string_view request) const;

  /// The ids of the prompt. The template alone supplies BOS and the like.
  Result<std::vector<TokenId>> encode(const ChatRequest& request) const;
  Result<std::vector<TokenId>> encode_json(std::string_view request) const;

  /// The prompt and its ids, fitted to a budget and with the assistant's tokens masked as asked.
  Result<ChatEncoding> encode_full(const ChatRequest& request,
                                   const ChatFullOptions& options = {}) const;
  Result<ChatEncoding> encode_full_json(std::string_view request,
                                        const ChatFullOptions& options = {}) const;

  [[nodiscard]] ChatSupport supports() const;

  /// With these, a Tokenizer or an IncrementalEncoder gives the same ids for a prompt's segments.
  /// They view this template.
  [[nodiscard]] EncodeOptions encode_options() const;

 private:
  ChatTemplate(Tokenizer tokenizer, std::shared_ptr<const detail::chat::Renderer> renderer)
      : tokenizer_(std::move(tokenizer)), renderer_(std::move(renderer)) {}

  [[nodiscard]] detail::chat::PromptEncoder encoder() const;

  Tokenizer tokenizer_;
  std::shared_ptr<const detail::chat::Renderer> renderer_;
};

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
