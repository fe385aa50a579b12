// Python's two ways to format: `"%5.1f" % x` and `"{:5.1f}".format(x)`.
#pragma once

#include "tokload/detail/chat/jinja/printer.hpp"
#include "tokload/detail/chat/jinja/sequences.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// `text`, so many times.
TOKLOAD_NOINLINE inline String repeat(Context& context, const String& text, std::int64_t times) {
  String all;
  const std::uint64_t bytes =
      std::uint64_t{text.size} *
      static_cast<std::uint64_t>(std::clamp<std::int64_t>(times, 0, INT32_MAX));
  if (bytes == 0 || !context.fits(bytes)) return all;
  context.append(all, text);
  while (all.size < bytes && context.ok()) {
    context.append(all, all.slice(0, std::min<std::size_t>(all.size, to_u32(bytes) - all.size)));
  }
  return all;
}

/// How one value is to be written.
struct Field {
  String fill = " ";
  char align = 0;  ///< '<', '>', '^', or '=' to fill after the sign.
  char sign = 0;   ///< '+' or ' ' before a number that is not negative.
  char separator = 0;
  char type = 0;
  bool alternate = false;
  std::int64_t width = 0, precision = -1;
};

/// `prefix` and `body`, filled to the field's width.
TOKLOAD_NOINLINE inline String pad(Context& context, const Field& field, const String& body,
                                   const String& prefix = {}) {
  const auto length = static_cast<std::int64_t>(char_count(context, body.view()) + prefix.size);
  const std::int64_t spare = std::max(field.width, length) - length;
  const std::int64_t before = field.align == '<' ? 0 : field.align == '^' ? spare / 2 : spare;
  const String filling = repeat(context, field.fill, before);
  String text;
  context.append(text, field.align == '=' ? prefix : filling);
  context.append(text, field.align == '=' ? filling : prefix);
  context.append(text, body);
  context.append(text, repeat(context, field.fill, spare - before));
  return text;
}

constexpr bool is_one_of(char c, std::string_view set) { return set.find(c) != kNowhere; }

/// A number's digits, without its sign.
inline std::string spell_digits(const Field& field, const Value& number) {
  const char type = ascii_lower(field.type);
  const auto precision = static_cast<std::size_t>(field.precision < 0 ? 6 : field.precision);
  if (number.is_integral() && !is_one_of(type, "efg%")) {
    const unsigned base = type == 'x' ? 16 : type == 'o' ? 8 : type == 'b' ? 2 : 10;
    return digits_of(magnitude(number.integer()), base, field.precision > 0 ? precision : 1);
  }
  const double size = std::fabs(number.real());
  if (type == '%') return spell_float(size * 100, 'f', precision) + '%';
  if (type != 0) return spell_float(size, type, precision);
  if (field.precision < 0) return spell_float(size);
  const std::string digits = spell_float(size, 'g', precision);
  return digits.find_first_of(".en") == kNowhere ? digits + ".0" : digits;
}

TOKLOAD_COLD inline String format_number(Context& context, Field field, const Value& number) {
  constexpr std::int64_t kMostDigits = 1100;  // A double has no more.
  const std::string_view types = number.is_integral() ? "bdoxXeEfFgG%" : "eEfFgG%";
  if (!number.is_number() || (field.type != 0 && !is_one_of(field.type, types)) ||
      field.precision > kMostDigits) {
    context.reject("this format", number);
    return {};
  }
  std::string digits = spell_digits(field, number);
  if (field.separator != 0) {
    std::size_t at = std::min(digits.find_first_not_of("0123456789"), digits.size());
    while (at > 3) digits.insert(at -= 3, 1, field.separator);
  }
  if (is_one_of(field.type, "XEFG"))
    std::transform(digits.begin(), digits.end(), digits.begin(), ascii_upper);
  std::string prefix =
      std::signbit(number.real()) ? "-" : std::string(field.sign != 0 ? 1 : 0, field.sign);
  if (field.alternate && is_one_of(field.type, "boxX")) prefix += {'0', field.type};
  return pad(context, field, {digits, number.origin}, {prefix, number.origin});
}

TOKLOAD_COLD inline String format_text(Context& context, const Field& field, const String& text) {
  const std::size_t count =
      field.precision < 0 ? text.size : static_cast<std::size_t>(field.precision);
  return pad(context, field, text.slice(0, offset_of_char(context, text.view(), count)));
}

/// Reads a format string.
struct FormatReader {
  FormatReader(Context& context, const String& text)
      : rest(context.spend(text.size) ? text : String()) {}

  String rest;

  /// The next character if it is one of `set`, or else 0.
  char take(std::string_view set) {
    if (rest.size == 0 || !is_one_of(rest.data[0], set)) return 0;
    return take_bytes(1).data[0];
  }
  String take_bytes(std::size_t count) {
    const String taken = rest.slice(0, std::min<std::size_t>(count, rest.size));
    rest = rest.from(taken.size);
    return taken;
  }
  String take_until(std::string_view set) { return take_bytes(rest.view().find_first_of(set)); }
  void take_width_and_precision(Field& field) {
    field.width = take_number();
    field.separator = take(",_");
    if (take(".") != 0) field.precision = take_number();
  }
  std::int64_t take_number() {
    std::int64_t number = 0;
    while (const char digit = take("0123456789"))
      number = std::min<std::int64_t>(number * 10 + (digit - '0'), INT32_MAX);
    return number;
  }
};

/// One conversion of `%`, from its flags on.
TOKLOAD_COLD inline String format_conversion(Context& context, FormatReader& reader, Value value) {
  Field field;
  while (const char flag = reader.take("-+ #0")) {
    if (flag == '-' || (flag == '0' && field.align == 0)) field.align = flag == '-' ? '<' : '=';
    if (flag == '+' || (flag == ' ' && field.sign == 0)) field.sign = flag;
    if (flag == '#') field.alternate = true;
  }
  reader.take_width_and_precision(field);
  field.type = reader.take("srcdiuoxXeEfFgG");
  if (field.type == 0) context.fail({"unsupported conversion in a % format"});
  if (field.type == 'c' && value.is_integral() && magnitude(value.integer()) <= utf8::kLastCode) {
    std::string character;
    utf8::append(character, static_cast<char32_t>(magnitude(value.integer())));
    value = context.keep(character, value.origin);
  }
  if (is_one_of(field.type, "src")) {
    return format_text(context, field,
                       field.type == 'r' ? to_repr(context, value) : to_str(context, value));
  }
  if (field.align == '=') field.fill = "0";
  if (is_one_of(field.type, "diu")) {
    field.type = 'd';
    if (value.is(Kind::Float) && std::fabs(value.real()) < 0x1p63)
      value = Value::integer(value.real()).with(value.origin);
  }
  return format_number(context, field, value);
}

/// `format % values`.
TOKLOAD_COLD inline Value format_percent(Context& context, const String& format,
                                         const Value& values) {
  const List list = values.is(Kind::Tuple) ? values.list() : List{&values, nullptr, 1};
  std::size_t used = 0;
  String text;
  for (FormatReader reader(context, format); context.ok();) {
    context.append(text, reader.take_until("%"));
    const String percent = reader.take_bytes(1);
    if (percent.size == 0) break;
    if (reader.take("%") != 0) {
      context.append(text, percent);
      continue;
    }
    Value value = Value::omitted();
    if (reader.take("(") != 0) {
      value = find_item(context, values, reader.take_until(")"));
      reader.take(")");
    } else if (used < list.size) {
      value = list[used++];
    }
    if (!value.is_given()) return context.fail({"not enough values for a % format"});
    context.append(text, format_conversion(context, reader, value));
  }
  const bool optional =
      values.is(Kind::Dict) || values.is(Kind::List) || values.is(Kind::Undefined);
  if (used < list.size && !optional) return context.fail({"too many values for a % format"});
  return text;
}

/// `format(value, specification)`.
TOKLOAD_COLD inline String format_value(Context& context, const Value& value,
                                        const String& specification) {
  if (specification.size == 0) return to_str(context, value);
  Field field;
  FormatReader reader(context, specification);
  const std::size_t first = char_at(specification.view(), 0).size;
  const bool has_fill = first < specification.size && is_one_of(specification.data[first], "<>=^");
  if (has_fill) field.fill = reader.take_bytes(first);
  field.align = reader.take("<>=^");
  field.sign = reader.take("+- ");
  if (field.sign == '-') field.sign = 0;
  field.alternate = reader.take("#") != 0;
  const bool zeros = reader.take("0") != 0;
  if (zeros && !has_fill) field.fill = "0";
  if (field.align == 0) field.align = value.is(Kind::String) ? '<' : zeros ? '=' : '>';
  reader.take_width_and_precision(field);
  field.type = reader.take(value.is(Kind::String) ? "s" : "bdoxXeEfFgG%");
  if (reader.rest.size != 0) context.fail({"unsupported format ", quote(specification.view())});
  return value.is(Kind::String) ? format_text(context, field, value.string())
                                : format_number(context, field, value);
}

/// `format.format(*positional, **named)`.
class BraceFormatter {
 public:
  BraceFormatter(Context& context, const Value& positional, const Value& named)
      : context_(context), positional_(positional), named_(named) {}

  TOKLOAD_COLD String format(const String& format) {
    String text;
    for (FormatReader reader(context_, format); context_.ok();) {
      context_.append(text, reader.take_until("{}"));
      const String brace = reader.take_bytes(1);
      if (brace.size == 0) break;
      const bool doubled = reader.take(brace.view()) != 0;
      if (!doubled && brace.data[0] == '}') context_.fail({"a single } in a format"});
      context_.append(text, doubled ? brace : field(reader));
    }
    return text;
  }

 private:
  /// What follows an opening brace, up to the closing one.
  TOKLOAD_COLD String field(FormatReader& reader) {
    const Context::Level level(context_);
    if (!level) return {};
    Value value = named_value(reader);
    if (reader.take("!") != 0)
      value = reader.take("sr") == 'r' ? to_repr(context_, value) : to_str(context_, value);
    String specification;
    for (bool more = reader.take(":") != 0; more && context_.ok();) {
      context_.append(specification, reader.take_until("{}"));
      more = reader.take("{") != 0;
      if (more) context_.append(specification, field(reader));
    }
    if (reader.take("}") == 0) context_.fail({"a field of a format is not closed"});
    return format_value(context_, value, specification);
  }

  /// The value of a name such as "", "0" or "tool.name[1]".
  Value named_value(FormatReader& reader) {
    const auto key = [](const String& name) {
      const auto number = read_integer(name.view(), 10);
      return number ? Value::integer(*number) : Value(name);
    };
    const String name = reader.take_until(".[!:}");
    const Value first = name.size == 0 ? Value::integer(used_++) : key(name);
    Value value = find_item(context_, first.is(Kind::Int) ? positional_ : named_, first);
    if (!value.is_given())
      return context_.fail({"no value for the field ", quote(name.view()), " of a format"});
    while (const char step = reader.take(".[")) {
      value = find_item(context_, value, key(reader.take_until(step == '[' ? "]" : ".[!:}")));
      reader.take("]");
    }
    return value;
  }

  Context& context_;
  Value positional_, named_;
  std::size_t used_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
