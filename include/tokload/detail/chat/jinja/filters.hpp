// What may follow `|`: the filters of text and numbers, and the list of all.
#pragma once

#include "tokload/detail/chat/jinja/sequence_filters.hpp"
#include "tokload/detail/chat/jinja/to_json.hpp"
#include "tokload/detail/chat/jinja/word_wrap.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {
namespace filter {

inline Value default_value(const Call& call) {
  const bool lacking = call.self.is(Kind::Undefined) || (is_true(call[1]) && !is_true(call.self));
  return !lacking ? call.self : call[0].is_given() ? call[0] : String();
}

inline Value length(const Call& call) { return Value::integer(length_of(call.context, call.self)); }

inline Value escape(const Call& call) { return to_markup(call.context, call.self); }

inline Value attr(const Call& call) {
  const String name = call.string(0);
  return find_attribute(call.context, call.self, name, Methods::named(name.view()));
}

inline Value replace(const Call& call) {
  Context& context = call.context;
  if (!call[1].is_given()) return call.reject(call[1]);
  return str::replaced(context, call.self.string(), to_str(context, call[0]),
                       to_str(context, call[1]), call.integer(2, -1));
}

inline Value format(const Call& call) {
  Dict named = call.arguments.named;
  const List values{call.arguments.positional.data(), nullptr,
                    to_u32(call.arguments.positional.size())};
  return format_percent(call.context, call.self.string(),
                        named.size != 0 ? Value(&named) : Value(values, Kind::Tuple));
}

/// Unlike the method, this starts words only after white space, hyphens and opening brackets.
inline Value title(const Call& call) {
  return str::recase(call, [](char32_t, char32_t before) {
    const bool opens = before < 0x80 && is_one_of(static_cast<char>(before), "-({[<");
    return opens || before == kNoChar || is_space(before) ? Case::Upper : Case::Lower;
  });
}

TOKLOAD_COLD inline Value indent(const Call& call) {
  Context& context = call.context;
  if (!call.self.is(Kind::String)) return call.reject(call.self);
  const String margin =
      call[0].is(Kind::String) ? call.string(0) : repeat(context, " ", call.integer(0, 4));
  String ended = call.self.string(), text;
  context.append(ended, "\n");
  const List lines = str::lines_of(context, ended, false);
  for (const Value& line : lines) {
    const bool is_first = &line == lines.begin();
    if (!is_first)
      context.append(
          text, {std::string_view("\n"),
                 ended.origin_at(static_cast<std::size_t>(line.view().data() - ended.data) - 1)});
    if (is_first ? is_true(call[1]) : line.size() != 0 || is_true(call[2]))
      context.append(text, margin);
    context.append(text, line.string());
  }
  return Value(text).with(call.self.trait);
}

TOKLOAD_COLD inline Value truncate(const Call& call) {
  Context& context = call.context;
  const String end = call[2].is_given() ? call.string(2) : "...";
  const std::int64_t most = call.integer(0, 255), leeway = call.integer(3, 5);
  const auto end_length = static_cast<std::int64_t>(char_count(context, end.view()));
  if (most < end_length || leeway < 0)
    return context.fail({"truncate: the length or the leeway is too small"});
  if (static_cast<std::int64_t>(length_of(context, call.self)) - leeway <= most) return call.self;
  if (!call.self.is(Kind::String)) return call.reject(call.self);
  String text = call.self.string();
  text = text.slice(
      0, offset_of_char(context, text.view(), static_cast<std::size_t>(most - end_length)));
  if (!is_true(call[1]))
    text = text.slice(0, std::min<std::size_t>(text.view().rfind(' '), text.size));
  context.append(text, end);
  return text;
}

inline Value wordcount(const Call& call) {
  std::size_t words = 0;
  bool in_word = false;
  for (std::string_view rest = call.self.view(); !rest.empty() && call.context.spend();) {
    const auto [code, size] = char_at(rest, 0);
    const bool was_in_word =
        std::exchange(in_word, code == '_' || is_in_class(code, kAlphanumeric));
    if (in_word && !was_in_word) ++words;
    rest.remove_prefix(size);
  }
  return Value::integer(words);
}

/// In a query, a space is "+" and a slash is escaped too.
inline void append_for_url(Context& context, String& out, const Value& value, bool in_query) {
  const String text = to_str(context, value);
  for (std::size_t at = 0; at < text.size && context.ok(); ++at) {
    const char c = text.data[at];
    std::string spelling(1, in_query && c == ' ' ? '+' : c);
    if (!is_ascii_digit(c) && ascii_lower(c) == ascii_upper(c) &&
        !is_one_of(c, in_query ? "_.-~ " : "_.-~/"))
      spelling = '%' + hex_digits(byte_of(c), 2, LetterCase::Upper);
    context.append(out, {spelling, text.origin_at(at)});
  }
}

inline Value urlencode(const Call& call) {
  Context& context = call.context;
  String text;
  if (call.self.is(Kind::String) || !is_iterable(call.self)) {
    append_for_url(context, text, call.self, false);
    return text;
  }
  for (const Value& item : pairs_of(context, call.self)) {
    const List pair = items_of(context, item);
    if (pair.size != 2) return call.reject(item);
    if (text.size != 0) context.append(text, {std::string_view("&"), call.self.origin});
    append_for_url(context, text, pair[0], true);
    context.append(text, {std::string_view("="), call.self.origin});
    append_for_url(context, text, pair[1], true);
  }
  return text;
}

/// The text of a string that may be read as a number.
inline std::string_view numeral(const Call& call) {
  return call.context.spend(call.self.size()) ? strip_spaces(call.self.string()).view() : "";
}

inline std::optional<double> as_float(const Call& call) {
  if (call.self.is(Kind::Undefined)) call.reject(call.self);
  if (call.self.is_number()) return call.self.real();
  return call.self.is(Kind::String) ? read_float(numeral(call)) : std::nullopt;
}

inline Origin origin_of(const Value& value) {
  return value.is(Kind::String) ? value.string().overall_origin() : value.origin;
}

TOKLOAD_COLD inline Value to_float(const Call& call) {
  if (const std::optional<double> number = as_float(call))
    return Value::real(*number).with(origin_of(call.self));
  return call[0].is_given() ? call[0] : Value::real(0);
}

TOKLOAD_COLD inline Value to_int(const Call& call) {
  std::optional<std::int64_t> number;
  const std::int64_t base = call.integer(1, 10);
  if (call.self.is_integral()) number = call.self.integer();
  if (call.self.is(Kind::String) && (base == 0 || (base >= 2 && base <= 36)))
    number = read_integer(numeral(call), static_cast<int>(base));
  if (!number) {
    const std::optional<double> real = as_float(call);
    if (!real || !std::isfinite(*real)) return call[0].is_given() ? call[0] : Value::integer(0);
    if (std::fabs(*real) >= 0x1p63) return fail_overflow(call.context);
    number = static_cast<std::int64_t>(*real);
  }
  return Value::integer(*number).with(origin_of(call.self));
}

inline Value absolute(const Call& call) {
  if (!call.self.is_number()) return call.reject(call.self);
  return arithmetic(call.context, Operator::Multiply, call.self,
                    Value::integer(std::signbit(call.self.real()) ? -1 : 1));
}

TOKLOAD_COLD inline Value round(const Call& call) {
  if (!call.self.is_number()) return call.reject(call.self);
  const std::int64_t places = std::clamp<std::int64_t>(call.integer(0, 0), -300, 300);
  const std::string_view method = call[1].is_given() ? call.string(1).view() : "common";
  const double number = call.self.real(),
               scale = std::pow(10.0, std::fabs(static_cast<double>(places)));
  const double scaled = places < 0 ? number / scale : number * scale;
  const auto unscaled = [&](double whole) { return places < 0 ? whole * scale : whole / scale; };
  Value result;
  if (method == "ceil" || method == "floor") {
    result =
        Value::real(unscaled((method == "ceil" ? std::ceil(scaled) : std::floor(scaled)) + 0.0));
  } else if (method != "common") {
    return call.context.fail({"round: the method is \"common\", \"ceil\" or \"floor\""});
  } else if (places < 0) {
    const double rounded = unscaled(std::nearbyint(scaled));
    result = call.self.is_integral() && std::fabs(rounded) < 0x1p63 ? Value::integer(rounded)
                                                                    : Value::real(rounded);
  } else if (call.self.is_integral()) {
    result = Value::integer(call.self.integer());
  } else {  // Through decimal, where ties are exact.
    call.context.spend(static_cast<std::size_t>(places) + 64);
    result = Value::real(
        read_float(spell_float(number, 'f', static_cast<std::size_t>(places))).value_or(number));
  }
  return result.with(call.self.origin);
}

// clang-format off
inline constexpr Builtin kFilters[] = {
    {"abs", {}, absolute},
    {"attr", {"name"}, attr},
    {"batch", {"linecount", "fill_with"}, batch},
    {"capitalize", {}, on_text<str::capitalize>},
    {"center", {"width"}, on_text<str::center>},
    {"count", {}, length},
    {"d", {"default_value", "boolean"}, default_value},
    {"default", {"default_value", "boolean"}, default_value},
    {"dictsort", {"case_sensitive", "by", "reverse"}, dictsort},
    {"e", {}, escape},
    {"escape", {}, escape},
    {"first", {}, first},
    {"float", {"default"}, to_float},
    {"forceescape", {}, [](const Call& c) { return to_markup(c.context, to_str(c.context, c.self)); }},
    {"format", kAnyArguments, on_text<format>},
    {"groupby", {"attribute", "default", "case_sensitive"}, groupby},
    {"indent", {"width", "first", "blank"}, indent},
    {"int", {"default", "base"}, to_int},
    {"items", {}, items},
    {"join", {"d", "attribute"}, join},
    {"last", {}, last},
    {"length", {}, length},
    {"list", {}, [](const Call& c) { return Value(items_of(c.context, c.self)).with(c.self.origin); }},
    {"lower", {}, on_text<str::lower>},
    {"map", kAnyArguments, map},
    {"max", {"case_sensitive", "attribute"},
     [](const Call& c) { return extreme(c, Operator::Greater); }},
    {"min", {"case_sensitive", "attribute"},
     [](const Call& c) { return extreme(c, Operator::Less); }},
    {"reject", kAnyArguments, [](const Call& c) { return select(c, false, false); }},
    {"rejectattr", kAnyArguments, [](const Call& c) { return select(c, true, false); }},
    {"replace", {"old", "new", "count"}, on_text<replace>},
    {"reverse", {}, reverse},
    {"round", {"precision", "method"}, round},
    {"safe", {}, [](const Call& c) { return Value(to_str(c.context, c.self)).with(Trait::Markup); }},
    {"select", kAnyArguments, [](const Call& c) { return select(c, false, true); }},
    {"selectattr", kAnyArguments, [](const Call& c) { return select(c, true, true); }},
    {"slice", {"slices", "fill_with"}, slice},
    {"sort", {"reverse", "case_sensitive", "attribute"}, sort},
    {"string", {}, on_text<itself>},
    {"sum", {"attribute", "start"}, sum},
    {"title", {}, on_text<title>},
    {"tojson", {"ensure_ascii", "indent", "separators", "sort_keys"},
     [](const Call& c) -> Value { return JsonPrinter(c).print(c.self); }},
    {"trim", {"chars"}, on_text<str::strip<kBothEnds>>},
    {"truncate", {"length", "killwords", "end", "leeway"}, truncate},
    {"unique", {"case_sensitive", "attribute"}, unique},
    {"upper", {}, on_text<str::upper>},
    {"urlencode", {}, urlencode},
    {"wordcount", {}, on_text<wordcount>},
    {"wordwrap", {"width", "break_long_words", "wrapstring", "break_on_hyphens"}, word_wrap},
};
// clang-format on

}  // namespace filter

inline const Builtin* find_filter(std::string_view name) {
  return find_builtin(filter::kFilters, name);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
