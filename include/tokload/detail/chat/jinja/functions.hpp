// The functions that every template can call: Jinja's, and the two that transformers adds.
#pragma once

#include "tokload/detail/chat/jinja/call.hpp"
#include "tokload/detail/chat/jinja/formatting.hpp"
#include "tokload/detail/support/clock.hpp"

namespace tokload::TOKLOAD_DETAIL::chat::function {

inline Value range(const Call& call) {
  const bool from_zero = !call[1].is_given();
  const std::int64_t bounds[] = {from_zero ? 0 : call.integer(0), call.integer(from_zero ? 0 : 1),
                                 call.integer(2, 1)};
  const auto [start, stop, step] = bounds;
  if (step == 0) return call.context.fail({"range: the step cannot be zero"});
  const std::int64_t low = step > 0 ? start : stop, high = step > 0 ? stop : start;
  const std::uint64_t distance = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const std::uint64_t count = low < high ? (distance - 1) / magnitude(step) + 1 : 0;
  if (count > limits::kChatRange)
    return call.context.exceed(limits::kChatRange, "numbers in a range");
  return Value::range(call.context.arena.copy(bounds, 3), static_cast<std::size_t>(count));
}

/// `dict` and `namespace`.
inline Value make_mapping(const Call& call, Kind kind) {
  Context& context = call.context;
  const Value mapping = new_dict(context, kind);
  for (const Value& item : pairs_of(context, call[0])) {
    const List pair = items_of(context, item);
    if (pair.size != 2) return call.reject(item);
    put(context, mapping.dict(), pair[0], pair[1]);
  }
  const Dict& named = call.arguments.named;
  for (std::size_t at = 0; at < named.size; ++at)
    put(context, mapping.dict(), named.key(at), named.value(at));
  return mapping;
}

inline Value raise_exception(const Call& call) {
  constexpr std::size_t kLongest = 4096;
  const std::string_view message = to_str(call.context, call[0]).view();
  return call.context.fail({printable(message.substr(0, kLongest))});
}

TOKLOAD_COLD inline Value strftime_now(const Call& call) {
  const std::tm now = local_time_now();
  String text;
  for (FormatReader reader(call.context, call.string(0)); call.context.spend(16);) {
    call.context.append(text, reader.take_until("%"));
    const String directive = reader.rest;
    if (reader.take("%") == 0) break;
    const bool unpadded = reader.take("-") != 0;
    const char letter = reader.take("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%");
    if (letter == 0)
      return call.context.fail({"unsupported directive in ", quote(directive.view())},
                               ErrorCode::Unsupported);
    if (letter == 'z' || letter == 'Z') continue;  // Python's `now` has no zone.
    const std::string field = unpadded ? unpadded_time_field(now, letter) : time_field(now, letter);
    call.context.append(text, {field, directive.origin_at(0)});
  }
  return text;
}

// A joiner's state is a namespace with the separator, and then whether it has been called.
inline constexpr Builtin kJoin = {
    "joiner", {}, [](const Call& call) -> Value {
      Dict& state = call.self.dict();
      return put(call.context, state, String("used"), {}) ? String() : state.value(0);
    }};

inline Value joiner(const Call& call) {
  const Value state = new_dict(call.context, Kind::Namespace);
  put(call.context, state.dict(), String("sep"), call[0].is_given() ? call[0] : String(", "));
  return Value::function(kJoin, call.context.arena.make(state));
}

/// A cycler is a namespace that starts with `items`, `pos` and `current`. Returns the old current.
TOKLOAD_COLD inline Value move_cycler(const Call& call, bool resets) {
  Value* const pairs = call.self.dict().pairs;
  Value &items = pairs[1], &position = pairs[3], &current = pairs[5];
  if (!items.is(Kind::Tuple) || items.size() == 0 || !position.is(Kind::Int))
    return call.reject(items);
  position = Value::integer(resets ? 0 : (magnitude(position.integer()) + 1) % items.size());
  const Value old =
      std::exchange(current, items.item(static_cast<std::size_t>(position.integer())));
  return resets ? Value::none() : old;
}

inline constexpr Builtin kCyclerMethods[] = {
    {"next", {}, [](const Call& c) { return move_cycler(c, false); }},
    {"reset", {}, [](const Call& c) { return move_cycler(c, true); }},
};

TOKLOAD_COLD inline Value cycler(const Call& call) {
  Context& context = call.context;
  if (!call[0].is_given()) return call.reject(call[0]);
  Value* self = context.arena.make(new_dict(context, Kind::Namespace));
  put(context, self->dict(), String("items"), context.tuple(call.arguments.positional));
  put(context, self->dict(), String("pos"), Value::integer(0));
  put(context, self->dict(), String("current"), call[0]);
  for (const Builtin& method : kCyclerMethods)
    put(context, self->dict(), String(method.name), Value::function(method, self));
  return *self;
}

inline constexpr Builtin kFunctions[] = {
    {"cycler", kAnyArguments, cycler},
    {"dict", kAnyArguments, [](const Call& c) { return make_mapping(c, Kind::Dict); }},
    {"joiner", {"sep"}, joiner},
    {"namespace", kAnyArguments, [](const Call& c) { return make_mapping(c, Kind::Namespace); }},
    {"raise_exception", {"message"}, raise_exception},
    {"range", {"start", "stop", "step"}, range},
    {"strftime_now", {"format"}, strftime_now},
};

}  // namespace tokload::TOKLOAD_DETAIL::chat::function
