// What a ReplyParser gives.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/chat_request.hpp"
#include "tokload/api/span.hpp"

TOKLOAD_BEGIN_NAMESPACE

struct ToolCall {
  std::string id;  ///< The model's own if it writes one, or else nine letters and digits.
  std::string name;
  std::string arguments;  ///< A JSON object.
};

enum class FinishReason {
  None,       ///< The turn goes on.
  Stop,       ///< The model ended its turn.
  ToolCalls,  ///< The same, and it waits for the results of its calls.
  Length,     ///< The output ended before the turn did.
};

/// OpenAI's word for it: "stop", "tool_calls" or "length". Empty for None.
constexpr std::string_view name_of(FinishReason reason) {
  constexpr std::string_view kNames[] = {"", "stop", "tool_calls", "length"};
  return kNames[static_cast<int>(reason)];
}

/// An assistant's turn. All of its text is valid UTF-8.
struct ReplyMessage {
  struct Field {
    std::string name, json;
  };

  std::string content, reasoning;
  std::vector<ToolCall> tool_calls;
  std::vector<Field> fields;  ///< Any others that a response_template has, once the turn has ended.
  FinishReason finish_reason = FinishReason::None;

  /// As OpenAI's `message`: "role", "content", and any "reasoning_content" and "tool_calls".
  [[nodiscard]] std::string to_json() const;
  /// The same, to add to the messages of the next request.
  [[nodiscard]] ChatMessage to_chat_message() const;
};

/// What one call added to the message. The views last until the parser's next call.
struct ReplyDelta {
  std::string_view content, reasoning;
  Span<const ToolCall> tool_calls;  ///< Each is whole.
  std::size_t first_call = 0;       ///< The place of the first of those in the message.

  [[nodiscard]] bool empty() const {
    return content.empty() && reasoning.empty() && tool_calls.empty();
  }
  /// As OpenAI's `delta`.
  [[nodiscard]] std::string to_json() const;
};

TOKLOAD_END_NAMESPACE
