// Reads JSON, and the relatives of it that models write.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/chat/reply/pattern.hpp"
#include "tokload/detail/chat/reply/value.hpp"
#include "tokload/detail/support/json_scan.hpp"
#include "tokload/detail/support/json_unescape.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// What a literal may hold beyond JSON. In all of them, a string may hold a raw line break.
struct Dialect {
  /// Neither is empty. What lies between them has no escapes.
  struct Quotes {
    std::string open, close;
  };

  /// Single quotes, True, False and None. Some models leave a quote inside a string unescaped, so
  /// one ends its string only before the end of the text or one of kAfterString.
  bool is_python = false;
  bool has_bare_keys = false;
  std::vector<Quotes> quotes = {};

  static constexpr std::string_view kAfterString = ",:)]}";

  static Dialect python() { return {true}; }
};

/// Takes literals from the start of a text. After a failure, its place in the text is unspecified.
class LiteralReader {
 public:
  LiteralReader(std::string_view text, const Dialect& dialect) : rest_(text), dialect_(dialect) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool is_at_end() const { return skip_json_space(rest_).empty(); }

  std::optional<Value> take_value(std::size_t depth = 0) {
    if (std::optional<Value> string = take_string()) return string;
    if (depth < limits::kNesting && take("[")) return take_items(Value::list(), "]", {}, depth);
    if (depth < limits::kNesting && take("{")) return take_items(Value::object(), "}", ":", depth);
    const std::string_view word = take_word("+-.");
    for (const auto& [json, python] :
         {std::pair{"true", "True"}, {"false", "False"}, {"null", "None"}}) {
      if (word == json || (dialect_.is_python && word == python)) return Value::scalar(json);
    }
    return JsonNumber::parse(word) ? std::optional(Value::scalar(word)) : std::nullopt;
  }

  /// `[f(a=1), g()]` or just `f(a=1)`, as a list of objects with "name" and "arguments".
  std::optional<Value> take_calls() {
    Value calls = Value::list();
    const bool is_list = take("[");
    if (is_list && take("]")) return calls;
    do {
      const std::string_view name = take_word("-.");
      if (name.empty() || !take("(")) return std::nullopt;
      std::optional<Value> arguments = take_items(Value::object(), ")", "=", 0);
      if (!arguments) return std::nullopt;
      calls.add({}, Value::object());
      calls.items.back().add("name", Value::string(name));
      calls.items.back().add("arguments", *std::move(arguments));
    } while (is_list && take(","));
    return !is_list || take("]") ? std::optional(std::move(calls)) : std::nullopt;
  }

 private:
  bool take(std::string_view mark) {
    rest_ = skip_json_space(rest_);
    const bool is_next = starts_with(rest_, mark);
    if (is_next) rest_.remove_prefix(mark.size());
    return is_next;
  }

  /// Letters of any script, digits, and `also`.
  std::string_view take_word(std::string_view also) {
    rest_ = skip_json_space(rest_);
    const auto is_part = [also](char c) {
      return is_word_byte(c) || byte_of(c) >= 0x80 || also.find(c) != also.npos;
    };
    std::size_t size = 0;
    while (size < rest_.size() && is_part(rest_[size])) ++size;
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  /// Items have keys if there is an `after_key`.
  std::optional<Value> take_items(Value all, std::string_view close, std::string_view after_key,
                                  std::size_t depth) {
    if (take(close)) return all;
    do {
      std::optional<Value> key = after_key.empty() ? Value() : take_key(after_key == "=");
      if (!key || !take(after_key)) return std::nullopt;
      std::optional<Value> item = take_value(depth + 1);
      if (!item) return std::nullopt;
      all.add(key->is_string() ? key->text : "", *std::move(item));
    } while (take(","));
    return take(close) ? std::optional(std::move(all)) : std::nullopt;
  }

  std::optional<Value> take_key(bool is_keyword) {
    if (std::optional<Value> string = take_string()) return string;
    const std::string_view word = is_keyword || dialect_.has_bare_keys ? take_word("-.$") : "";
    return word.empty() ? std::nullopt : std::optional(Value::string(word));
  }

  /// If a string starts here but is faulty, takes all the text, so that nothing else is read.
  std::optional<Value> take_string() {
    for (const Dialect::Quotes& quotes : dialect_.quotes) {
      if (!take(quotes.open)) continue;
      const std::size_t size = rest_.find(quotes.close);
      if (size == rest_.npos) return rest_ = {}, std::nullopt;
      return Value::string(
          std::exchange(rest_, rest_.substr(size + quotes.close.size())).substr(0, size));
    }
    const char quote = take("\"") ? '"' : dialect_.is_python && take("'") ? '\'' : '\0';
    if (quote == '\0') return std::nullopt;
    for (std::size_t at = 0; at < rest_.size(); at += rest_[at] == '\\' ? 2U : 1U) {
      if (rest_[at] != quote || !may_follow_string(rest_.substr(at + 1))) continue;
      std::optional<Value> string = unescaped(rest_.substr(0, at));
      rest_ = string ? rest_.substr(at + 1) : "";
      return string;
    }
    return rest_ = {}, std::nullopt;
  }

  [[nodiscard]] bool may_follow_string(std::string_view after) const {
    if (!dialect_.is_python) return true;
    after = skip_json_space(after);
    return after.empty() || Dialect::kAfterString.find(after[0]) != after.npos;
  }

  [[nodiscard]] std::optional<Value> unescaped(std::string_view written) const {
    Value string = Value::string(written);
    if (written.find('\\') == written.npos) return string;
    const std::string json = dialect_.is_python ? with_json_escapes(string.text) : string.text;
    string.text.resize(json.size());
    const char* end = unescape_json(json, string.text.data()).end;
    if (end == nullptr) return std::nullopt;
    string.text.resize(static_cast<std::size_t>(end - string.text.data()));
    return string;
  }

  /// The character above U+FFFF that eight hex digits give, if they do.
  static std::optional<char32_t> scalar_at(std::string_view text, std::size_t at) {
    const std::int64_t code =
        text.size() - at < 8 ? 0 : chat::read_integer(text.substr(at, 8), 16).value_or(0);
    if (code < 0x10000 || code > 0x10FFFF) return std::nullopt;
    return static_cast<char32_t>(code);
  }

  /// As in Python, a backslash that starts no escape stands for itself.
  static std::string with_json_escapes(std::string_view python) {
    std::string json;
    for (std::size_t at = 0; at < python.size(); ++at) {
      if (python[at] != '\\' || at + 1 == python.size()) {
        json += python[at];
      } else if (const char letter = python[++at]; letter == '\'' || letter == 'x') {
        json += letter == 'x' ? "\\u00" : "'";
      } else if (const auto code = letter == 'U' ? scalar_at(python, at + 1) : std::nullopt) {
        utf8::append(json, *code);
        at += 8;
      } else {
        const bool is_shared = std::string_view("\"\\/bfnrtu").find(letter) != python.npos;
        (json += is_shared ? "\\" : "\\\\") += letter;
      }
    }
    return json;
  }

  std::string_view rest_;
  const Dialect& dialect_;
};

/// The value, if `text` is one literal and no more.
inline std::optional<Value> read_literal(std::string_view text, const Dialect& dialect) {
  LiteralReader reader(text, dialect);
  std::optional<Value> value = reader.take_value();
  if (!reader.is_at_end()) value.reset();
  return value;
}

}  // namespace tokload::TOKLOAD_DETAIL::reply
