// The values that templates compute with: Python's, with an origin for every byte of text. All are
// small views of memory that the template, the request or the rendering's arena holds.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "tokload/api/span.hpp"
#include "tokload/detail/support/assert.hpp"
#include "tokload/detail/support/bits.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

enum class Origin : std::uint8_t { Trusted, Plain };

constexpr Origin operator|(Origin a, Origin b) { return a == Origin::Plain ? a : b; }

/// The room behind a string or a list that was built. Whichever value ends at `end` may grow in
/// place, unseen by those that share its start, so `text = text + more` in a loop is linear.
template <class T>
struct Block {
  T* end;
  std::uint32_t room, capacity;
};

struct String {
  String() = default;
  String(std::string_view text, Origin from = Origin::Trusted)
      : data(text.data()), size(to_u32(text.size())), origin(from) {}
  String(const char* text) : String(std::string_view(text)) {}
  String(const std::string& text, Origin from = Origin::Trusted)
      : String(std::string_view(text), from) {}

  const char* data = "";
  /// If set, each byte's Origin lies `capacity` bytes after it. Otherwise all have `origin`.
  Block<char>* block = nullptr;
  std::uint32_t size = 0;
  Origin origin = Origin::Trusted;

  [[nodiscard]] std::string_view view() const { return {data, size}; }
  [[nodiscard]] const char* origins() const { return data + block->capacity; }
  [[nodiscard]] Origin origin_at(std::size_t at) const {
    return block != nullptr ? static_cast<Origin>(origins()[at]) : origin;
  }
  /// Plain if any byte is.
  [[nodiscard]] Origin overall_origin() const {
    if (block == nullptr) return origin;
    return std::memchr(origins(), 1, size) != nullptr ? Origin::Plain : Origin::Trusted;
  }

  [[nodiscard]] String slice(std::size_t begin, std::size_t end) const {
    String part = *this;
    part.data += begin;
    part.size = to_u32(end - begin);
    return part;
  }
  [[nodiscard]] String from(std::size_t begin) const { return slice(begin, size); }

  /// Removes and returns the longest start that has one origin. The string is not empty.
  String take_run() {
    const Origin first = origin_at(0);
    std::size_t length = size;
    if (block != nullptr) {
      const void* other = std::memchr(origins(), first == Origin::Plain ? 0 : 1, size);
      if (other != nullptr)
        length = static_cast<std::size_t>(static_cast<const char*>(other) - origins());
    }
    const String run(view().substr(0, length), first);
    *this = from(length);
    return run;
  }
};

class Value;

struct List {
  const Value* data = nullptr;
  Block<Value>* block = nullptr;
  std::uint32_t size = 0;

  [[nodiscard]] const Value* begin() const { return data; }
  [[nodiscard]] const Value* end() const;
  /// Undefined past the end.
  const Value& operator[](std::size_t at) const;
};

struct Builtin;
struct Dict;
struct Frame;
struct Loop;
struct Node;

enum class Kind : std::uint8_t {
  Undefined,
  None,
  Bool,
  Int,
  Float,
  String,
  List,
  Tuple,
  View,       ///< What a mapping's keys(), values() and items() give.
  Range,      ///< Its items are computed, not stored.
  Generator,  ///< What map, select and the like give: always true, and used up by reading.
  Dict,
  Namespace,
  Loop,
  Macro,
  Function,
};

/// What sets a value apart from others of its kind.
enum class Trait : std::uint8_t {
  None,
  Omitted,  ///< Undefined: an argument that was not given.
  Markup,   ///< String: from `safe` or `escape`, so that `+` escapes its other side.
  Group,    ///< Tuple: from `groupby`, with the attributes `grouper` and `list`.
  Keys,     ///< View, as are the next two.
  Values,
  Items,
};

class Value {
 public:
  Value() = default;
  Value(String text) : Value(Kind::String, text.data, text.block, text.size) {
    origin = text.origin;
  }
  Value(List items, Kind as = Kind::List) : Value(as, items.data, items.block, items.size) {}
  explicit Value(Dict* dict, Kind as = Kind::Dict) : Value(as, nullptr, dict) {}
  explicit Value(Loop* loop) : Value(Kind::Loop, nullptr, loop) {}

  /// `name` is for messages.
  static Value undefined(std::string_view name) {
    return {Kind::Undefined, name.data(), nullptr, to_u32(name.size())};
  }
  static Value omitted() { return Value().with(Trait::Omitted); }
  static Value none() { return {Kind::None, nullptr, nullptr}; }
  static Value boolean(bool truth) { return scalar(Kind::Bool, truth ? 1 : 0); }
  template <class Integer>
  static Value integer(Integer number) {
    return scalar(Kind::Int, static_cast<std::int64_t>(number));
  }
  /// An integer too large for 64 bits keeps its `digits`, by which it is printed.
  static Value real(double number, std::string_view digits = {}) {
    Value value(Kind::Float, digits.data(), nullptr, to_u32(digits.size()));
    value.real_ = number;
    return value;
  }
  /// `bounds` holds the start, the stop and the step.
  static Value range(const std::int64_t* bounds, std::size_t count) {
    return {Kind::Range, bounds, nullptr, to_u32(count)};
  }
  static Value generator(List* unread) { return {Kind::Generator, nullptr, unread}; }
  static Value macro(const Node& node, Frame* outer) { return {Kind::Macro, &node, outer}; }
  static Value function(const Builtin& builtin, Value* self = nullptr) {
    return {Kind::Function, &builtin, self};
  }

  [[nodiscard]] Value with(Trait mark) const {
    Value value = *this;
    value.trait = mark;
    return value;
  }
  [[nodiscard]] Value with(Origin from) const {
    Value value = *this;
    value.origin = from;
    return value;
  }

  [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
  [[nodiscard]] bool is_given() const { return trait != Trait::Omitted; }
  /// Whether an optional argument was given as something other than none.
  [[nodiscard]] bool is_set() const { return is_given() && !is(Kind::None); }
  [[nodiscard]] bool is_integral() const { return is(Kind::Int) || is(Kind::Bool); }
  [[nodiscard]] bool is_number() const { return is_integral() || is(Kind::Float); }
  [[nodiscard]] bool is_list_or_tuple() const { return is(Kind::List) || is(Kind::Tuple); }
  /// Whether `size` and `item` apply.
  [[nodiscard]] bool has_items() const { return kind >= Kind::List && kind <= Kind::Range; }

  // Each accessor requires a kind that has what it names.
  [[nodiscard]] std::int64_t integer() const { return integer_; }
  [[nodiscard]] double real() const {
    return is(Kind::Float) ? real_ : static_cast<double>(integer_);
  }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {static_cast<const char*>(data_), size_}; }
  [[nodiscard]] String string() const {
    String text(view(), origin);
    text.block = static_cast<Block<char>*>(state_);
    return text;
  }
  [[nodiscard]] List list() const {
    return {static_cast<const Value*>(data_), static_cast<Block<Value>*>(state_), size_};
  }
  [[nodiscard]] Value item(std::size_t at) const {
    if (!is(Kind::Range)) return list()[at];
    return integer(static_cast<std::uint64_t>(bounds()[0]) +
                   at * static_cast<std::uint64_t>(bounds()[2]));
  }
  [[nodiscard]] const std::int64_t* bounds() const {
    return static_cast<const std::int64_t*>(data_);
  }
  [[nodiscard]] List& unread() const { return *static_cast<List*>(state_); }
  [[nodiscard]] Dict& dict() const {
    TOKLOAD_ASSERT(is(Kind::Dict) || is(Kind::Namespace));
    return *static_cast<Dict*>(state_);
  }
  [[nodiscard]] Loop& loop() const { return *static_cast<Loop*>(state_); }
  [[nodiscard]] const Node& node() const { return *static_cast<const Node*>(data_); }
  [[nodiscard]] Frame* outer() const { return static_cast<Frame*>(state_); }
  [[nodiscard]] const Builtin& builtin() const { return *static_cast<const Builtin*>(data_); }
  [[nodiscard]] const Value* self() const { return static_cast<const Value*>(state_); }

  /// Python's `is`.
  [[nodiscard]] bool is_same(const Value& other) const {
    if (kind != other.kind || data_ != other.data_ || size_ != other.size_) return false;
    if (is_number()) return is_integral() ? integer_ == other.integer_ : real_ == other.real_;
    return state_ == other.state_;
  }

  Kind kind = Kind::Undefined;
  /// For a value that is not a string, that of the digits or brackets that it is printed with.
  Origin origin = Origin::Trusted;
  Trait trait = Trait::None;

 private:
  Value(Kind of, const void* data, void* state, std::uint32_t size = 0)
      : kind(of), size_(size), data_(data), state_(state) {}

  static Value scalar(Kind of, std::int64_t number) {
    Value value(of, nullptr, nullptr);
    value.integer_ = number;
    return value;
  }

  std::uint32_t size_ = 0;
  const void* data_ = nullptr;
  union {
    void* state_ = nullptr;
    std::int64_t integer_;
    double real_;
  };
};

inline constexpr Value kUndefined{};

inline const Value* List::end() const { return data + size; }
inline const Value& List::operator[](std::size_t at) const {
  return at < size ? data[at] : kUndefined;
}

/// A mapping in the order of insertion. See dict.hpp.
struct Dict {
  Value* pairs = nullptr;          ///< Each key, then its value.
  std::uint32_t* index = nullptr;  ///< A hash table of positions + 1, once the mapping is large.
  std::uint32_t size = 0, capacity = 0;

  [[nodiscard]] const Value& key(std::size_t at) const { return pairs[2 * at]; }
  [[nodiscard]] const Value& value(std::size_t at) const { return pairs[2 * at + 1]; }
};

inline bool is_true(const Value& value) {
  switch (value.kind) {
    case Kind::Undefined:
    case Kind::None: return false;
    case Kind::Bool:
    case Kind::Int: return value.integer() != 0;
    case Kind::Float: return value.real() != 0;
    case Kind::Dict: return value.dict().size != 0;
    default: return value.kind > Kind::Range || value.size() != 0;
  }
}

inline std::string_view type_name(const Value& value) {
  static constexpr std::string_view kNames[] = {
      "undefined", "none",  "bool",      "int",  "float",     "str",  "list",  "tuple",
      "dict view", "range", "generator", "dict", "namespace", "loop", "macro", "function"};
  return kNames[static_cast<std::size_t>(value.kind)];
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
