// What callers set up a ChatTemplate with, and what it renders.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

TOKLOAD_END_NAMESPACE
