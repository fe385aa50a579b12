// From a caller's request, as values or as JSON, to a template's variables.
#pragma once

#include <algorithm>
#include <vector>

#include "tokload/api/chat_options.hpp"
#include "tokload/api/chat_request.hpp"
#include "tokload/detail/chat/jinja/dict.hpp"
#include "tokload/detail/encode/markup.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// JSON that a caller passed. Where a file would be malformed, this is an invalid argument.
inline Result<JsonDocument> parse_argument(std::string_view json) {
  Result<JsonDocument> document = parse_json(json);
  if (document || document.error().code() == ErrorCode::LimitExceeded) return document;
  ErrorParts parts(document.error());
  parts.code = ErrorCode::InvalidArgument;
  return parts.join();
}

/// A request that was read whole, and checked.
struct Request {
  Dict variables;
  List messages;  ///< Also among the variables. At least one, and all are mappings.
  bool has_tools;
};

/// The values view the caller's request and this reader, which have to outlive the rendering.
class RequestReader {
 public:
  RequestReader(Context& context, const ChatOptions& options)
      : context_(context), options_(options) {}

  Result<Request> read(const ChatRequest& request) {
    for (const auto& [name, value] : request.variables)
      set(name, convert(value, origin_of_variable(name), 1));
    List messages;
    for (const ChatMessage& message : request.messages) {
      const Origin origin = origin_of_role(message.role);
      const Value fields = new_dict(context_).with(origin);
      add(fields, "role", role_value(message.role, origin));
      add(fields, "content", convert(message.content, origin, 3));
      for (const auto& [name, value] : message.fields) add(fields, name, convert(value, origin, 3));
      context_.push(messages, fields);
    }
    set("messages", messages);
    if (request.tools.variant().index() != 0)
      set("tools", convert(request.tools, origin_of_variable("tools"), 1));
    if (request.add_generation_prompt) set("add_generation_prompt", Value::boolean(true));
    if (request.continue_final_message) set("continue_final_message", Value::boolean(true));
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
    return finish();
  }

 private:
  template <class Names>
  static bool is_among(const Names& names, std::string_view name) {
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
  }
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

  Value text(std::string_view bytes, Origin origin) {
    if (bytes.size() <= limits::kTextBytes) return String(bytes, origin);
    return context_.exceed(limits::kTextBytes, "bytes in a string");
  }
  void set(std::string_view name, const Value& value) {
    put(context_, variables_, text(name, Origin::Trusted), value);
  }
  void add(const Value& mapping, std::string_view name, const Value& value) {
    put(context_, mapping.dict(), text(name, mapping.origin), value);
  }

  const Json& parse(std::string_view json) {
    Result<JsonDocument> document = parse_argument(json);
    if (document) return documents_.emplace_back(*std::move(document)).root();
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

  Value convert(const Json& json, Origin origin) {
    if (json.is_string() || !context_.spend()) return text(json.text(), origin);
    Value value = Value::none();
    if (json.is_bool()) value = Value::boolean(json.bool_or(false));
    if (json.is_number()) {
      const std::optional<std::int64_t> integer = json.integer();
      const bool is_whole = json.type() == Json::Type::Integer;
      value = integer ? Value::integer(*integer)
                      : Value::real(json.number(), is_whole ? json.text() : "");
    }
    if (json.is_array()) {
      List list;
      for (const Json& item : json) context_.push(list, convert(item, origin));
      value = list;
    }
    if (json.is_object()) {
      value = new_dict(context_).with(origin);
      for (const Json& member : json) add(value, member.key(), convert(member, origin));
    }
    return value.with(origin);
  }

  Value convert_messages(const Json& messages) {
    List list;
    for (const Json& message : messages) {
      if (!message.is_object()) refuse("a message is not an object");
      const Json& role = message["role"];
      const Value fields = convert(message, origin_of_role(role.string()));
      if (role.is_string() && fields.is(Kind::Dict))
        add(fields, "role", role_value(role.text(), fields.origin));
      context_.push(list, fields);
    }
    return list;
  }

  /// Checks what transformers checks, and supplies the variables that it always passes.
  Result<Request> finish() {
    const auto given = [this](const char* name, const Value& otherwise) {
      const Value value = find(context_, variables_, String(name));
      if (!value.is_given()) set(name, otherwise);
      return value.is_given() ? value : otherwise;
    };
    const Value messages = given("messages", {});
    if (!messages.is(Kind::List) || messages.size() == 0)
      refuse("\"messages\" has to be a list of at least one message");
    for (const char* name : {"tools", "documents"}) {
      const Value list = given(name, Value::none());
      const auto is_object = [](const Value& item) { return item.is(Kind::Dict); };
      if (list.is(Kind::None) ||
          (list.is(Kind::List) && std::all_of(list.list().begin(), list.list().end(), is_object)))
        continue;
      refuse(concat({quote(name), " has to be a list of objects"}));
    }
    given("add_generation_prompt", Value::boolean(false));
    const bool has_tools = given("tools", Value::none()).is_set();
    if (!context_.ok()) return within("chat request", context_.error());
    return Request{variables_, messages.list(), has_tools};
  }

  Context& context_;
  const ChatOptions& options_;
  std::vector<JsonDocument> documents_;
  Dict variables_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
