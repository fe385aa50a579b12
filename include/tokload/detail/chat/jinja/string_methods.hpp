// The methods of Python's str. Results are slices or copies of their inputs, so origins carry over.
#pragma once

#include "tokload/detail/chat/jinja/call.hpp"
#include "tokload/detail/chat/jinja/formatting.hpp"

namespace tokload::TOKLOAD_DETAIL::chat::str {

template <Ends kEnds>
Value strip(const Call& call) {
  const String text = call.self.string();
  String rest;
  if (call[0].is_set()) {
    const std::string_view set = call.string(0).view();
    rest = strip_if(text, kEnds, [&](char32_t, std::string_view c) {
      return search(call.context, set, c) != kNowhere;
    });
  } else {
    rest = strip_spaces(text, kEnds);
    call.context.spend(text.size - rest.size);
  }
  return Value(rest).with(call.self.trait);
}

/// The part that the arguments at 1 and 2, a start and an end, select.
inline String selected(const Call& call) {
  if (!call[1].is_set() && !call[2].is_set()) return call.self.string();
  const Value part = slice_of(call.context, call.self, call[1], call[2], Value::none());
  return part.is(Kind::String) ? part.string() : call.self.string().slice(0, 0);
}

inline bool has_at_end(Context& context, const String& text, const String& affix, Ends end) {
  return affix.size <= text.size &&
         matches_at(context, text, affix, end == kLeft ? 0 : text.size - affix.size);
}

inline Value has_affix(const Call& call, Ends end) {
  const String text = selected(call);
  const Value wanted = call[0];
  for (const Value& affix :
       wanted.is(Kind::Tuple) ? items_of(call.context, wanted) : List{&wanted, nullptr, 1}) {
    if (!affix.is(Kind::String)) return call.reject(affix);
    if (has_at_end(call.context, text, affix.string(), end)) return Value::boolean(true);
  }
  return Value::boolean(false);
}

TOKLOAD_COLD inline Value remove_affix(const Call& call, Ends end) {
  const String text = call.self.string(), affix = call.string(0);
  if (!has_at_end(call.context, text, affix, end)) return text;
  return end == kLeft ? text.from(affix.size) : text.slice(0, text.size - affix.size);
}

inline std::size_t search_from(Ends end, Context& context, const String& text, const String& part) {
  return end == kLeft ? search(context, text, part) : search_back(context, text, part);
}

TOKLOAD_COLD inline Value position(const Call& call, Ends from, bool required) {
  const String text = selected(call);
  const std::size_t at = search_from(from, call.context, text, call.string(0));
  if (at == kNowhere)
    return required ? call.context.fail({"substring not found"}) : Value::integer(-1);
  const auto skipped = static_cast<std::size_t>(text.data - call.self.view().data());
  return Value::integer(char_count(call.context, call.self.view().substr(0, skipped + at)));
}

inline Value count(const Call& call) {
  const String text = selected(call), part = call.string(0);
  if (part.size == 0) return Value::integer(char_count(call.context, text.view()) + 1);
  std::size_t found = 0;
  for (std::size_t at = 0; (at = search(call.context, text, part, at)) != kNowhere; at += part.size)
    ++found;
  return Value::integer(found);
}

/// Removes from one end of `rest` the piece up to the next `separator`, or up to white space if
/// that is empty, and the separator too. Gives nothing if there is none.
inline std::optional<String> take_piece(Context& context, String& rest, const String& separator,
                                        Ends end) {
  std::size_t at = 0;
  if (separator.size != 0) {
    at = search_from(end, context, rest, separator);
  } else {
    const String others =
        strip_if(rest, end, [](char32_t code, std::string_view) { return !is_space(code); });
    at = others.size == 0 ? kNowhere : end == kLeft ? rest.size - others.size : others.size;
  }
  if (at == kNowhere) return std::nullopt;
  const String left = rest.slice(0, at), right = rest.from(at + separator.size);
  rest = end == kLeft ? right : left;
  return end == kLeft ? left : right;
}

inline Value split(const Call& call, Ends from) {
  const bool at_spaces = !call[0].is_set();
  const String separator = at_spaces ? String() : call.string(0);
  if (!at_spaces && separator.size == 0) return call.context.fail({"empty separator"});
  List pieces;
  String rest = call.self.string();
  call.context.spend(at_spaces ? rest.size : 0);
  for (std::int64_t left = call.integer(1, -1); call.context.ok(); left -= left > 0 ? 1 : 0) {
    if (at_spaces) rest = strip_spaces(rest, from);
    const std::optional<String> piece =
        left != 0 ? take_piece(call.context, rest, separator, from) : std::nullopt;
    if (!piece) break;
    call.context.push(pieces, *piece);
  }
  if (!at_spaces || rest.size != 0) call.context.push(pieces, rest);
  return from == kLeft ? pieces : reversed(call.context, pieces);
}

TOKLOAD_COLD inline Value partition(const Call& call, Ends from) {
  const String text = call.self.string(), separator = call.string(0);
  if (separator.size == 0) return call.context.fail({"empty separator"});
  const std::size_t found = search_from(from, call.context, text, separator);
  const std::size_t begin = found != kNowhere ? found : from == kLeft ? text.size : 0;
  const std::size_t end = found != kNowhere ? found + separator.size : begin;
  return call.context.tuple({text.slice(0, begin), text.slice(begin, end), text.from(end)});
}

inline List lines_of(Context& context, const String& text, bool keeps_ends) {
  List lines;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size && context.spend();) {
    const auto [code, size] = char_at(text.view(), at);
    const std::size_t next = at + (text.view().substr(at, 2) == "\r\n" ? 2 : size);
    if ((code >= '\n' && code <= '\r') || (code >= 0x1C && code <= 0x1E) || code == 0x85 ||
        code == 0x2028 || code == 0x2029) {
      context.push(lines, text.slice(begin, keeps_ends ? next : at));
      begin = next;
    }
    at = next;
  }
  if (begin < text.size) context.push(lines, text.from(begin));
  return lines;
}

/// A negative `most` is no limit.
inline String replaced(Context& context, const String& text, const String& old, const String& fresh,
                       std::int64_t most) {
  String result;
  std::size_t copied = 0;
  for (std::size_t at = 0; most != 0 && context.ok(); most -= most > 0 ? 1 : 0) {
    at = search(context, text, old, at);
    if (at == kNowhere) break;
    context.append(result, text.slice(copied, at));
    context.append(result, fresh);
    copied = at += old.size;
    if (old.size == 0) at += at < text.size ? char_at(text.view(), at).size : 1;
  }
  context.append(result, text.from(copied));
  return result;
}

inline Value join(const Call& call) {
  String text;
  const List items = items_of(call.context, call[0]);
  for (const Value& item : items) {
    if (!item.is(Kind::String)) return call.reject(item);
    if (&item != items.begin()) call.context.append(text, call.self.string());
    call.context.append(text, item.string());
  }
  return text;
}

TOKLOAD_COLD inline Field justification(const Call& call, char align, std::int64_t width) {
  Field field;
  if (call[1].is_given()) field.fill = call.string(1);
  field.align = align;
  field.width = width;
  return field;
}

template <char kAlign>
Value justify(const Call& call) {
  return pad(call.context, justification(call, kAlign, call.integer(0)), call.self.string());
}

TOKLOAD_COLD inline Value center(const Call& call) {
  const std::int64_t width = call.integer(0, 80);
  // A fill that cannot be shared equally has more on the left if the width is odd.
  const bool leans_right = width > 0 && width % 2 == 1;
  const String text = pad(call.context, justification(call, '^', leans_right ? width - 1 : width),
                          call.self.string());
  return pad(call.context, justification(call, '>', width), text);
}

inline Value zfill(const Call& call) {
  const String text = call.self.string();
  const std::size_t sign = text.size != 0 && is_one_of(text.data[0], "+-") ? 1 : 0;
  Field field;
  field.fill = "0";
  field.align = '=';
  field.width = call.integer(0);
  return pad(call.context, field, text.from(sign), text.slice(0, sign));
}

/// Whether some character is in the classes `some`, all are in `all`, and none is in `none`.
TOKLOAD_COLD inline Value has_classes(const Call& call, std::uint32_t some, std::uint32_t all,
                                      std::uint32_t none) {
  bool seen = false;
  for (std::string_view rest = call.self.view(); !rest.empty() && call.context.spend();) {
    const auto [code, size] = char_at(rest, 0);
    if ((all != 0 && !is_in_class(code, all)) || is_in_class(code, none))
      return Value::boolean(false);
    seen = seen || is_in_class(code, some);
    rest.remove_prefix(size);
  }
  return Value::boolean(seen);
}

template <CharClass kClass>
Value is_all(const Call& call) {
  return has_classes(call, kClass, kClass, 0);
}
inline Value is_ascii(const Call& call) {
  const std::string_view text = call.self.view();
  call.context.spend_bytes(text.size());
  return Value::boolean(
      std::all_of(text.begin(), text.end(), [](char c) { return byte_of(c) < 0x80; }));
}
inline Value is_lower(const Call& call) { return has_classes(call, kLower, 0, kUpper); }
inline Value is_upper(const Call& call) { return has_classes(call, kUpper, 0, kLower); }

inline Value recase(const Call& call, Case (*choose)(char32_t, char32_t)) {
  return Value(change_case(call.context, call.self.string(), choose)).with(call.self.trait);
}
inline Value lower(const Call& call) {
  return recase(call, [](char32_t, char32_t) { return Case::Lower; });
}
inline Value upper(const Call& call) {
  return recase(call, [](char32_t, char32_t) { return Case::Upper; });
}
inline Value casefold(const Call& call) {
  return recase(call, [](char32_t, char32_t) { return Case::Fold; });
}
inline Value capitalize(const Call& call) {
  return recase(call, [](char32_t, char32_t before) {
    return before == kNoChar ? Case::Title : Case::Lower;
  });
}
inline Value title(const Call& call) {
  return recase(call, [](char32_t, char32_t before) {
    return is_in_class(before, kCased) ? Case::Lower : Case::Title;
  });
}
inline Value swapcase(const Call& call) {
  return recase(call, [](char32_t code, char32_t) {
    return is_in_class(code, kUpper) ? Case::Lower : Case::Upper;
  });
}

inline Value format(const Call& call) {
  const Span<const Value> values = call.arguments.positional;
  Dict named = call.arguments.named;
  const List positional{values.data(), nullptr, to_u32(values.size())};
  return BraceFormatter(call.context, positional, Value(&named)).format(call.self.string());
}

// clang-format off
inline constexpr Builtin kMethods[] = {
    {"capitalize", {}, capitalize},
    {"casefold", {}, casefold},
    {"center", {"width", "fillchar"}, center},
    {"count", {"sub", "start", "end"}, count},
    {"endswith", {"suffix", "start", "end"}, [](const Call& c) { return has_affix(c, kRight); }},
    {"find", {"sub", "start", "end"}, [](const Call& c) { return position(c, kLeft, false); }},
    {"format", kAnyArguments, format},
    {"format_map", {"mapping"}, [](const Call& c) -> Value {
       return BraceFormatter(c.context, List(), c[0]).format(c.self.string()); }},
    {"index", {"sub", "start", "end"}, [](const Call& c) { return position(c, kLeft, true); }},
    {"isalnum", {}, is_all<kAlphanumeric>},
    {"isalpha", {}, is_all<kAlpha>},
    {"isascii", {}, is_ascii},
    {"isdecimal", {}, is_all<kDecimal>},
    {"isdigit", {}, is_all<kDigit>},
    {"islower", {}, is_lower},
    {"isnumeric", {}, is_all<kNumeric>},
    {"isspace", {}, [](const Call& c) {
       return Value::boolean(is_true(c.self) && !is_true(strip<kLeft>(c))); }},
    {"isupper", {}, is_upper},
    {"join", {"iterable"}, join},
    {"ljust", {"width", "fillchar"}, justify<'<'>},
    {"lower", {}, lower},
    {"lstrip", {"chars"}, strip<kLeft>},
    {"partition", {"sep"}, [](const Call& c) { return partition(c, kLeft); }},
    {"removeprefix", {"prefix"}, [](const Call& c) { return remove_affix(c, kLeft); }},
    {"removesuffix", {"suffix"}, [](const Call& c) { return remove_affix(c, kRight); }},
    {"replace", {"old", "new", "count"}, [](const Call& c) -> Value {
       return replaced(c.context, c.self.string(), c.string(0), c.string(1), c.integer(2, -1)); }},
    {"rfind", {"sub", "start", "end"}, [](const Call& c) { return position(c, kRight, false); }},
    {"rindex", {"sub", "start", "end"}, [](const Call& c) { return position(c, kRight, true); }},
    {"rjust", {"width", "fillchar"}, justify<'>'>},
    {"rpartition", {"sep"}, [](const Call& c) { return partition(c, kRight); }},
    {"rsplit", {"sep", "maxsplit"}, [](const Call& c) { return split(c, kRight); }},
    {"rstrip", {"chars"}, strip<kRight>},
    {"split", {"sep", "maxsplit"}, [](const Call& c) { return split(c, kLeft); }},
    {"splitlines", {"keepends"}, [](const Call& c) -> Value {
       return lines_of(c.context, c.self.string(), is_true(c[0])); }},
    {"startswith", {"prefix", "start", "end"}, [](const Call& c) { return has_affix(c, kLeft); }},
    {"strip", {"chars"}, strip<kBothEnds>},
    {"swapcase", {}, swapcase},
    {"title", {}, title},
    {"upper", {}, upper},
    {"zfill", {"width"}, zfill},
};
// clang-format on

}  // namespace tokload::TOKLOAD_DETAIL::chat::str
