// A parsed template: a tree in which variables, filters, tests and methods are already looked up.
#pragma once

#include "tokload/detail/chat/jinja/attributes.hpp"
#include "tokload/detail/chat/jinja/operators.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// The variables of the template, of one call of a macro, or of one turn of a recursive loop.
struct Frame {
  Value* slots;
  Frame* outer;  ///< The frame in which the macro or the loop was written.
};

/// A variable: a slot of the frame so many steps out from the current one.
struct Address {
  std::uint32_t hops = 0, slot = 0;
};

/// A block whose `set`s are not seen outside it. Each variable that it sets has a slot of its own,
/// which starts as a copy of the outer variable of that name.
struct Scope {
  struct Copy {
    Address from;
    std::uint32_t slot;
  };
  Span<const Copy> copies;
  bool has_frame = false;
  std::uint32_t frame_size = 0;
};

enum class LoopField : std::uint8_t {
  Index,
  Index0,
  RevIndex,
  RevIndex0,
  First,
  Last,
  Length,
  Depth,
  Depth0,
  PrevItem,
  NextItem,
  Cycle,
  Changed,
  Unknown,
};

inline LoopField loop_field(std::string_view name) {
  static constexpr std::string_view kNames[] = {
      "index", "index0", "revindex", "revindex0", "first", "last",   "length",
      "depth", "depth0", "previtem", "nextitem",  "cycle", "changed"};
  return static_cast<LoopField>(std::find(std::begin(kNames), std::end(kNames), name) - kNames);
}

/// Each type's comment shows which members of Node it uses.
struct Node {
  enum class Type : std::uint8_t {
    Literal,      // value
    Name,         // value, at address
    List,         // [items]
    Tuple,        // (items)
    Dict,         // {items}, keys and values by turns
    Attribute,    // left.value, with methods and field
    Subscript,    // left[right]
    Slice,        // left[items], which are three
    Call,         // left(items)
    Filter,       // left | value(items), with builtin if there is one
    Test,         // left is value(items), likewise
    Not,          // not left
    And,          // left and right
    Or,           // left or right
    Arithmetic,   // left op right
    Sign,         // op left
    Concat,       // left ~ right
    Compare,      // left, then items: each an Operand
    Conditional,  // left if test else right, which may be null
    Capture,      // what the statement `body` writes
    Macro,        // macro value(items) body, in scope

    // Parts of the expressions above. A macro's parameters are Names with `right` as the default,
    // and then, if its body uses them, `caller`, `varargs` and `kwargs` as the three below.
    Operand,      // op right
    Keyword,      // value=left
    Spread,       // *left
    SpreadNamed,  // **left

    Sequence,    // items
    Scoped,      // body, in scope
    Generation,  // body, which is what the assistant wrote
    Output,      // {{ left }}
    Set,         // set target = left
    If,          // items: conditions and bodies by turns, and maybe a last body for `else`
    For,         // for target in left if test: body, in scope, with `loop` at address; else right
    Sieve,       // a For's test: left, with the item in target
    Break,
    Continue,
  };

  Type type = Type::Literal;
  Operator op = Operator::Add;
  LoopField field = LoopField::Unknown;
  std::uint32_t offset = 0;  ///< In the source, for messages.
  Address address;
  Value value;
  const Node *left = nullptr, *right = nullptr, *test = nullptr, *target = nullptr, *body = nullptr;
  Span<const Node* const> items;
  const Scope* scope = nullptr;
  const Builtin* builtin = nullptr;
  Methods methods;
};

/// A variable of the outermost frame, which a request may supply.
struct Global {
  std::string_view name;
  std::uint32_t slot;
  Value otherwise;  ///< A built-in function, or undefined.
};

/// `error`, with the line and column of `offset`.
TOKLOAD_COLD inline Error locate(const Error& error, std::string_view source, std::size_t offset) {
  const std::string_view before = source.substr(0, offset);
  const auto line = std::count(before.begin(), before.end(), '\n') + 1;
  const std::size_t column = utf8::count_chars(before.substr(before.rfind('\n') + 1)) + 1;
  return within(concat({"chat template, line ", line, ", column ", column}), error);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
