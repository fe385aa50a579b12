#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "tokload/api/limits.hpp"
#include "tokload/detail/chat/jinja/arena.hpp"
#include "tokload/detail/chat/jinja/value.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/trie.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

struct Budget {
  std::size_t steps = limits::kChatSteps;
  std::size_t memory = limits::kChatMemoryBytes;
  std::size_t text = limits::kChatTextBytes;
  std::size_t depth = limits::kChatDepth;
};

/// The memory, the budget and the failure of one rendering.
///
/// The first failure is kept, and after it no step can be spent and nothing grows. So an operation
/// need not check those it calls: it goes on with empty values, and its loops end at `spend`.
/// Any operation may be the one that fails, so nothing may count on what an earlier one stored.
/// That is why a look-up gives a Value even where there is none, and never a pointer.
class Context {
 public:
  explicit Context(const Budget& budget = {})
      : budget_(budget), steps_left_(static_cast<std::int64_t>(budget.steps)) {}

  Arena arena;
  const Trie* markup = nullptr;  ///< The tokens that plain text may not become, once known.

  [[nodiscard]] bool ok() const { return steps_left_ >= 0; }
  /// Requires failure.
  [[nodiscard]] const Error& error() const { return status_.error(); }

  Value stop(const Error& error) {
    if (status_) {
      status_ = error;
      steps_at_failure_ = steps_left_;
    }
    steps_left_ = -1;
    return {};
  }
  TOKLOAD_NOINLINE Value fail(std::initializer_list<MessagePart> parts,
                              ErrorCode code = ErrorCode::Template) {
    return status_ ? stop(detail::fail(code, parts)) : Value();
  }

  /// Forgets a failure, so that something else can be tried on the rest of the budget. Reaching a
  /// limit is final. Returns whether work may go on.
  bool recover() {
    if (status_ || status_.error().code() == ErrorCode::LimitExceeded) return ok();
    status_ = {};
    steps_left_ = steps_at_failure_;
    return spend(0);
  }

  /// Fails because `value` is not what `user` takes.
  TOKLOAD_NOINLINE Value reject(std::string_view user, const Value& value) {
    if (!value.is_given()) return fail({"an argument is missing for ", user});
    if (!value.is(Kind::Undefined))
      return fail({"a value of type ", type_name(value), " is not valid for ", user});
    return fail({value.size() != 0 ? quote(value.view()) : "a value", " is undefined"});
  }

  TOKLOAD_NOINLINE Value exceed(std::size_t limit, std::string_view unit) {
    return fail({"rendering is past the limit of ", limit, " ", unit}, ErrorCode::LimitExceeded);
  }

  /// Whether work may go on.
  TOKLOAD_ALWAYS_INLINE bool spend(std::size_t steps = 1) {
    steps_left_ -= static_cast<std::int64_t>(steps);
    return (ok() && arena.size() <= budget_.memory) || run_out();
  }
  /// For bytes that are copied, compared or scanned in bulk.
  bool spend_bytes(std::size_t bytes) { return spend(1 + bytes / 32); }

  /// Holds a level of recursion. Test it before going on.
  class Level {
   public:
    explicit Level(Context& context) : context_(context) {
      if (++context.depth_ > context.budget_.depth)
        context.exceed(context.budget_.depth, "levels of depth");
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --context_.depth_; }
    explicit operator bool() const { return context_.spend(); }

   private:
    Context& context_;
  };

  /// Whether a string of so many bytes is allowed.
  bool fits(std::uint64_t bytes) {
    if (bytes > budget_.text) exceed(budget_.text, "bytes of text");
    return ok();
  }

  /// Copies `more` to the end of `text`.
  TOKLOAD_NOINLINE void append(String& text, const String& more) {
    if (more.size == 0 || !fits(std::uint64_t{text.size} + more.size) || !spend_bytes(more.size))
      return;
    if (!can_grow(text, more.size) && !move_to_new_block(text, more.size)) return;
    write(*text.block, more);
    text.size += more.size;
  }

  TOKLOAD_NOINLINE void push(List& list, const Value& item) {
    if (!spend()) return;
    if (!can_grow(list, 1)) {
      const std::uint32_t capacity = 2 * list.size + 4;
      if (!affords(std::uint64_t{capacity} * sizeof(Value))) return;
      Value* items = arena.allocate<Value>(capacity);
      Value* end = std::uninitialized_copy_n(list.data, list.size, items);
      list = {items, arena.make(Block<Value>{end, capacity - list.size, capacity}), list.size};
    }
    new (list.block->end++) Value(item);
    --list.block->room;
    ++list.size;
  }

  /// A copy of `text` that lasts as long as the rendering.
  String keep(std::string_view text, Origin origin = Origin::Trusted) {
    if (!fits(text.size())) return {};
    return {std::string_view(arena.copy(text.data(), text.size()), text.size()), origin};
  }
  Value tuple(Span<const Value> items) {
    return {List{arena.copy(items.begin(), items.size()), nullptr, to_u32(items.size())},
            Kind::Tuple};
  }
  Value generator(List items) { return Value::generator(arena.make(items)); }

  /// Whether so many more bytes of memory are allowed.
  bool affords(std::uint64_t bytes) {
    if (arena.size() + bytes > budget_.memory) exceed(budget_.memory, "bytes of memory");
    return ok();
  }

 private:
  TOKLOAD_NOINLINE bool run_out() {
    if (!ok()) exceed(budget_.steps, "steps");
    return affords(0);
  }

  template <class Sequence>
  static bool can_grow(const Sequence& sequence, std::uint32_t more) {
    return sequence.block != nullptr && sequence.block->end == sequence.data + sequence.size &&
           sequence.block->room >= more;
  }

  bool move_to_new_block(String& text, std::uint32_t more) {
    // Only a string that has been added to before is likely to go on growing.
    const std::uint32_t capacity = (text.size + more) * (text.block != nullptr ? 2 : 1) + 64;
    if (!affords(2 * std::uint64_t{capacity})) return false;
    char* bytes = arena.allocate<char>(2 * std::size_t{capacity});
    Block<char>* block = arena.make(Block<char>{bytes, capacity, capacity});
    if (text.size != 0) write(*block, text);
    text.data = bytes;
    text.block = block;
    return true;
  }

  static void write(Block<char>& block, const String& text) {
    std::memcpy(block.end, text.data, text.size);
    if (text.block != nullptr) {
      std::memcpy(block.end + block.capacity, text.origins(), text.size);
    } else {
      std::memset(block.end + block.capacity, static_cast<int>(text.origin), text.size);
    }
    block.end += text.size;
    block.room -= text.size;
  }

  Budget budget_;
  std::int64_t steps_left_, steps_at_failure_ = 0;
  std::size_t depth_ = 0;
  Status status_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
