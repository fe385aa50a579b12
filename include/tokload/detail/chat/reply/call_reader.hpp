#pragma once

#include "tokload/api/reply_message.hpp"
#include "tokload/detail/chat/reply/tools.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Finds the calls in the value of a region.
class CallReader {
 public:
  CallReader(const Region& region, const Tools& tools, Steps& steps)
      : region_(region), layout_(region.layout), tools_(tools), steps_(steps) {}

  /// Nothing unless all of `value` is calls. A call for which the model wrote no id has none.
  std::optional<std::vector<ToolCall>> read(Value value, const Value& captures) && {
    const std::string id = text_of(captures.find("id"));
    if (layout_.kind != CallLayout::Kind::Arguments)
      return collect(value, id) ? std::optional(std::move(calls_)) : std::nullopt;
    // Some syntaxes give the name only as a part of the id.
    const Value* name = captures.find("name");
    if (!add(id, name != nullptr ? name->text : tools_.named_in(id, steps_), value)) return {};
    return std::move(calls_);
  }

 private:
  static std::string text_of(const Value* value) {
    return value != nullptr && value->is_string() ? value->text : "";
  }

  bool collect(Value& value, std::string id) {
    const auto each = [&](const auto& read_item) {
      return std::all_of(value.items.begin(), value.items.end(), read_item);
    };
    if (value.is_list()) return each([&](Value& item) { return collect(item, {}); });
    if (!value.is_object() || value.items.empty()) return false;
    if (layout_.kind == CallLayout::Kind::NameIsKey)
      return each([&](Value& member) { return add({}, member.key, member); });

    if (value.find(layout_.id) != nullptr) id = text_of(value.find(layout_.id));
    const std::string name = text_of(value.find(layout_.name));
    std::vector<Value*> others;
    for (Value& member : value.items) {
      if (!name.empty() && member.key == layout_.arguments) return add(id, name, member);
      const bool is_label = member.key == layout_.name || member.key == layout_.id ||
                            (member.key == "type" && member.is_string());
      if (!is_label) others.push_back(&member);
    }
    if (others.size() > 1) return false;
    if (name.empty()) return !others.empty() && collect(*others[0], id);
    // Models leave out arguments that are empty, and mix up "arguments" and "parameters".
    Value none;
    if (others.empty()) return add(id, name, none);
    Value& other = *others[0];
    return other.is_object() && !tools_.has_parameter(other.key) && add(id, name, other);
  }

  bool add(const std::string& id, std::string_view name, Value& arguments) {
    if (arguments.is_null()) arguments.become(Value::object());
    if (arguments.is_string()) arguments.become(read_literal(arguments.text, {}).value_or(Value()));
    if (name.empty() || !arguments.is_object()) return false;
    tools_.assign_types(name, arguments, region_.typing);
    calls_.push_back({id, std::string(name), arguments.json()});
    return true;
  }

  const Region& region_;
  const CallLayout& layout_;
  const Tools& tools_;
  Steps& steps_;
  std::vector<ToolCall> calls_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
