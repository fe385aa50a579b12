// From a caller's request, as values or as JSON, to what transformers would hand a template.
#pragma once

#include <algorithm>

#include "tokload/api/chat_options.hpp"
#include "tokload/api/chat_request.hpp"
#include "tokload/detail/chat/json_values.hpp"
#include "tokload/detail/chat/request.hpp"
#include "tokload/detail/encode/markup.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// The values view the caller's request and this reader, which have to outlive the rendering.
class RequestReader : JsonValues {
 public:
  RequestReader(Context& context, const ChatOptions& options)
      : JsonValues(context), context_(context), options_(options) {}

  Result<Request> read(const ChatRequest& request) {
    const ChatValue* keywords = nullptr;
    for (const auto& [name, value] : request.variables) {
      set(name, convert(value, origin_of_variable(name), 1));
      if (name == kKeywords) keywords = &value;
    }
    List messages;
    for (const ChatMessage& message : request.messages) {
      const Origin origin = origin_of_role(message.role);
      const Value fields = new_dict(context_).with(origin);
      add(fields, "role", role_value(message.role, origin));
      add(fields, "content", convert(message.content, origin, 3));
      for (const auto& [name, value] : message.fields) add(fields, name, convert(value, origin, 3));
      context_.push(messages, tidied(fields));
    }
    set("messages", messages);
    if (request.tools.variant().index() != 0)
      set("tools", convert(request.tools, origin_of_variable("tools"), 1));
    if (request.add_generation_prompt) set("add_generation_prompt", Value::boolean(true));
    if (request.continue_final_message) set("continue_final_message", Value::boolean(true));
    if (keywords != nullptr) set_keywords(*keywords);
    return finish();
  }

  Result<Request> read(std::string_view json) {
    const Json& request = parse(json);
    if (!request.is_object()) refuse("it is not a JSON object");
    for (const Json& member : request) {
      const bool is_messages = member.key() == "messages" && member.is_array();
      set(member.key(), is_messages ? convert_messages(member)
                                    : convert(member, origin_of_variable(member.key())));
    }
    set_keywords(request[kKeywords]);
    return finish();
  }

 private:
  using JsonValues::convert;

  /// Where OpenAI's clients put variables, since they cannot add keys to the request itself.
  static constexpr std::string_view kKeywords = "chat_template_kwargs";

  [[nodiscard]] Origin origin_of_role(std::string_view role) const {
    return is_among(options_.trusted_roles, role) ? Origin::Trusted : Origin::Plain;
  }
  [[nodiscard]] Origin origin_of_variable(std::string_view name) const {
    return is_among(options_.plain_variables, name) ? Origin::Plain : Origin::Trusted;
  }
  Value role_value(std::string_view role, Origin origin) {
    return text(role, is_among(kOrdinaryRoles, role) ? Origin::Trusted : origin);
  }

  void refuse(std::string_view reason) { context_.fail({reason}, ErrorCode::InvalidArgument); }

  void set(std::string_view name, const Value& value) {
    put(context_, variables_, text(name, Origin::Trusted), value);
  }

  void set_keyword(std::string_view name, const Value& value) {
    if (name == "messages") refuse(concat({quote(kKeywords), " cannot hold \"messages\""}));
    set(name, value);
  }
  void set_keywords(const Json& keywords) {
    if (!keywords.is_object()) return;
    for (const Json& member : keywords)
      set_keyword(member.key(), convert(member, origin_of_variable(member.key())));
  }
  void set_keywords(const ChatValue& keywords) {
    if (const auto* json = std::get_if<ChatJson>(&keywords.variant()))
      set_keywords(parse(json->text));
    if (const auto* members = std::get_if<ChatObject>(&keywords.variant())) {
      for (const auto& [name, value] : *members)
        set_keyword(name, convert(value, origin_of_variable(name), 2));
    }
  }

  const Json& parse(std::string_view json) {
    Result<JsonDocument> document = parse_argument(json);
    if (document) return keep(*std::move(document));
    context_.stop(document.error());
    return Json::absent();
  }

  Value convert(const ChatValue& source, Origin origin, std::size_t depth) {
    const ChatValue::Variant* held = &source.variant();
    if (const auto* string = std::get_if<std::string>(held)) return text(*string, origin);
    if (const auto* json = std::get_if<ChatJson>(held)) return convert(parse(json->text), origin);
    if (depth > limits::kNesting)
      return context_.fail({"values nested more than ", limits::kNesting, " levels deep"},
                           ErrorCode::LimitExceeded);
    Value value = Value::none();
    if (const auto* truth = std::get_if<bool>(held)) value = Value::boolean(*truth);
    if (const auto* integer = std::get_if<std::int64_t>(held)) value = Value::integer(*integer);
    if (const auto* real = std::get_if<double>(held)) value = Value::real(*real);
    if (const auto* items = std::get_if<ChatList>(held)) {
      List list;
      for (const ChatValue& item : *items) context_.push(list, convert(item, origin, depth + 1));
      value = list;
    }
    if (const auto* members = std::get_if<ChatObject>(held)) {
      value = new_dict(context_).with(origin);
      for (const auto& [name, member] : *members)
        add(value, name, convert(member, origin, depth + 1));
    }
    return value.with(origin);
  }

  Value convert_messages(const Json& messages) {
    List list;
    for (const Json& message : messages) {
      if (!message.is_object()) refuse("a message is not an object");
      const Json& role = message["role"];
      const Value fields = convert(message, origin_of_role(role.string()));
      if (!fields.is(Kind::Dict)) break;
      if (role.is_string()) add(fields, "role", role_value(role.text(), fields.origin));
      context_.push(list, tidied(fields));
    }
    return list;
  }

  /// Without null fields, and with any reasoning under both of the names that templates read.
  Value tidied(const Value& message) {
    const Dict& fields = message.dict();
    bool is_tidy = true;
    for (std::size_t at = 0; at < fields.size; ++at) {
      is_tidy = is_tidy && !fields.value(at).is(Kind::None) &&
                !is_among(kReasoningFields, fields.key(at).view());
    }
    if (is_tidy) return message;

    Value reasoning = Value::omitted();
    for (const std::string_view name : kReasoningFields) {
      if (!reasoning.is_set()) reasoning = member(context_, message, name);
    }
    const Value tidy = new_dict(context_).with(message.origin);
    if (reasoning.is_set()) add(tidy, "thinking", reasoning);
    for (std::size_t at = 0; at < fields.size; ++at) {
      if (fields.value(at).is_set()) put(context_, tidy.dict(), fields.key(at), fields.value(at));
    }
    if (reasoning.is_set()) add(tidy, "reasoning_content", reasoning);
    return tidy;
  }

  Value variable(std::string_view name) { return find(context_, variables_, String(name)); }

  /// A list of objects, or none.
  Value objects(std::string_view name) {
    const Value list = variable(name);
    if (!list.is_set()) return Value::none();
    const auto is_object = [](const Value& item) { return item.is(Kind::Dict); };
    if (!list.is(Kind::List) || !std::all_of(list.list().begin(), list.list().end(), is_object))
      refuse(concat({quote(name), " has to be a list of objects"}));
    return list;
  }

  /// Checks what transformers checks, and supplies the variables that it always passes.
  Result<Request> finish() {
    const List messages = list_in(variable("messages"));
    if (messages.size == 0) refuse("\"messages\" has to be a list of at least one message");
    if (const Value keywords = variable(kKeywords); keywords.is_set() && !keywords.is(Kind::Dict))
      refuse(concat({quote(kKeywords), " has to be an object"}));
    if (const Value choice = variable("tool_choice");
        choice.is(Kind::String) && choice.view() == "none")
      set("tools", Value::none());
    if (!variable("add_generation_prompt").is_given())
      set("add_generation_prompt", Value::boolean(false));
    const Value tools = objects("tools"), documents = objects("documents"),
                continued = variable("continue_final_message");
    if (!context_.ok()) return within("chat request", context_.error());
    return Request{variables_, messages, tools, documents, continued, tools.is_set(), {}};
  }

  Context& context_;
  const ChatOptions& options_;
  Dict variables_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
