// Going through values: items, lengths, subscripts and slices.
#pragma once

#include "tokload/detail/chat/jinja/characters.hpp"
#include "tokload/detail/chat/jinja/dict.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

inline bool is_iterable(const Value& value) {
  return value.is(Kind::Undefined) || (value.kind >= Kind::String && value.kind <= Kind::Dict);
}

/// Whether `value` is indexed by position.
inline bool is_indexed(const Value& value) {
  return value.is(Kind::String) || value.is_list_or_tuple() || value.is(Kind::Range);
}

/// What a `for` would go through, paid for.
TOKLOAD_NOINLINE inline List items_of(Context& context, const Value& value) {
  List items;
  if (value.is(Kind::Range)) {
    for (std::size_t at = 0; at < value.size(); ++at) context.push(items, value.item(at));
  } else if (value.has_items()) {
    items = value.list();
  } else if (value.is(Kind::Generator)) {
    std::swap(items, value.unread());
  } else if (value.is(Kind::Dict)) {
    items = view_of(context, value.dict(), Trait::Keys).list();
  } else if (value.is(Kind::String)) {
    for (String rest = value.string(); rest.size != 0 && context.ok();) {
      const std::size_t size = char_at(rest.view(), 0).size;
      context.push(items, rest.slice(0, size));
      rest = rest.from(size);
    }
  } else if (!value.is(Kind::Undefined)) {
    context.reject("iteration", value);
  }
  return context.spend(items.size) ? items : List{};
}

/// The items of a mapping, or else what should be a sequence of keys with their values.
inline List pairs_of(Context& context, const Value& value) {
  return items_of(context,
                  value.is(Kind::Dict) ? view_of(context, value.dict(), Trait::Items) : value);
}

TOKLOAD_NOINLINE inline std::size_t length_of(Context& context, const Value& value) {
  if (value.has_items()) return value.size();
  if (value.is(Kind::String)) return char_count(context, value.view());
  if (value.is(Kind::Dict)) return value.dict().size;
  if (!value.is(Kind::Undefined)) context.reject("length", value);
  return 0;
}

/// `value[key]`, or an omitted value if there is none.
TOKLOAD_NOINLINE inline Value find_item(Context& context, const Value& value, const Value& key) {
  if (value.is(Kind::Dict)) return find(context, value.dict(), key);
  if (!is_indexed(value) || !key.is_integral()) return Value::omitted();
  // Counting from the start of a string, its size in bytes is bound enough.
  const auto length =
      static_cast<std::int64_t>(key.integer() < 0 ? length_of(context, value) : value.size());
  if (key.integer() < -length || key.integer() >= length) return Value::omitted();
  const auto at = static_cast<std::size_t>(key.integer() + (key.integer() < 0 ? length : 0));
  if (!value.is(Kind::String)) return value.item(at);
  const String rest = value.string().from(offset_of_char(context, value.view(), at));
  return rest.size != 0 ? rest.slice(0, offset_of_char(context, rest.view(), 1)) : Value::omitted();
}

/// A slice's bound as a position from `lowest` to `lowest + length`.
inline std::int64_t slice_bound(Context& context, const Value& bound, std::int64_t otherwise,
                                std::int64_t length, std::int64_t lowest = 0) {
  if (bound.is_set() && !bound.is_integral()) context.reject("a slice", bound);
  if (!bound.is_integral()) return otherwise;
  return std::clamp(bound.integer() + (bound.integer() < 0 ? length : 0), lowest, lowest + length);
}

/// `value[start:stop:step]`.
TOKLOAD_NOINLINE inline Value slice_of(Context& context, const Value& value, const Value& start,
                                       const Value& stop, const Value& step) {
  if (!is_indexed(value)) return context.reject("a slice", value);
  if (step.is_set() && !step.is_integral()) return context.reject("a slice", step);
  const auto length = static_cast<std::int64_t>(length_of(context, value));
  const std::int64_t stride =
      step.is_set() ? std::clamp(step.integer(), -length - 1, length + 1) : 1;
  if (stride == 0) return context.fail({"a slice's step cannot be zero"});
  const bool back = stride < 0;
  const std::int64_t first =
      slice_bound(context, start, back ? length - 1 : 0, length, back ? -1 : 0);
  const std::int64_t end = slice_bound(context, stop, back ? -1 : length, length, back ? -1 : 0);

  if (stride == 1 && !value.is(Kind::Range)) {
    const auto skipped = static_cast<std::size_t>(first);
    const std::uint32_t count = to_u32(std::max(first, end) - first);
    if (value.has_items())
      return Value(List{value.list().data + skipped, nullptr, count}, value.kind)
          .with(value.origin);
    const String rest = value.string().from(offset_of_char(context, value.view(), skipped));
    return Value(rest.slice(0, offset_of_char(context, rest.view(), count))).with(value.trait);
  }
  const List items = items_of(context, value);
  List picked;
  String text;
  for (std::int64_t at = first; (back ? at > end : at < end) && context.ok(); at += stride) {
    const Value& item = items[static_cast<std::size_t>(at)];
    value.is(Kind::String) ? context.append(text, item.string()) : context.push(picked, item);
  }
  if (value.is(Kind::String)) return text;
  return Value(picked, value.is(Kind::Tuple) ? Kind::Tuple : Kind::List).with(value.origin);
}

inline List reversed(Context& context, const List& items) {
  List list;
  for (std::size_t at = items.size; at-- > 0;) context.push(list, items[at]);
  return list;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
