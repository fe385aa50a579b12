// Values as text: Python's str and repr. What is written keeps the origin of what it spells.
#pragma once

#include "tokload/detail/chat/jinja/characters.hpp"
#include "tokload/detail/chat/jinja/numbers.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Appends `text`, each of whose characters `escape(code)` may give another spelling for.
template <class Escape>
void append_escaped(Context& context, String& out, const String& text, const Escape& escape) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size && context.spend();) {
    const auto [code, size] = char_at(text.view(), at);
    if (const std::string spelling = escape(code); !spelling.empty()) {
      context.append(out, text.slice(copied, at));
      context.append(out, {spelling, text.origin_at(at)});
      copied = at + size;
    }
    at += size;
  }
  context.append(out, text.from(copied));
}

class Printer {
 public:
  Printer(Context& context, String& out) : context_(context), out_(out) {}

  void str(const Value& value) {
    if (value.is(Kind::String)) return context_.append(out_, value.string());
    if (!value.is(Kind::Undefined)) repr(value);
  }

  TOKLOAD_NOINLINE void repr(const Value& value) {
    const Context::Level level(context_);
    if (!level) return;
    switch (value.kind) {
      case Kind::List: return items(value, "[", "]");
      case Kind::Tuple: return items(value, "(", value.size() == 1 ? ",)" : ")");
      case Kind::View:
        return items(value,
                     value.trait == Trait::Keys     ? "dict_keys(["
                     : value.trait == Trait::Values ? "dict_values(["
                                                    : "dict_items([",
                     "])");
      case Kind::Dict: return members(value, "{", "}");
      case Kind::Namespace: return members(value, "<Namespace {", "}>");
      case Kind::String: return quoted(value);
      default: return scalar(value);
    }
  }

 private:
  void write(const Value& owner, std::string_view text) {
    context_.append(out_, {text, owner.origin});
  }

  TOKLOAD_NOINLINE void scalar(const Value& value) {
    switch (value.kind) {
      case Kind::Undefined: return write(value, "Undefined");
      case Kind::None: return write(value, "None");
      case Kind::Bool: return write(value, is_true(value) ? "True" : "False");
      case Kind::Int: return write(value, std::to_string(value.integer()));
      case Kind::Float:
        return value.size() != 0 ? write(value, value.view())
                                 : write(value, spell_float(value.real()));
      case Kind::Range:
        write(value, concat({"range(", value.bounds()[0], ", ", value.bounds()[1]}));
        return write(value, value.bounds()[2] == 1 ? ")" : concat({", ", value.bounds()[2], ")"}));
      default: return write(value, concat({"<", type_name(value), ">"}));
    }
  }

  void items(const Value& value, std::string_view open, std::string_view close) {
    write(value, open);
    for (std::size_t at = 0; at < value.size() && context_.ok(); ++at) {
      if (at != 0) write(value, ", ");
      repr(value.list()[at]);
    }
    write(value, close);
  }

  void members(const Value& value, std::string_view open, std::string_view close) {
    write(value, open);
    for (std::size_t at = 0; at < value.dict().size && context_.ok(); ++at) {
      if (at != 0) write(value, ", ");
      repr(value.dict().key(at));
      write(value, ": ");
      repr(value.dict().value(at));
    }
    write(value, close);
  }

  TOKLOAD_NOINLINE void quoted(const Value& value) {
    const String text = value.string();
    const bool doubled = text.view().find('\'') != kNowhere && text.view().find('"') == kNowhere;
    const String mark(std::string_view(doubled ? "\"" : "'"), text.overall_origin());
    if (value.trait == Trait::Markup) write(value, "Markup(");
    context_.append(out_, mark);
    append_escaped(context_, out_, text, [doubled](char32_t code) -> std::string {
      if (code == '\\' || (code == '\'' && !doubled)) return {'\\', static_cast<char>(code)};
      if (code == '\n' || code == '\r' || code == '\t')
        return code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
      if ((code >= ' ' && code <= '~') || code == utf8::kInvalid || is_in_class(code, kPrintable))
        return {};
      const unsigned width = code < 0x100 ? 2 : code < 0x10000 ? 4 : 8;
      return (width == 2   ? "\\x"
              : width == 4 ? "\\u"
                           : "\\U") +
             hex_digits(code, width, LetterCase::Lower);
    });
    context_.append(out_, mark);
    if (value.trait == Trait::Markup) write(value, ")");
  }

  Context& context_;
  String& out_;
};

inline String to_str(Context& context, const Value& value) {
  if (value.is(Kind::String)) return value.string();
  String text;
  Printer(context, text).str(value);
  return text;
}

inline String to_repr(Context& context, const Value& value) {
  String text;
  Printer(context, text).repr(value);
  return text;
}

/// `value` as text that is safe in HTML.
TOKLOAD_NOINLINE inline Value to_markup(Context& context, const Value& value) {
  if (value.trait == Trait::Markup) return value;
  String text;
  append_escaped(context, text, to_str(context, value), [](char32_t code) -> std::string {
    switch (code) {
      case '&': return "&amp;";
      case '<': return "&lt;";
      case '>': return "&gt;";
      case '"': return "&#34;";
      case '\'': return "&#39;";
      default: return {};
    }
  });
  return Value(text).with(Trait::Markup);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
