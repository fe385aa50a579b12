// Python's arithmetic, ordering and membership.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "tokload/detail/chat/jinja/formatting.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  Power,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  In,
  NotIn,
};

inline constexpr std::string_view kOperatorNames[] = {
    "+", "-", "*", "/", "//", "%", "**", "==", "!=", "<", "<=", ">", ">=", "in", "not in"};

TOKLOAD_NOINLINE inline Value reject_operands(Context& context, Operator op, const Value& a,
                                              const Value& b) {
  const std::string_view name = kOperatorNames[static_cast<std::size_t>(op)];
  if (a.is(Kind::Undefined) || b.is(Kind::Undefined))
    return context.reject(name, a.is(Kind::Undefined) ? a : b);
  return context.fail({name, " does not apply to ", type_name(a), " and ", type_name(b)});
}

TOKLOAD_COLD inline Value fail_overflow(Context& context) {
  return context.fail({"integers beyond 64 bits are not supported"}, ErrorCode::Unsupported);
}

inline std::optional<std::int64_t> checked_product(std::int64_t a, std::int64_t b) {
  if (a != 0 && magnitude(b) > INT64_MAX / magnitude(a)) return std::nullopt;
  return a * b;
}

inline std::optional<std::int64_t> checked_power(std::int64_t base, std::int64_t exponent) {
  if (magnitude(base) <= 1 && exponent > 2) exponent = 2 - exponent % 2;
  std::optional<std::int64_t> power = 1;
  for (; exponent > 0 && power; --exponent) power = checked_product(*power, base);
  return power;
}

/// Nothing if the result is past 64 bits. A divisor is not zero, and an exponent not negative.
inline std::optional<std::int64_t> integer_arithmetic(Operator op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case Operator::Add:
      if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b) return std::nullopt;
      return a + b;
    case Operator::Subtract:
      if (b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b) return std::nullopt;
      return a - b;
    case Operator::Multiply: return checked_product(a, b);
    case Operator::Power: return checked_power(a, b);
    default:
      if (b == -1) return op == Operator::Modulo ? 0 : checked_product(a, b);
      const bool rounds_down = a % b != 0 && (a < 0) != (b < 0);
      return op == Operator::Modulo ? a % b + (rounds_down ? b : 0) : a / b - (rounds_down ? 1 : 0);
  }
}

inline double float_arithmetic(Operator op, double a, double b) {
  switch (op) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::Divide: return a / b;
    case Operator::Power: return std::pow(a, b);
    default:
      double rest = std::fmod(a, b);
      if (rest != 0 && (rest < 0) != (b < 0)) rest += b;
      return op == Operator::Modulo ? std::copysign(rest, b) : std::round((a - rest) / b);
  }
}

inline Value number_arithmetic(Context& context, Operator op, const Value& a, const Value& b) {
  const bool inverts = op == Operator::Power && b.real() < 0;
  const bool divides = op >= Operator::Divide && op <= Operator::Modulo;
  if ((divides && !is_true(b)) || (inverts && !is_true(a)))
    return context.fail({"division by zero"});
  if (op == Operator::Power) context.spend(16);
  if (a.is(Kind::Float) || b.is(Kind::Float) || op == Operator::Divide || inverts) {
    return Value::real(float_arithmetic(op, a.real(), b.real()));
  }
  const std::optional<std::int64_t> result = integer_arithmetic(op, a.integer(), b.integer());
  return result ? Value::integer(*result) : fail_overflow(context);
}

inline Value add_strings(Context& context, const Value& a, const Value& b) {
  const bool markup = a.trait == Trait::Markup || b.trait == Trait::Markup;
  String text = (markup ? to_markup(context, a) : a).string();
  context.append(text, (markup ? to_markup(context, b) : b).string());
  return Value(text).with(markup ? Trait::Markup : Trait::None);
}

/// `list`, and then `more` so many times.
inline List extended(Context& context, List list, const List& more, std::int64_t times = 1) {
  for (; times > 0 && more.size != 0 && context.ok(); --times) {
    for (const Value& item : more) context.push(list, item);
  }
  return list;
}

/// An operator from Add to Power.
TOKLOAD_NOINLINE inline Value arithmetic(Context& context, Operator op, const Value& a,
                                         const Value& b) {
  if (op == Operator::Add && a.kind == b.kind) {
    if (a.is(Kind::String)) return add_strings(context, a, b);
    if (a.is_list_or_tuple()) return {extended(context, a.list(), b.list()), a.kind};
  }
  if (a.is_number() && b.is_number())
    return number_arithmetic(context, op, a, b).with(a.origin | b.origin);
  if (op == Operator::Modulo && a.is(Kind::String)) return format_percent(context, a.string(), b);
  if (op == Operator::Multiply && (a.is_integral() || b.is_integral())) {
    const Value& repeated = a.is_integral() ? b : a;
    const std::int64_t times = (a.is_integral() ? a : b).integer();
    if (repeated.is(Kind::String)) return repeat(context, repeated.string(), times);
    if (repeated.is_list_or_tuple())
      return {extended(context, {}, repeated.list(), times), repeated.kind};
  }
  return reject_operands(context, op, a, b);
}

/// Python's `<`.
TOKLOAD_NOINLINE inline bool less(Context& context, const Value& a, const Value& b) {
  if (a.is_integral() && b.is_integral()) return a.integer() < b.integer();
  if (a.is_number() && b.is_number()) return a.real() < b.real();
  if (a.is(Kind::String) && b.is(Kind::String))
    return context.spend_bytes(std::min(a.size(), b.size())) && a.view() < b.view();
  if (a.kind != b.kind || !a.is_list_or_tuple()) {
    reject_operands(context, Operator::Less, a, b);
    return false;
  }
  const Context::Level level(context);
  for (std::size_t at = 0; at < a.size() && at < b.size() && level; ++at) {
    if (!equal(context, a.list()[at], b.list()[at]))
      return less(context, a.list()[at], b.list()[at]);
  }
  return a.size() < b.size();
}

/// Python's `item in container`.
TOKLOAD_NOINLINE inline bool contains(Context& context, const Value& container, const Value& item) {
  if (container.is(Kind::Dict)) return find(context, container.dict(), item).is_given();
  if (!container.is(Kind::String)) {
    for (const Value& candidate : items_of(context, container)) {
      if (equal(context, candidate, item)) return true;
    }
    return false;
  }
  if (!item.is(Kind::String)) {
    reject_operands(context, Operator::In, item, container);
    return false;
  }
  return search(context, container.string(), item.string()) != kNowhere;
}

/// An operator from Equal to NotIn.
inline bool compare(Context& context, Operator op, const Value& a, const Value& b) {
  switch (op) {
    case Operator::Equal: return equal(context, a, b);
    case Operator::NotEqual: return !equal(context, a, b);
    case Operator::Less: return less(context, a, b);
    case Operator::LessOrEqual: return less(context, a, b) || equal(context, a, b);
    case Operator::Greater: return less(context, b, a);
    case Operator::GreaterOrEqual: return less(context, b, a) || equal(context, a, b);
    default: return contains(context, b, a) == (op == Operator::In);
  }
}

/// An item, and what it is ordered by.
struct Keyed {
  Value key, item;
};

/// Stable in either direction and, unlike the standard sorts, safe when keys have no order.
inline void sort_keyed(Context& context, std::vector<Keyed>& items, bool descending) {
  const auto comes_before = [&](const Keyed& a, const Keyed& b) {
    return context.spend() && less(context, descending ? b.key : a.key, descending ? a.key : b.key);
  };
  std::vector<Keyed> merged(items.size());
  const auto at = [&](std::size_t position) {
    return items.data() + std::min(position, items.size());
  };
  for (std::size_t run = 1; run < items.size() && context.ok(); run *= 2, items.swap(merged)) {
    for (std::size_t first = 0; first < items.size(); first += 2 * run) {
      std::merge(at(first), at(first + run), at(first + run), at(first + 2 * run), &merged[first],
                 comes_before);
    }
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
