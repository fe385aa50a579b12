// How built-in filters, tests, methods and functions are described and called.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "tokload/detail/chat/jinja/dict.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

struct Arguments {
  Span<const Value> positional;
  Dict named;
};

/// What a built-in is given. Unless it takes any arguments, named ones have been put in their
/// places.
struct Call {
  Context& context;
  std::string_view name;
  const Value& self;  ///< What is filtered or tested, or whose method this is.
  Arguments arguments;

  Value operator[](std::size_t at) const {
    return at < arguments.positional.size() ? arguments.positional[at] : Value::omitted();
  }
  [[nodiscard]] Value named(std::string_view key) const {
    return find(context, arguments.named, String(key));
  }
  Value reject(const Value& value) const { return context.reject(name, value); }

  /// The argument at `at`, which has to be a string.
  [[nodiscard]] TOKLOAD_NOINLINE String string(std::size_t at) const {
    const Value value = (*this)[at];
    if (value.is(Kind::String)) return value.string();
    reject(value);
    return {};
  }
  /// The argument at `at`, which has to be an integer.
  [[nodiscard]] TOKLOAD_NOINLINE std::int64_t integer(std::size_t at) const {
    const Value value = (*this)[at];
    if (value.is_integral()) return value.integer();
    reject(value);
    return 0;
  }
  [[nodiscard]] std::int64_t integer(std::size_t at, std::int64_t otherwise) const {
    return (*this)[at].is_set() ? integer(at) : otherwise;
  }
};

/// The names of a built-in's parameters, in order.
class Parameters {
 public:
  constexpr Parameters() = default;
  constexpr Parameters(std::initializer_list<const char*> names) {
    for (const char* name : names) names_[count_++] = name;
  }
  static constexpr Parameters any() {
    Parameters parameters;
    parameters.takes_any_ = true;
    return parameters;
  }

  [[nodiscard]] bool takes_any() const { return takes_any_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  /// `size()` if there is no such parameter.
  [[nodiscard]] std::size_t position_of(std::string_view name) const {
    return static_cast<std::size_t>(std::find(names_, names_ + count_, name) - names_);
  }

 private:
  const char* names_[4] = {};
  std::uint8_t count_ = 0;
  bool takes_any_ = false;
};

inline constexpr Parameters kAnyArguments = Parameters::any();

struct Builtin {
  std::string_view name;
  Parameters parameters;
  Value (*run)(const Call&);
};

/// Null if there is none.
TOKLOAD_NOINLINE inline const Builtin* find_builtin(Span<const Builtin> table,
                                                    std::string_view name) {
  for (const Builtin& builtin : table) {
    if (builtin.name == name) return &builtin;
  }
  return nullptr;
}

/// `arguments`, all by position.
TOKLOAD_NOINLINE inline Arguments place(Context& context, const Builtin& builtin,
                                        const Arguments& arguments) {
  const std::size_t count = builtin.parameters.size();
  if (arguments.positional.size() > count) {
    context.fail({builtin.name, " takes at most ", count, " argument(s)"});
    return {};
  }
  if (arguments.named.size == 0) return arguments;
  Value* placed = context.arena.allocate<Value>(count);
  Value* unset =
      std::uninitialized_copy(arguments.positional.begin(), arguments.positional.end(), placed);
  std::uninitialized_fill(unset, placed + count, Value::omitted());
  for (std::size_t at = 0; at < arguments.named.size; ++at) {
    const std::string_view name = arguments.named.key(at).view();
    const std::size_t position = builtin.parameters.position_of(name);
    if (position == count || placed[position].is_given()) {
      context.fail({builtin.name, " does not expect the argument ", quote(name)});
      return {};
    }
    placed[position] = arguments.named.value(at);
  }
  return {{placed, count}, {}};
}

inline Value invoke(Context& context, const Builtin& builtin, const Value& self,
                    const Arguments& arguments = {}) {
  const Context::Level level(context);
  const bool placed =
      builtin.parameters.takes_any() || (arguments.positional.empty() && arguments.named.size == 0);
  const Call call{context, builtin.name, self,
                  placed ? arguments : place(context, builtin, arguments)};
  if (!level) return {};
  const Value result = builtin.run(call);
  return result.is_given() ? result : Value();
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
