// Reading replies, in the syntaxes that tools/record/replies.py has recorded.
#pragma once

#include "reply_model.hpp"
#include "testing.hpp"
#include "tokload/detail/chat/reply/literal_reader.hpp"

namespace replying {

using detail::Json;

inline const detail::JsonDocument& turns() {
  static const detail::JsonDocument recorded =
      testing::read_json(testing::fixture("reply/turns.json"));
  return recorded;
}

inline std::string_view template_named(std::string_view name) {
  return turns()["syntaxes"][name]["template"].string();
}

inline ChatRequest asking(bool thinks = false) {
  const ChatJson tools{detail::JsonText::copy_of(turns()["tools"]).text()};
  return {{{"user", "When?"}}, tools, {{"enable_thinking", thinks}}, true};
}

/// The message, which has to be the same whole and a byte at a time.
inline ReplyMessage read(const ReplySyntax& syntax, std::string_view output,
                         const ChatRequest& request = asking()) {
  const auto by = [&](std::size_t size) {
    return read_in_pieces(syntax.start(request).value(), output, [size] { return size; }).value();
  };
  ReplyMessage whole = by(kNoLimit);
  CHECK(spelled(by(1)) == spelled(whole));
  return whole;
}

/// "reasoning|content|name{arguments}...".
inline std::string summary(const ReplyMessage& message) {
  std::string text = message.reasoning + "|" + message.content + "|";
  for (const ToolCall& call : message.tool_calls) text += call.name + call.arguments;
  return text;
}

/// The same for a message in transformers' shape.
inline std::string summary(const Json& message) {
  std::string text =
      detail::concat({message["reasoning_content"].string(), message["thinking"].string(), "|",
                      message["content"].string(), "|"});
  for (const Json& call : message["tool_calls"]) {
    text += call["function"]["name"].string();
    text += detail::reply::Value::of(call["function"]["arguments"]).json();
  }
  return text;
}

template <class T>
void check_refusal(const Result<T>& result, ErrorCode code, std::string_view words) {
  INFO(words);
  REQUIRE(!result);
  INFO(result.error().what());
  CHECK(result.error().code() == code);
  CHECK(testing::contains(result.error().what(), words));
}

}  // namespace replying
