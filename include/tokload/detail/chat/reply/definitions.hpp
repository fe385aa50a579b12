// The bodies of what <tokload/reply.hpp> declares.
#pragma once

#include "tokload/detail/chat/reply/stream.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// In OpenAI's shape. In a delta, each call has its place in the message, from `first_index` on.
inline Value calls_as_value(Span<const ToolCall> calls, std::optional<std::size_t> first_index) {
  Value list = Value::list();
  for (const ToolCall& call : calls) {
    Value function = Value::object(), item = Value::object();
    function.add("name", Value::string(call.name));
    function.add("arguments", Value::string(call.arguments));
    if (first_index)
      item.add("index", Value::scalar(std::to_string(*first_index + list.items.size())));
    item.add("id", Value::string(call.id));
    item.add("type", Value::string("function"));
    item.add("function", std::move(function));
    list.add({}, std::move(item));
  }
  return list;
}

}  // namespace tokload::TOKLOAD_DETAIL::reply

namespace tokload {

TOKLOAD_FUNCTION std::string ReplyMessage::to_json() const {
  using detail::reply::Value;
  Value message = Value::object();
  message.add("role", Value::string("assistant"));
  message.add("content", content.empty() && !tool_calls.empty() ? Value() : Value::string(content));
  if (!reasoning.empty()) message.add("reasoning_content", Value::string(reasoning));
  if (!tool_calls.empty()) message.add("tool_calls", detail::reply::calls_as_value(tool_calls, {}));
  for (const Field& field : fields) message.add(field.name, Value::scalar(field.json));
  return message.json();
}

TOKLOAD_FUNCTION ChatMessage ReplyMessage::to_chat_message() const {
  ChatMessage message{"assistant", content};
  if (!reasoning.empty()) message.fields.emplace_back("reasoning_content", reasoning);
  if (!tool_calls.empty())
    message.fields.emplace_back("tool_calls",
                                ChatJson{detail::reply::calls_as_value(tool_calls, {}).json()});
  for (const Field& field : fields) message.fields.emplace_back(field.name, ChatJson{field.json});
  return message;
}

TOKLOAD_FUNCTION std::string ReplyDelta::to_json() const {
  using detail::reply::Value;
  Value delta = Value::object();
  if (!reasoning.empty()) delta.add("reasoning_content", Value::string(reasoning));
  if (!content.empty()) delta.add("content", Value::string(content));
  if (!tool_calls.empty())
    delta.add("tool_calls", detail::reply::calls_as_value(tool_calls, first_call));
  return delta.json();
}

TOKLOAD_FUNCTION ReplyParser::ReplyParser(std::unique_ptr<detail::reply::Stream> stream)
    : stream_(std::move(stream)) {}
TOKLOAD_FUNCTION ReplyParser::ReplyParser(ReplyParser&&) noexcept = default;
TOKLOAD_FUNCTION ReplyParser& ReplyParser::operator=(ReplyParser&&) noexcept = default;
TOKLOAD_FUNCTION ReplyParser::~ReplyParser() = default;

TOKLOAD_FUNCTION Result<ReplyDelta> ReplyParser::push(TokenId id) {
  return stream_->push_ids(Span<const TokenId>(&id, 1));
}

TOKLOAD_FUNCTION Result<ReplyDelta> ReplyParser::push_ids(Span<const TokenId> ids) {
  return stream_->push_ids(ids);
}

TOKLOAD_FUNCTION Result<ReplyDelta> ReplyParser::push_text(std::string_view text) {
  return stream_->push_text(text);
}

TOKLOAD_FUNCTION Result<ReplyDelta> ReplyParser::finish() { return stream_->finish(); }

TOKLOAD_FUNCTION const ReplyMessage& ReplyParser::message() const { return stream_->message(); }

TOKLOAD_FUNCTION Result<ReplySyntax> ReplySyntax::try_load(const Tokenizer& tokenizer,
                                                           ChatOptions options) {
  using detail::reply::Source;
  TOKLOAD_ASSIGN(Source source, Source::of(tokenizer, std::move(options)));
  return ReplySyntax(std::make_shared<const Source>(std::move(source)));
}

TOKLOAD_FUNCTION Result<ReplyParser> ReplySyntax::start(const ChatRequest& request) const {
  TOKLOAD_ASSIGN(auto stream, detail::reply::Stream::start(source_, request));
  return ReplyParser(std::move(stream));
}

TOKLOAD_FUNCTION Result<ReplyParser> ReplySyntax::start_json(std::string_view request) const {
  TOKLOAD_ASSIGN(auto stream, detail::reply::Stream::start(source_, request));
  return ReplyParser(std::move(stream));
}

}  // namespace tokload
