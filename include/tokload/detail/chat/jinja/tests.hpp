// What may follow `is`.
#pragma once

#include "tokload/detail/chat/jinja/operators.hpp"
#include "tokload/detail/chat/jinja/string_methods.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Runs a method of strings on any value, as text.
template <Value (*kMethod)(const Call&)>
Value on_text(const Call& call) {
  const Value text = call.self.is(Kind::String) ? call.self : to_str(call.context, call.self);
  return kMethod({call.context, call.name, text, call.arguments});
}

inline const Builtin* find_filter(std::string_view name);
inline const Builtin* find_test(std::string_view name);

namespace test {

template <Kind... kKinds>
Value is_kind(const Call& call) {
  return Value::boolean((call.self.is(kKinds) || ...));
}

template <Operator kOperator>
Value compares(const Call& call) {
  if (!call[0].is_given()) return call.reject(call[0]);
  return Value::boolean(compare(call.context, kOperator, call.self, call[0]));
}

inline Value leaves(const Call& call, const Value& divisor, int remainder) {
  const Value rest = arithmetic(call.context, Operator::Modulo, call.self, divisor);
  return Value::boolean(equal(call.context, rest, Value::integer(remainder)));
}

template <const Builtin* (*kFind)(std::string_view)>
Value names_builtin(const Call& call) {
  return Value::boolean(call.self.is(Kind::String) && kFind(call.self.view()) != nullptr);
}

// clang-format off
inline constexpr Builtin kTests[] = {
    {"boolean", {}, is_kind<Kind::Bool>},
    {"callable", {}, is_kind<Kind::Function, Kind::Macro, Kind::Loop, Kind::Undefined>},
    {"defined", {}, [](const Call& c) { return Value::boolean(!c.self.is(Kind::Undefined)); }},
    {"divisibleby", {"num"}, [](const Call& c) { return leaves(c, c[0], 0); }},
    {"escaped", {}, [](const Call& c) { return Value::boolean(c.self.trait == Trait::Markup); }},
    {"even", {}, [](const Call& c) { return leaves(c, Value::integer(2), 0); }},
    {"false", {}, [](const Call& c) { return Value::boolean(c.self.is_same(Value::boolean(false))); }},
    {"filter", {}, names_builtin<find_filter>},
    {"float", {}, [](const Call& c) { return Value::boolean(c.self.is(Kind::Float) && c.self.size() == 0); }},
    {"in", {"seq"}, compares<Operator::In>},
    {"integer", {}, [](const Call& c) {
       return Value::boolean(c.self.is(Kind::Int) || (c.self.is(Kind::Float) && c.self.size() != 0)); }},
    {"iterable", {}, [](const Call& c) { return Value::boolean(is_iterable(c.self)); }},
    {"lower", {}, on_text<str::is_lower>},
    {"mapping", {}, is_kind<Kind::Dict>},
    {"none", {}, is_kind<Kind::None>},
    {"number", {}, is_kind<Kind::Bool, Kind::Int, Kind::Float>},
    {"odd", {}, [](const Call& c) { return leaves(c, Value::integer(2), 1); }},
    {"sameas", {"other"}, [](const Call& c) { return Value::boolean(c.self.is_same(c[0])); }},
    {"sequence", {}, is_kind<Kind::String, Kind::List, Kind::Tuple, Kind::Range, Kind::Dict, Kind::Undefined>},
    {"string", {}, is_kind<Kind::String>},
    {"test", {}, names_builtin<find_test>},
    {"true", {}, [](const Call& c) { return Value::boolean(c.self.is_same(Value::boolean(true))); }},
    {"undefined", {}, is_kind<Kind::Undefined>},
    {"upper", {}, on_text<str::is_upper>},

    {"==", {"b"}, compares<Operator::Equal>},
    {"eq", {"b"}, compares<Operator::Equal>},
    {"equalto", {"b"}, compares<Operator::Equal>},
    {"!=", {"b"}, compares<Operator::NotEqual>},
    {"ne", {"b"}, compares<Operator::NotEqual>},
    {"<", {"b"}, compares<Operator::Less>},
    {"lt", {"b"}, compares<Operator::Less>},
    {"lessthan", {"b"}, compares<Operator::Less>},
    {"<=", {"b"}, compares<Operator::LessOrEqual>},
    {"le", {"b"}, compares<Operator::LessOrEqual>},
    {">", {"b"}, compares<Operator::Greater>},
    {"gt", {"b"}, compares<Operator::Greater>},
    {"greaterthan", {"b"}, compares<Operator::Greater>},
    {">=", {"b"}, compares<Operator::GreaterOrEqual>},
    {"ge", {"b"}, compares<Operator::GreaterOrEqual>},
};
// clang-format on

}  // namespace test

inline const Builtin* find_test(std::string_view name) { return find_builtin(test::kTests, name); }

inline Value fail_unknown(Context& context, std::string_view what, std::string_view name) {
  return context.fail({"the ", what, " ", quote(name), " is not supported"},
                      ErrorCode::Unsupported);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
