// `value.name` and `value[key]`, and the methods of mappings and lists. As in Jinja's immutable
// sandbox, no method changes its value.
#pragma once

#include "tokload/detail/chat/jinja/string_methods.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Stands for a method that the sandbox withholds.
inline Value changes_value(const Call& call) {
  return call.context.fail({call.name, " would change a value, which templates may not do"});
}

inline Value dict_get(const Call& call) {
  const Value found = find(call.context, call.self.dict(), call[0]);
  return found.is_given() ? found : call[1].is_given() ? call[1] : Value::none();
}

inline Value dict_from_keys(const Call& call) {
  if (!call[0].is_given()) return call.reject(call[0]);
  const Value mapping = new_dict(call.context);
  for (const Value& key : items_of(call.context, call[0]))
    put(call.context, mapping.dict(), key, call[1].is_given() ? call[1] : Value::none());
  return mapping;
}

template <Trait kWhich>
Value dict_view(const Call& call) {
  return view_of(call.context, call.self.dict(), kWhich).with(call.self.origin);
}

inline Value list_index(const Call& call) {
  const List items = items_of(call.context, call.self);
  for (std::size_t at = 0; at < items.size; ++at) {
    if (equal(call.context, items[at], call[0])) return Value::integer(at);
  }
  return call.context.fail({"index: the value is not in the list"});
}

inline Value list_count(const Call& call) {
  std::size_t count = 0;
  for (const Value& item : items_of(call.context, call.self))
    count += equal(call.context, item, call[0]) ? 1U : 0U;
  return Value::integer(count);
}

inline Value itself(const Call& call) { return call.self; }

// clang-format off
inline constexpr Builtin kDictMethods[] = {
    {"copy", {}, itself},
    {"fromkeys", {"iterable", "value"}, dict_from_keys},
    {"get", {"key", "default"}, dict_get},
    {"items", {}, dict_view<Trait::Items>},
    {"keys", {}, dict_view<Trait::Keys>},
    {"values", {}, dict_view<Trait::Values>},
    {"clear", kAnyArguments, changes_value},
    {"pop", kAnyArguments, changes_value},
    {"popitem", kAnyArguments, changes_value},
    {"setdefault", kAnyArguments, changes_value},
    {"update", kAnyArguments, changes_value},
};

inline constexpr Builtin kListMethods[] = {
    {"copy", {}, itself},
    {"count", {"value"}, list_count},
    {"index", {"value"}, list_index},
    {"append", kAnyArguments, changes_value},
    {"extend", kAnyArguments, changes_value},
    {"insert", kAnyArguments, changes_value},
    {"pop", kAnyArguments, changes_value},
    {"remove", kAnyArguments, changes_value},
    {"reverse", kAnyArguments, changes_value},
    {"sort", kAnyArguments, changes_value},
};
// clang-format on

/// The methods that one name has, looked up once.
struct Methods {
  const Builtin* of_string = nullptr;
  const Builtin* of_dict = nullptr;
  const Builtin* of_list = nullptr;

  static Methods named(std::string_view name) {
    return {find_builtin(str::kMethods, name), find_builtin(kDictMethods, name),
            find_builtin(kListMethods, name)};
  }
  /// Null if `value` has none.
  [[nodiscard]] const Builtin* of(const Value& value) const {
    if (value.is(Kind::Function) && value.builtin().name == "dict")
      return of_dict != nullptr && of_dict->run == dict_from_keys ? of_dict : nullptr;
    return value.is(Kind::Dict)       ? of_dict
           : value.is(Kind::String)   ? of_string
           : value.is_list_or_tuple() ? of_list
                                      : nullptr;
  }
};

/// What Python's getattr finds, or an omitted value.
inline Value find_attribute(Context& context, const Value& value, const Value& name,
                            const Methods& methods) {
  if (const Builtin* method = methods.of(value)) {
    if (method->run == changes_value) return Value::undefined(name.view());
    return Value::function(*method, context.arena.make(value));
  }
  if (value.is(Kind::Namespace)) return find(context, value.dict(), name);
  if (value.trait == Trait::Group && (name.view() == "grouper" || name.view() == "list")) {
    return value.item(name.view() == "list" ? 1 : 0);
  }
  return Value::omitted();
}

/// `value.name`: an attribute, or else an item.
inline Value get_attribute(Context& context, const Value& value, const Value& name,
                           const Methods& methods) {
  if (value.is(Kind::Undefined)) return context.reject("an attribute", value);
  Value found = find_attribute(context, value, name, methods);
  if (!found.is_given()) found = find_item(context, value, name);
  return found.is_given() ? found : Value::undefined(name.view());
}

/// `value[key]`: an item, or else an attribute.
TOKLOAD_NOINLINE inline Value get_item(Context& context, const Value& value, const Value& key) {
  if (value.is(Kind::Undefined)) return context.reject("a subscript", value);
  Value found = find_item(context, value, key);
  if (found.is_given()) return found;
  if (!key.is(Kind::String)) return {};
  found = find_attribute(context, value, key, Methods::named(key.view()));
  return found.is_given() ? found : Value::undefined(key.view());
}

/// Follows a filter's `attribute` argument, such as "function.name" or 0, if it is set.
TOKLOAD_NOINLINE inline Value get_path(Context& context, Value value, const Value& path,
                                       const Value& otherwise = Value::omitted()) {
  const auto step = [&](const Value& key) {
    value = get_item(context, value, key);
    if (value.is(Kind::Undefined) && otherwise.is_set()) value = otherwise;
  };
  if (!path.is(Kind::String)) {
    if (path.is_set()) step(path);
    return value;
  }
  FormatReader reader(context, path.string());
  do {
    const String name = reader.take_until(".");
    const bool is_number = name.size != 0 && is_ascii_digit(name.data[0]);
    const std::optional<std::int64_t> number =
        is_number ? read_integer(name.view(), 10) : std::nullopt;
    step(number ? Value::integer(*number) : Value(name));
  } while (reader.take(".") != 0 && context.ok());
  return value;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
