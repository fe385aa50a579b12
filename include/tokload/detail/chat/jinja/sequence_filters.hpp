// The filters that go through sequences. filters.hpp lists their parameters.
#pragma once

#include "tokload/detail/chat/jinja/attributes.hpp"
#include "tokload/detail/chat/jinja/tests.hpp"

namespace tokload::TOKLOAD_DETAIL::chat::filter {

inline Value first(const Call& call) {
  if (is_indexed(call.self)) return find_item(call.context, call.self, Value::integer(0));
  const List items = items_of(call.context, call.self);
  if (items.size == 0) return {};
  if (call.self.is(Kind::Generator)) call.self.unread() = {items.data + 1, nullptr, items.size - 1};
  return items[0];
}

inline Value last(const Call& call) {
  if (is_indexed(call.self)) return find_item(call.context, call.self, Value::integer(-1));
  if (call.self.is(Kind::Generator)) return call.reject(call.self);
  const List items = items_of(call.context, call.self);
  return items.size != 0 ? items[items.size - 1] : Value();
}

inline Value reverse(const Call& call) {
  if (call.self.is(Kind::String))
    return slice_of(call.context, call.self, Value::none(), Value::none(), Value::integer(-1));
  const List items = reversed(call.context, items_of(call.context, call.self));
  return call.self.is(Kind::Generator) ? items : call.context.generator(items);
}

inline Value items(const Call& call) {
  if (call.self.is(Kind::Undefined)) return call.context.generator({});
  if (!call.self.is(Kind::Dict)) return call.reject(call.self);
  return call.context.generator(view_of(call.context, call.self.dict(), Trait::Items).list());
}

inline Value join(const Call& call) {
  const String separator = to_str(call.context, call[0]);
  const List items = items_of(call.context, call.self);
  String text;
  for (const Value& item : items) {
    if (&item != items.begin()) call.context.append(text, separator);
    Printer(call.context, text).str(get_path(call.context, item, call[1]));
  }
  return text;
}

inline Value sum(const Call& call) {
  Value total = call[1].is_given() ? call[1] : Value::integer(0);
  for (const Value& item : items_of(call.context, call.self)) {
    total = arithmetic(call.context, Operator::Add, total, get_path(call.context, item, call[0]));
  }
  return total;
}

/// A filter or a test named by the argument at `at`, with the arguments that follow it.
class Delegate {
 public:
  Delegate(const Call& call, std::size_t at, const Builtin* (*find)(std::string_view),
           std::string_view what)
      : context_(call.context), builtin_(find(call.string(at).view())) {
    if (builtin_ == nullptr) {
      fail_unknown(context_, what, call.string(at).view());
    } else {
      arguments_ = {call.arguments.positional.from(at + 1), call.arguments.named};
    }
  }
  Value operator()(const Value& item) const {
    return builtin_ != nullptr ? invoke(context_, *builtin_, item, arguments_) : Value();
  }

 private:
  Context& context_;
  const Builtin* builtin_;
  Arguments arguments_;
};

inline Value map(const Call& call) {
  if (!is_true(call.self)) return call.context.generator({});
  const Value path = call.named("attribute"), otherwise = call.named("default");
  std::optional<Delegate> filter;
  if (call[0].is_given() || !path.is_given()) filter.emplace(call, 0, find_filter, "filter");
  List results;
  for (const Value& item : items_of(call.context, call.self)) {
    call.context.push(results,
                      filter ? (*filter)(item) : get_path(call.context, item, path, otherwise));
  }
  return call.context.generator(results);
}

inline Value select(const Call& call, bool by_attribute, bool wanted) {
  if (!is_true(call.self)) return call.context.generator({});
  if (by_attribute && !call[0].is_given()) return call.reject(call[0]);
  const std::size_t test_at = by_attribute ? 1 : 0;
  std::optional<Delegate> test;
  if (call[test_at].is_given()) test.emplace(call, test_at, find_test, "test");
  List kept;
  for (const Value& item : items_of(call.context, call.self)) {
    const Value tested = by_attribute ? get_path(call.context, item, call[0]) : item;
    if (is_true(test ? (*test)(tested) : tested) == wanted) call.context.push(kept, item);
  }
  return call.context.generator(kept);
}

/// What items are ordered or told apart by.
struct KeyRule {
  Value path, case_sensitive, otherwise = Value::omitted();

  TOKLOAD_NOINLINE Value key_of(Context& context, const Value& item) const {
    const Value key = get_path(context, item, path, otherwise);
    return key.is(Kind::String) && !is_true(case_sensitive) ? to_lower(context, key.string()) : key;
  }
};

/// With several rules, each breaks the ties of those before.
inline List sorted(Context& context, const List& items, Span<const KeyRule> rules,
                   bool descending) {
  std::vector<Keyed> keyed;
  for (std::size_t at = 0; at < items.size && context.ok(); ++at) {
    List key;
    for (const KeyRule& rule : rules) context.push(key, rule.key_of(context, items[at]));
    keyed.push_back({key, items[at]});
  }
  sort_keyed(context, keyed, descending);
  List list;
  for (const Keyed& entry : keyed) context.push(list, entry.item);
  return list;
}

TOKLOAD_COLD inline Value sort(const Call& call) {
  std::vector<KeyRule> rules;
  if (call[2].is(Kind::String)) {
    FormatReader paths(call.context, call.string(2));
    do {
      rules.push_back({paths.take_until(","), call[1]});
    } while (paths.take(",") != 0 && call.context.spend(sizeof(KeyRule)));
  } else {
    rules.push_back({call[2], call[1]});
  }
  return sorted(call.context, items_of(call.context, call.self), rules, is_true(call[0]));
}

TOKLOAD_COLD inline Value dictsort(const Call& call) {
  if (!call.self.is(Kind::Dict)) return call.reject(call.self);
  const std::string_view by = call[1].is_given() ? call.string(1).view() : "key";
  if (by != "key" && by != "value")
    return call.context.fail({"dictsort sorts by \"key\" or by \"value\""});
  const List items = view_of(call.context, call.self.dict(), Trait::Items).list();
  return sorted(call.context, items, {KeyRule{Value::integer(by == "key" ? 0 : 1), call[0]}},
                is_true(call[2]));
}

TOKLOAD_COLD inline Value groupby(const Call& call) {
  Context& context = call.context;
  const KeyRule rule{call[0], call[2], call[1]};
  const List items = sorted(context, items_of(context, call.self), {rule}, false);
  List groups;
  for (std::uint32_t begin = 0, end = 1; begin < items.size; begin = end++) {
    const Value key = rule.key_of(context, items[begin]);
    while (end < items.size && equal(context, key, rule.key_of(context, items[end]))) ++end;
    const Value grouper = get_path(context, items[begin], rule.path, rule.otherwise);
    context.push(
        groups,
        context.tuple({grouper, List{&items[begin], nullptr, end - begin}}).with(Trait::Group));
  }
  return groups;
}

TOKLOAD_COLD inline Value unique(const Call& call) {
  const KeyRule rule{call[1], call[0]};
  Dict seen;
  List kept;
  for (const Value& item : items_of(call.context, call.self)) {
    if (put(call.context, seen, rule.key_of(call.context, item), {})) call.context.push(kept, item);
  }
  return call.context.generator(kept);
}

TOKLOAD_COLD inline Value extreme(const Call& call, Operator beats) {
  const KeyRule rule{call[1], call[0]};
  std::optional<Keyed> best;
  for (const Value& item : items_of(call.context, call.self)) {
    const Value key = rule.key_of(call.context, item);
    if (!best || compare(call.context, beats, key, best->key)) best = Keyed{key, item};
  }
  return best ? best->item : Value();
}

inline Value batch(const Call& call) {
  const std::int64_t size = call.integer(0);
  List batches, current;
  for (const Value& item : items_of(call.context, call.self)) {
    if (current.size == size) call.context.push(batches, std::exchange(current, {}));
    call.context.push(current, item);
  }
  if (current.size != 0) {
    while (call[1].is_set() && current.size < size && call.context.ok())
      call.context.push(current, call[1]);
    call.context.push(batches, current);
  }
  return call.context.generator(batches);
}

inline Value slice(const Call& call) {
  const List items = items_of(call.context, call.self);
  const std::int64_t count = call.integer(0);
  if (count == 0) return call.context.fail({"division by zero"});
  List slices;
  const Value* next = items.data;
  for (std::int64_t number = 0; number < count && call.context.ok(); ++number) {
    const bool longer = number < items.size % count;
    List part{next, nullptr, to_u32(items.size / count + (longer ? 1 : 0))};
    next += part.size;
    if (!longer && call[1].is_set()) call.context.push(part, call[1]);
    call.context.push(slices, part);
  }
  return call.context.generator(slices);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat::filter
