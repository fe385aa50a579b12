// A request as values of the template's language, and ways to look into its messages.
#pragma once

#include "tokload/detail/chat/jinja/dict.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Once a request is read its values never change, so a variant of it shares all that is the same.
struct Request {
  Dict variables;  ///< The three members below stand in for those of their names.
  List messages;   ///< At least one, and all are mappings.
  Value tools, documents;
  Value continued;  ///< What continue_final_message is.
  bool has_tools;
  List positions;  ///< Where the caller had each message, if some were dropped, joined or split.

  [[nodiscard]] Value position_of(std::size_t message) const {
    return positions.size != 0 ? positions[message] : Value::integer(message);
  }
};

/// The names that reasoning goes by, the usual one first.
inline constexpr std::string_view kReasoningFields[] = {"reasoning_content", "thinking",
                                                        "reasoning"};

template <class Names>
bool is_among(const Names& names, std::string_view name) {
  return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

/// An omitted value if `owner` is no mapping or has no such member.
inline Value member(Context& context, const Value& owner, std::string_view name) {
  return owner.is(Kind::Dict) ? find(context, owner.dict(), String(name)) : Value::omitted();
}

/// Empty unless the member is a string.
inline std::string_view word_in(Context& context, const Value& owner, std::string_view name) {
  const Value value = member(context, owner, name);
  return value.is(Kind::String) ? value.view() : std::string_view();
}

/// Empty unless `value` is a list.
inline List list_in(const Value& value) { return value.is(Kind::List) ? value.list() : List(); }

/// A copy of a mapping with one member set, or left out if `value` is omitted.
inline Value with_member(Context& context, const Value& owner, std::string_view name,
                         const Value& value) {
  if (!owner.is(Kind::Dict)) return owner;
  const Value copy = new_dict(context).with(owner.origin);
  for (std::size_t at = 0; at < owner.dict().size; ++at) {
    const Value& key = owner.dict().key(at);
    if (value.is_given() || key.view() != name)
      put(context, copy.dict(), key, owner.dict().value(at));
  }
  if (value.is_given()) put(context, copy.dict(), String(name, owner.origin), value);
  return copy;
}

/// What `change` makes of each item of a list. Any other value stays as it is.
template <class Change>
Value with_each(Context& context, const Value& items, const Change& change) {
  if (!items.is(Kind::List)) return items;
  List changed;
  for (const Value& item : items.list()) context.push(changed, change(item));
  return Value(changed).with(items.origin);
}

/// A mapping without its null members.
inline Value without_nulls(Context& context, const Value& owner) {
  const Dict& members = owner.dict();
  const Value copy = new_dict(context).with(owner.origin);
  for (std::size_t at = 0; at < members.size; ++at) {
    if (members.value(at).is_set()) put(context, copy.dict(), members.key(at), members.value(at));
  }
  return copy;
}

/// A tool or a call, after `change` of the mapping with its name. Most wrap that in "function", and
/// some in a member that is named for their type.
template <class Change>
Value with_function(Context& context, const Value& owner, const Change& change) {
  for (const auto name : {std::string_view("function"), word_in(context, owner, "type")}) {
    const Value function = member(context, owner, name);
    if (function.is(Kind::Dict)) return with_member(context, owner, name, change(function));
  }
  return change(owner);
}

enum class Speaker : std::uint8_t { System, User, Assistant, Tool, Other };
inline constexpr std::size_t kSpeakers = 5;

inline Speaker speaker_of(Context& context, const Value& message) {
  const std::string_view role = word_in(context, message, "role");
  if (role == "user") return Speaker::User;
  if (role == "assistant" || role == "model") return Speaker::Assistant;
  if (role == "system" || role == "developer") return Speaker::System;
  constexpr std::string_view kTools[] = {"tool", "function", "ipython", "observation"};
  return is_among(kTools, role) ? Speaker::Tool : Speaker::Other;
}

inline List calls_of(Context& context, const Value& message) {
  return list_in(member(context, message, "tool_calls"));
}

/// The member that holds the text of a part of a message's content, or "" if it has none.
inline std::string_view text_field_of(Context& context, const Value& part) {
  for (const std::string_view name : {"text", "refusal", "thinking"}) {
    if (member(context, part, name).is(Kind::String)) return name;
  }
  return {};
}

/// A kind of part that is not text, by the names of transformers and of OpenAI.
struct Medium {
  std::string_view type, client_type;
};
inline constexpr Medium kMedia[] = {
    {"image", "image_url"}, {"audio", "input_audio"}, {"video", "video_url"}};
inline constexpr std::size_t kNoMedium = std::size(kMedia);

/// A position in kMedia, or kNoMedium.
inline std::size_t medium_of(Context& context, const Value& part) {
  const std::string_view type = word_in(context, part, "type");
  std::size_t at = 0;
  while (at < kNoMedium && type.find(kMedia[at].type) == kNowhere) ++at;
  return at;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
