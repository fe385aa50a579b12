// A conversation, as values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

class ChatValue;
using ChatList = std::vector<ChatValue>;
/// Templates see the members in this order.
using ChatObject = std::vector<std::pair<std::string, ChatValue>>;

/// A value in JSON text, which is read when the request is rendered.
struct ChatJson {
  std::string text;
};

/// What JSON can hold: none, a boolean, a number, a string, a list or an object.
class ChatValue {
 public:
  using Variant = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, ChatList,
                               ChatObject, ChatJson>;

  ChatValue(std::nullptr_t = nullptr) : value_(nullptr) {}
  ChatValue(bool value) : value_(value) {}
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  ChatValue(Integer value) : value_(static_cast<std::int64_t>(value)) {}
  ChatValue(double value) : value_(value) {}
  ChatValue(const char* text) : value_(std::string(text)) {}
  ChatValue(std::string_view text) : value_(std::string(text)) {}
  ChatValue(std::string text) : value_(std::move(text)) {}
  ChatValue(ChatList items) : value_(std::move(items)) {}
  ChatValue(ChatObject members) : value_(std::move(members)) {}
  ChatValue(ChatJson json) : value_(std::move(json)) {}

  [[nodiscard]] const Variant& variant() const { return value_; }

 private:
  Variant value_;
};

struct ChatMessage {
  std::string role;
  ChatValue content = {};  ///< A string, or a list of parts for templates that take them.
  ChatObject fields = {};  ///< Any others, such as "tool_calls" or "reasoning_content".
};

struct ChatRequest {
  std::vector<ChatMessage> messages;
  ChatValue tools = {};       ///< A list of JSON schemas.
  ChatObject variables = {};  ///< Any others, such as "enable_thinking" or "documents".

  bool add_generation_prompt = false;   ///< End with the start of an assistant's turn.
  bool continue_final_message = false;  ///< End inside the last message, for the model to carry on.
};

TOKLOAD_END_NAMESPACE
