// The same conversation, spelled in another way. Every byte keeps its origin.
#pragma once

#include <array>

#include "tokload/detail/chat/jinja/to_json.hpp"
#include "tokload/detail/chat/json_values.hpp"
#include "tokload/detail/chat/request.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// How to write each thing that clients and templates spell in several ways.
struct Spelling {
  /// For content that is all text. The last two join its parts.
  enum class Content : std::uint8_t { AsGiven, String, OnePart };
  enum class Blank : std::uint8_t { Absent, Empty, Null };

  std::array<Content, kSpeakers> content{};
  Blank beside_calls = Blank::Empty;  ///< The content of a message that only calls tools.
  bool arguments_as_text = false;     ///< As JSON in a string, in place of an object.
  bool short_ids = false;             ///< The ids of calls have exactly nine letters and digits.
  bool developer_as_system = false;
  bool empty_tools = false;                   ///< No tools are an empty list.
  std::array<bool, kNoMedium> plain_types{};  ///< "image" for "image_url", and so on.
  bool joins_system = false;                  ///< System messages in a row are one.
  /// Tools have a description and parameters, and results a name. No variable is null, nor any
  /// field of a tool.
  bool fills_gaps = false;
  bool parts_text_from_calls = false;  ///< Text beside calls is a message of its own, before them.
};

/// What it gives views this and the request.
class Respeller {
 public:
  explicit Respeller(Context& context) : context_(context), json_(context) {}

  Request respell(const Request& given, const Spelling& spelling) {
    spelling_ = spelling;
    called_ = {};
    Request request = given;
    request.messages = request.positions = {};
    const auto add = [&](const Value& message, std::size_t from) {
      context_.push(request.messages, in_form(message));
      context_.push(request.positions, given.position_of(from));
    };
    for (std::size_t at = 0; at < given.messages.size && context_.ok(); ++at) {
      const std::size_t from = at;
      Value message = respelled(given.messages[at]);
      while (spelling.joins_system && is_system_text(message) && at + 1 < given.messages.size) {
        const Value next = respelled(given.messages[at + 1]);
        if (!is_system_text(next)) break;
        String text = get(message, "content").string();
        add_line(text, get(next, "content").string(), "\n\n");
        message = with(message, "content", text);
        ++at;
      }
      if (spelling.parts_text_from_calls && calls_of(context_, message).size != 0 &&
          is_true(get(message, "content"))) {
        add(with(message, "tool_calls", Value::omitted()), from);
        message = with(message, "content", Value::omitted());
        for (const std::string_view name : kReasoningFields)
          message = with(message, name, Value::omitted());
      }
      add(message, from);
    }
    if (spelling.empty_tools && !given.tools.is_set()) request.tools = List();
    if (!spelling.fills_gaps) return request;
    request.variables = without_nulls(context_, Value(&request.variables)).dict();
    request.tools = with_each(context_, request.tools, [this](const Value& tool) {
      return with_function(context_, tool, [this](const Value& found) { return completed(found); });
    });
    return request;
  }

 private:
  Value get(const Value& owner, std::string_view name) { return member(context_, owner, name); }
  Value with(const Value& owner, std::string_view name, const Value& value) {
    return with_member(context_, owner, name, value);
  }
  Value with_default(const Value& owner, std::string_view name, const Value& value) {
    return get(owner, name).is_set() ? owner : with(owner, name, value);
  }
  Value object_like(const Value& owner) { return new_dict(context_).with(owner.origin); }
  String to_json(const Value& value) {
    return JsonPrinter(Call{context_, "tojson", value, {}}).print(value);
  }
  void add_line(String& text, const String& more, std::string_view gap = "\n") {
    if (text.size != 0 && more.size != 0) context_.append(text, {gap, more.origin_at(0)});
    context_.append(text, more);
  }

  Spelling::Content form_for(const Value& message) {
    return spelling_.content[static_cast<std::size_t>(speaker_of(context_, message))];
  }
  bool is_system_text(const Value& message) {
    return speaker_of(context_, message) == Speaker::System &&
           get(message, "content").is(Kind::String);
  }

  Value respelled(Value message) {
    if (spelling_.developer_as_system && word_in(context_, message, "role") == "developer")
      message = with(message, "role", String("system"));
    if (const Value refusal = get(message, "refusal");
        refusal.is_set() && !is_true(get(message, "content")))
      message = with(with(message, "refusal", Value::omitted()), "content", refusal);
    if (const Value calls = get(message, "tool_calls"); calls.is_given()) {
      const auto respell_call = [this](const Value& call) { return respelled_call(call); };
      message = with(message, "tool_calls",
                     is_true(calls) ? with_each(context_, calls, respell_call) : Value::omitted());
    }
    if (const Value id = get(message, "tool_call_id"); id.is(Kind::String)) {
      if (spelling_.fills_gaps)
        message = with_default(message, "name", find(context_, called_, id));
      message = with_short_id(message, "tool_call_id");
    }
    return with_text_joined(message);
  }

  Value with_text_joined(Value message) {
    const Value content = get(message, "content");
    if (!content.is_set() || content.is(Kind::String)) return message;
    String text, reasoning;
    bool is_text = content.is(Kind::List), has_media = false;
    for (const Value& part : list_in(content)) {
      const std::string_view field = text_field_of(context_, part);
      const Value words = field.empty() ? part : get(part, field);
      if (words.is(Kind::String)) add_line(field == "thinking" ? reasoning : text, words.string());
      is_text = is_text && words.is(Kind::String);
      has_media = has_media || medium_of(context_, part) != kNoMedium;
    }
    if (has_media) {
      const auto retype = [this](const Value& part) { return retyped(part); };
      return with(message, "content", with_each(context_, content, retype));
    }
    if (form_for(message) == Spelling::Content::AsGiven) return message;
    if (!is_text) {
      const bool is_result = speaker_of(context_, message) == Speaker::Tool;
      return is_result ? with(message, "content", to_json(content)) : message;
    }
    if (reasoning.size != 0) {
      for (const std::string_view name : kReasoningFields)
        message = with_default(message, name, reasoning);
    }
    return with(message, "content", text);
  }

  Value retyped(const Value& part) {
    const std::size_t medium = medium_of(context_, part);
    if (medium == kNoMedium || !spelling_.plain_types[medium]) return part;
    return with(part, "type", String(kMedia[medium].type, part.origin));
  }

  /// Settles how content that is blank or a string is written.
  Value in_form(const Value& message) {
    Value content = get(message, "content");
    if (!content.is_set() || (content.is(Kind::String) && content.size() == 0)) {
      const Spelling::Blank blank =
          calls_of(context_, message).size != 0 ? spelling_.beside_calls : Spelling::Blank::Empty;
      content = blank == Spelling::Blank::Absent ? Value::omitted()
                : blank == Spelling::Blank::Null ? Value::none().with(message.origin)
                                                 : String();
    } else if (form_for(message) != Spelling::Content::OnePart) {
      return message;
    }
    if (content.is(Kind::String) && form_for(message) == Spelling::Content::OnePart) {
      const Value part = object_like(message);
      json_.add(part, "type", json_.text("text", part.origin));
      json_.add(part, "text", content);
      List parts;
      context_.push(parts, part);
      content = Value(parts).with(message.origin);
    }
    return with(message, "content", content);
  }

  Value respelled_call(const Value& call) {
    const Value id = get(call, "id");
    return with_function(context_, with_short_id(call, "id"), [&](const Value& function) {
      if (const Value name = get(function, "name"); id.is(Kind::String) && name.is(Kind::String))
        put(context_, called_, id, name);
      return with(function, "arguments", arguments_of(function));
    });
  }

  /// Text that is no JSON object stays as it is.
  Value arguments_of(const Value& function) {
    Value arguments = get(function, "arguments");
    if (!is_true(arguments)) arguments = object_like(function);
    if (arguments.is(Kind::String) == spelling_.arguments_as_text) return arguments;
    if (spelling_.arguments_as_text) return to_json(arguments);
    context_.spend_bytes(arguments.size());
    Result<JsonDocument> document = parse_json(arguments.view());
    if (!document || !document->root().is_object()) return arguments;
    return json_.convert(json_.keep(*std::move(document)), arguments.string().overall_origin());
  }

  /// The id is a hash, so that it is the same in a call, in its result and in later requests.
  Value with_short_id(const Value& owner, std::string_view name) {
    constexpr unsigned kLength = 9;
    const std::string_view id = word_in(context_, owner, name);
    if (!spelling_.short_ids || id.empty() || id.size() == kLength) return owner;
    std::uint64_t hash = 0;
    for (const char c : id) hash = (hash + byte_of(c)) * 0x9E3779B97F4A7C15;
    const std::string digits = hex_digits(hash >> (64 - 4 * kLength), kLength, LetterCase::Lower);
    return with(owner, name, context_.keep(digits, owner.origin));
  }

  Value completed(const Value& function) {
    if (!get(function, "name").is_given()) return function;
    Value schema = get(function, "parameters");
    if (!schema.is_set()) schema = object_like(function);
    schema = with_default(schema, "type", json_.text("object", function.origin));
    schema = with_default(schema, "properties", object_like(function));
    schema = with_default(schema, "required", Value(List()).with(function.origin));
    const Value given = get(schema, "properties"), described = object_like(function);
    for (std::size_t at = 0; given.is(Kind::Dict) && at < given.dict().size; ++at) {
      put(context_, described.dict(), given.dict().key(at),
          with_default(given.dict().value(at), "description", String()));
    }
    if (given.is(Kind::Dict)) schema = with(schema, "properties", described);
    const Value tool = without_nulls(context_, function);
    return with(with_default(tool, "description", String()), "parameters", schema);
  }

  Context& context_;
  JsonValues json_;
  Spelling spelling_;
  Dict called_;  ///< The name of the tool for each call's id so far.
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
