#pragma once

#include "tokload/detail/chat/jinja/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// A `for` under way, which its body sees as `loop`.
struct Loop {
  const Node* node;
  Frame* frame;  ///< The one that the `for` is written in.
  std::size_t depth;
  /// A list or a range. Under a test, those that have passed so far: as in Jinja, a candidate is
  /// tested only when it is needed, so the test sees what the body has done to a namespace.
  Value items;
  Value candidates = List();
  std::size_t tested = 0;
  std::size_t index = 0;
  Value last_seen = {};  ///< By `changed`.
};

inline constexpr Builtin kLoopCycle = {"cycle", kAnyArguments, [](const Call& call) {
                                         const std::size_t count = call.arguments.positional.size();
                                         return count != 0 ? call[call.self.loop().index % count]
                                                           : call.reject(call[0]);
                                       }};

inline constexpr Builtin kLoopChanged = {
    "changed", kAnyArguments, [](const Call& call) {
      const Value seen = call.context.tuple(call.arguments.positional);
      return Value::boolean(
          !equal(call.context, seen, std::exchange(call.self.loop().last_seen, seen)));
    }};

/// How many items must be known to answer for `field`.
inline std::size_t items_needed(const Loop& loop, LoopField field) {
  if (field == LoopField::Last || field == LoopField::NextItem) return loop.index + 2;
  const bool counts =
      field == LoopField::Length || field == LoopField::RevIndex || field == LoopField::RevIndex0;
  return counts ? SIZE_MAX : 0;
}

inline Value read_field(Context& context, Loop& loop, LoopField field) {
  const std::size_t index = loop.index, length = loop.items.size();
  switch (field) {
    case LoopField::Index: return Value::integer(index + 1);
    case LoopField::Index0: return Value::integer(index);
    case LoopField::RevIndex: return Value::integer(length - index);
    case LoopField::RevIndex0: return Value::integer(length - index - 1);
    case LoopField::First: return Value::boolean(index == 0);
    case LoopField::Last: return Value::boolean(index + 1 == length);
    case LoopField::Length: return Value::integer(length);
    case LoopField::Depth: return Value::integer(loop.depth + 1);
    case LoopField::Depth0: return Value::integer(loop.depth);
    case LoopField::PrevItem:
      return index != 0 ? loop.items.item(index - 1) : Value::undefined("previtem");
    case LoopField::NextItem:
      return index + 1 < length ? loop.items.item(index + 1) : Value::undefined("nextitem");
    case LoopField::Cycle: return Value::function(kLoopCycle, context.arena.make(Value(&loop)));
    case LoopField::Changed: return Value::function(kLoopChanged, context.arena.make(Value(&loop)));
    default: return {};
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
