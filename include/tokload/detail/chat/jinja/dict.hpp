// Equality of values, and the mappings that rest on it.
#pragma once

#include <functional>

#include "tokload/detail/chat/jinja/matching.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

inline Value find(Context& context, const Dict& dict, const Value& key);

inline bool equal_containers(Context& context, const Value& a, const Value& b);

/// Python's `==`.
inline bool equal(Context& context, const Value& a, const Value& b) {
  if (a.is(Kind::String) && b.is(Kind::String)) {
    return a.size() == b.size() && matches(context, a.string(), b.string());
  }
  if (a.is_integral() && b.is_integral()) return a.integer() == b.integer();
  if (a.is_number() && b.is_number()) return a.real() == b.real();
  if (a.kind != b.kind) return false;
  if (a.has_items() || a.is(Kind::Dict)) return equal_containers(context, a, b);
  return a.is(Kind::Undefined) || a.is_same(b);
}

inline bool equal_containers(Context& context, const Value& a, const Value& b) {
  const Context::Level level(context);
  if (a.has_items()) {
    if (a.size() != b.size()) return false;
    for (std::size_t at = 0; at < a.size(); ++at) {
      if (!level || !equal(context, a.item(at), b.item(at))) return false;
    }
    return true;
  }
  if (a.dict().size != b.dict().size) return false;
  for (std::size_t at = 0; at < a.dict().size; ++at) {
    const Value other = find(context, b.dict(), a.dict().key(at));
    if (!level || !other.is_given() || !equal(context, a.dict().value(at), other)) return false;
  }
  return true;
}

/// Up to this capacity a mapping is searched in order, which beats hashing.
inline constexpr std::uint32_t kSmallDict = 16;

/// The slot of the index that holds `key`, or the empty one where it belongs.
TOKLOAD_NOINLINE inline std::uint32_t& slot_for(Context& context, const Dict& dict,
                                                const Value& key) {
  const Value& hashed = key.is(Kind::Tuple) && key.size() != 0 ? key.list()[0] : key;
  std::size_t at = hashed.is_number() ? std::hash<double>()(hashed.real()) : 0;
  if (hashed.is(Kind::String) && context.spend_bytes(hashed.size()))
    at = std::hash<std::string_view>()(hashed.view());
  for (;; ++at) {
    std::uint32_t& slot = dict.index[at & (2 * dict.capacity - 1)];
    if (slot == 0 || !context.spend() || equal(context, dict.key(slot - 1), key)) return slot;
  }
}

/// The position of `key`, or the size of the mapping.
inline std::size_t position_of(Context& context, const Dict& dict, const Value& key) {
  if (dict.index != nullptr) {
    const std::uint32_t slot = slot_for(context, dict, key);
    return slot != 0 ? slot - 1 : dict.size;
  }
  std::size_t at = 0;
  while (at < dict.size && !equal(context, dict.key(at), key)) ++at;
  return at;
}

/// The value of `key`, or an omitted value.
inline Value find(Context& context, const Dict& dict, const Value& key) {
  const std::size_t at = position_of(context, dict, key);
  return at < dict.size ? dict.value(at) : Value::omitted();
}

inline void grow(Context& context, Dict& dict) {
  dict.capacity = std::max<std::uint32_t>(4, 2 * dict.capacity);
  Value* pairs = context.arena.allocate<Value>(2 * dict.capacity);
  std::uninitialized_copy_n(dict.pairs, 2 * dict.size, pairs);
  dict.pairs = pairs;
  if (dict.capacity <= kSmallDict) return;
  dict.index = context.arena.allocate<std::uint32_t>(2 * dict.capacity);
  std::uninitialized_fill_n(dict.index, 2 * dict.capacity, 0);
  for (std::uint32_t at = 0; at < dict.size; ++at) slot_for(context, dict, dict.key(at)) = at + 1;
}

/// Sets the value of `key`, and returns whether the key is new.
TOKLOAD_NOINLINE inline bool put(Context& context, Dict& dict, const Value& key,
                                 const Value& value) {
  if (key.is(Kind::List) || key.is(Kind::Dict)) context.reject("a key", key);
  const Value& stored = value.is_given() ? value : kUndefined;
  if (const std::size_t at = position_of(context, dict, key); at < dict.size) {
    dict.pairs[2 * at + 1] = stored;
    return false;
  }
  if (!context.spend()) return false;
  if (dict.size == dict.capacity) grow(context, dict);
  if (dict.index != nullptr) slot_for(context, dict, key) = dict.size + 1;
  new (dict.pairs + 2 * dict.size) Value(key);
  new (dict.pairs + 2 * dict.size + 1) Value(stored);
  ++dict.size;
  return true;
}

inline Value new_dict(Context& context, Kind kind = Kind::Dict) {
  return Value(context.arena.make(Dict{}), kind);
}

/// The keys, the values or the items.
TOKLOAD_NOINLINE inline Value view_of(Context& context, const Dict& dict, Trait which) {
  List list;
  for (std::size_t at = 0; at < dict.size; ++at) {
    const Value pair(List{&dict.key(at), nullptr, 2}, Kind::Tuple);
    context.push(list, which == Trait::Items ? pair : pair.list()[which == Trait::Keys ? 0 : 1]);
  }
  return Value(list, Kind::View).with(which);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
