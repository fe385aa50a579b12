// What callers set up a ChatTemplate with, and what it renders.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/encode_options.hpp"
#include "tokload/api/encoding.hpp"
#include "tokload/api/input.hpp"
#include "tokload/api/result.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// The application's choices. They are kept apart from requests, which may come from a client.
struct ChatOptions {
  /// One of Info::chat_templates. If empty, a request with tools takes "tool_use" where there is
  /// one, and any other takes "default".
  std::string template_name;
  /// Jinja to use in place of the tokenizer's templates.
  std::optional<std::string> template_text;

  /// Messages of these roles may hold control tokens. All of any other message is plain text,
  /// but for the template's reasoning tags, such as <think>, in an assistant's content.
  std::vector<std::string> trusted_roles = {"system", "developer"};
  /// All of these variables is plain text. Others may hold control tokens.
  std::vector<std::string> plain_variables = {"tools", "documents"};

  /// From a JSON object with any of the names above.
  static Result<ChatOptions> from_json(std::string_view json);
};

/// A rendered conversation, and which parts of it are plain text.
struct ChatPrompt {
  std::string text;
  std::vector<Offset> plain;  ///< In order; none is empty or touches another.

  /// Views of `text`, to encode with ChatTemplate::encode_options.
  [[nodiscard]] std::vector<Segment> segments() const&;
  void segments() const&& = delete;
};

struct ChatFullOptions {
  /// The oldest turns are dropped until the prompt has at most so many ids. System messages and the
  /// last turn are kept, and a call stays with its result. If that is too long, the call fails.
  std::size_t max_tokens = kNoLimit;
  bool assistant_mask = false;
};

struct ChatEncoding {
  ChatPrompt prompt;
  std::vector<TokenId> ids;
  std::vector<std::uint8_t> assistant_mask;  ///< If asked for, 1 for each id of the assistant's.
  std::size_t dropped_messages = 0;          ///< The first so many that are not system messages.
};

/// What a template has a place for.
struct ChatSupport {
  bool system = false;  ///< A system or developer message at the start.
  bool tools = false;
  bool tool_calls = false;
  bool parallel_tool_calls = false;  ///< Several in one message.
  bool tool_results = false;
  bool reasoning = false;  ///< In "reasoning_content", at least for the last turn.
  bool images = false;
  bool audio = false;
  bool video = false;
};

TOKLOAD_END_NAMESPACE
