// Cuts a template into lexemes, with Jinja's trim_blocks and lstrip_blocks on.
#pragma once

#include <vector>

#include "tokload/detail/chat/jinja/characters.hpp"
#include "tokload/detail/chat/jinja/numbers.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

struct Lexeme {
  enum class Type : std::uint8_t { Text, Symbol, Name, Literal, End };

  Type type;
  std::uint32_t offset;
  std::string_view text;  ///< As written. Tags open and close with "{{", "}}", "{%" and "%}".
  Value value;            ///< Of Text or a Literal.
};

/// As Jinja reads a template: with "\n" for every line break, less one at the end.
inline std::string normalize_template(std::string_view text) {
  if (starts_with(text, utf8::kByteOrderMark)) text.remove_prefix(utf8::kByteOrderMark.size());
  std::string source = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  if (ends_with(source, "\n")) source.pop_back();
  return source;
}

class Lexer {
 public:
  Lexer(Context& context, std::string_view source)
      : context_(context), source_(source), rest_(source) {}

  /// The last lexeme is an End. On failure it lies where the fault does.
  std::vector<Lexeme> run() && {
    while (!rest_.empty() && context_.ok()) read_text_and_tag();
    add(Lexeme::Type::End, 0);
    return std::move(lexemes_);
  }

 private:
  [[nodiscard]] std::size_t offset() const { return source_.size() - rest_.size(); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }

  bool skip(std::string_view prefix) {
    const bool found = starts_with(rest_, prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }
  void skip_spaces() { rest_ = strip_spaces(rest_, kLeft).view(); }

  TOKLOAD_NOINLINE void add(Lexeme::Type type, std::size_t size, const Value& value = {}) {
    lexemes_.push_back({type, to_u32(offset()), rest_.substr(0, size), value});
    rest_.remove_prefix(size);
  }

  TOKLOAD_COLD void read_text_and_tag() {
    std::size_t tag = rest_.find('{');
    while (tag != kNowhere && peek(tag + 1) != '{' && peek(tag + 1) != '%' && peek(tag + 1) != '#')
      tag = rest_.find('{', tag + 1);
    read_text(std::min(tag, rest_.size()));
    if (rest_.empty()) return;
    if (peek(1) == '#') return skip_comment();
    if (skip_tag("raw")) return read_raw();
    read_tag(peek(1) == '{' ? "}}" : "%}");
  }

  /// The next `size` bytes, less the white space that the tag after them removes.
  void read_text(std::size_t size) {
    std::string_view text = rest_.substr(0, size);
    const std::size_t solid = strip_spaces(text, kRight).size, line = text.rfind('\n') + 1;
    const bool starts_line = line != 0 || offset() == 0 || source_[offset() - 1] == '\n';
    if (peek(size + 2) == '-') {
      text = text.substr(0, solid);
    } else if (size != rest_.size() && peek(size + 1) != '{' && peek(size + 2) != '+' &&
               starts_line && solid <= line) {
      text = text.substr(0, line);
    }
    if (!text.empty()) add(Lexeme::Type::Text, text.size(), String(text));
    rest_.remove_prefix(size - text.size());
  }

  /// Skips `closer` and the white space that it removes, if it comes next.
  bool skip_closer(std::string_view closer, bool trims) {
    const char sign = peek() == '-' || (peek() == '+' && trims) ? peek() : '\0';
    if (!starts_with(rest_.substr(sign != 0 ? 1 : 0), closer)) return false;
    rest_.remove_prefix(closer.size() + (sign != 0 ? 1 : 0));
    if (sign == '-') skip_spaces();
    if (sign == 0 && trims) skip("\n");
    return true;
  }

  void skip_sign() { static_cast<void>(skip("-") || skip("+")); }

  void skip_comment() {
    const std::size_t body = peek(2) == '-' || peek(2) == '+' ? 3 : 2, end = rest_.find("#}", body);
    if (end == kNowhere) return void(context_.fail({"a comment is not closed"}));
    const bool has_sign = end > body && (peek(end - 1) == '-' || peek(end - 1) == '+');
    rest_.remove_prefix(has_sign ? end - 1 : end);
    skip_closer("#}", true);
  }

  /// Skips a tag that holds only `word`, if one comes next.
  bool skip_tag(std::string_view word) {
    const std::string_view start = rest_;
    if (skip("{%")) {
      skip_sign();
      skip_spaces();
      const bool named = skip(word);
      skip_spaces();
      if (named && skip_closer("%}", word != "raw")) return true;
    }
    rest_ = start;
    return false;
  }

  TOKLOAD_COLD void read_raw() {
    const std::string_view start = rest_;
    for (std::size_t end = 0; (end = start.find("{%", end)) != kNowhere; ++end) {
      rest_ = start.substr(end);
      if (!skip_tag("endraw")) continue;
      const std::string_view after = std::exchange(rest_, start);
      read_text(end);
      rest_ = after;
      return;
    }
    rest_ = start;
    context_.fail({"expected endraw"});
  }

  TOKLOAD_COLD void read_tag(std::string_view closer) {
    add(Lexeme::Type::Symbol, 2);
    skip_sign();
    for (int open_brackets = 0; context_.ok();) {
      skip_spaces();
      const std::uint32_t at = to_u32(offset());
      if (open_brackets <= 0 && skip_closer(closer, closer == "%}"))
        return lexemes_.push_back({Lexeme::Type::Symbol, at, closer, {}});
      if (rest_.empty()) return;
      if (peek() == '(' || peek() == '[' || peek() == '{') ++open_brackets;
      if (peek() == ')' || peek() == ']' || peek() == '}') --open_brackets;
      read_lexeme();
    }
  }

  TOKLOAD_COLD void read_lexeme() {
    if (is_ascii_digit(peek())) return read_number();
    if (peek() == '"' || peek() == '\'') return read_string();
    std::size_t size = 0;
    while (size < rest_.size()) {
      const utf8::Char next = char_at(rest_, size);
      if (next.code != '_' && !is_in_class(next.code, kAlphanumeric)) break;
      size += next.size;
    }
    if (size != 0) return add(Lexeme::Type::Name, size);
    for (const std::string_view symbol : {"//", "**", "==", "!=", "<=", ">="}) {
      if (starts_with(rest_, symbol)) return add(Lexeme::Type::Symbol, 2);
    }
    if (std::string_view("+-*/%~[](){}<>=.:|,").find(peek()) != kNowhere)
      return add(Lexeme::Type::Symbol, 1);
    context_.fail({"unexpected character ", quote(rest_.substr(0, char_at(rest_, 0).size))});
  }

  TOKLOAD_COLD void read_number() {
    const char letter = peek() == '0' ? ascii_lower(peek(1)) : '\0';
    const bool prefixed = letter == 'x' || letter == 'o' || letter == 'b';
    std::string_view after = rest_.substr(prefixed ? 2 : 0);
    take_digits(after, prefixed ? 16 : 10);
    const std::size_t whole = rest_.size() - after.size();
    const auto take_part = [&](std::size_t lead) {
      if (after.size() <= lead || !is_ascii_digit(after[lead])) return;
      after.remove_prefix(lead);
      take_digits(after);
    };
    if (!prefixed && source_[offset() - 1] != '.') {  // `rows.0.1` is two subscripts.
      if (starts_with(after, ".")) take_part(1);
      if (after.size() > 1 && ascii_lower(after[0]) == 'e')
        take_part(after[1] == '+' || after[1] == '-' ? 2 : 1);
    }
    const std::string_view text = rest_.substr(0, rest_.size() - after.size());
    if (text.size() != whole)
      return add(Lexeme::Type::Literal, text.size(),
                 Value::real(read_float(text).value_or(HUGE_VAL)));
    if (const auto number = read_integer(text, 0))
      return add(Lexeme::Type::Literal, whole, Value::integer(*number));
    context_.fail({quote(text), " is not an integer of 64 bits"}, ErrorCode::Unsupported);
  }

  TOKLOAD_COLD void read_string() {
    std::string text;
    std::size_t at = 1;
    while (at < rest_.size() && peek(at) != peek() && context_.ok()) {
      if (peek(at) == '\\') {
        at = read_escape(at + 1, text);
      } else {
        text += peek(at++);
      }
    }
    if (at >= rest_.size()) context_.fail({"a string is not closed"});
    if (context_.ok()) add(Lexeme::Type::Literal, at + 1, context_.keep(text));
  }

  /// Appends what Python makes of the escape whose letter is at `at`, and returns its end.
  std::size_t read_escape(std::size_t at, std::string& text) {
    constexpr struct {
      char letter, meaning;
    } kEscapes[] = {{'\\', '\\'}, {'\'', '\''}, {'"', '"'},  {'a', '\a'}, {'b', '\b'},
                    {'f', '\f'},  {'n', '\n'},  {'r', '\r'}, {'t', '\t'}, {'v', '\v'}};
    const char letter = peek(at);
    if (letter == '\n') return at + 1;
    for (const auto& escape : kEscapes) {
      if (escape.letter != letter) continue;
      text += escape.meaning;
      return at + 1;
    }
    const bool octal = letter >= '0' && letter <= '7';
    const std::size_t width = octal           ? 3
                              : letter == 'x' ? 2
                              : letter == 'u' ? 4
                              : letter == 'U' ? 8
                                              : 0;
    if (width == 0 && letter != 'N') {
      text += '\\';
      return at;
    }
    const std::string_view digits = rest_.substr(octal ? at : at + 1, width);
    std::uint32_t code = 0;
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, octal ? 8 : 16).ptr;
    const bool whole = octal || static_cast<std::size_t>(end - digits.data()) == width;
    if (letter == 'N' || !whole || code > utf8::kLastCode || (code >= 0xD800 && code < 0xE000)) {
      context_.fail({"the escape ", quote(rest_.substr(at - 1, width + 2)), " is not supported"},
                    ErrorCode::Unsupported);
    }
    utf8::append(text, code);
    return static_cast<std::size_t>(end - rest_.data());
  }

  Context& context_;
  std::string_view source_, rest_;
  std::vector<Lexeme> lexemes_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
