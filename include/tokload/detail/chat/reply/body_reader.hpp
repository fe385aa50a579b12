// From the body of a region to its value.
#pragma once

#include <cmath>
#include <map>

#include "tokload/detail/chat/reply/search.hpp"
#include "tokload/detail/chat/reply/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

// Scalars, spelled in any way that Python's `int` and `float` take.

inline std::optional<Value> as_integer(std::string_view text) {
  const std::optional<JsonNumber> json = JsonNumber::parse(text);
  if (json && json->whole) return Value::scalar(text);
  const std::optional<std::int64_t> number = chat::read_integer(text, 10);
  return number ? std::optional(Value::scalar(std::to_string(*number))) : std::nullopt;
}

inline std::optional<Value> as_number(std::string_view text) {
  if (JsonNumber::parse(text)) return Value::scalar(text);
  if (std::optional<Value> integer = as_integer(text)) return integer;
  const std::optional<double> number = chat::read_float(text);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  return Value::scalar(chat::spell_float(*number));
}

inline std::optional<Value> as_boolean(std::string_view text) {
  std::string word(text.substr(0, 6));
  for (char& letter : word) letter = chat::ascii_lower(letter);
  if (word == "true" || word == "1") return Value::scalar("true");
  return word == "false" || word == "0" ? std::optional(Value::scalar("false")) : std::nullopt;
}

/// Gives nothing for a body that is not in the format.
class BodyReader {
 public:
  explicit BodyReader(Steps& steps) : steps_(steps) {}

  std::optional<Value> read(std::string_view body, const Format& format) {
    using Kind = Format::Kind;
    const std::string_view text = format.strips ? stripped(body) : body;
    switch (format.kind) {
      case Kind::Text: break;
      case Kind::Integer: return as_integer(stripped(body));
      case Kind::Float: return as_number(stripped(body));
      case Kind::Boolean: return as_boolean(text).value_or(Value::scalar("false"));
      case Kind::Tags: return read_tags(body, format);
      case Kind::Lines: return read_lines(body, format);
      case Kind::Literal:
        if (auto value = read_literal(body, format.dialect); value || !format.allows_text)
          return value;
        break;
      case Kind::CallList: {
        LiteralReader reader(body, format.dialect);
        std::optional<Value> calls = reader.take_calls();
        return reader.is_at_end() ? std::move(calls) : std::nullopt;
      }
    }
    return Value::string(text);
  }

 private:
  /// An object in which each key comes once.
  class Members {
   public:
    explicit Members(bool merges) : merges_(merges) {}

    void put(std::string_view masked_key, Value value) {
      const std::string key = unmasked(masked_key);
      const auto [entry, is_new] = places_.try_emplace(key, Place{object.items.size(), false});
      if (is_new) return object.add(key, std::move(value));
      Value& member = object.items[entry->second.index];
      if (!merges_) return member.become(std::move(value));
      if (!std::exchange(entry->second.is_merged, true))
        member = Value{Value::Kind::List, {}, key, {std::move(member)}};
      member.add({}, std::move(value));
    }

    Value object = Value::object();

   private:
    struct Place {
      std::size_t index;
      bool is_merged;
    };
    std::map<std::string, Place> places_;
    bool merges_;
  };

  std::optional<Value> read_member(std::string_view text, const Format& format,
                                   std::optional<std::string_view> selector = {}) {
    for (const Format& choice : format.values) {
      if (!choice.selector || choice.selector == selector) return read(text, choice);
    }
    return Value::string(text);
  }

  std::optional<Value> read_tags(std::string_view body, const Format& format) {
    Members members(format.merges_duplicates);
    std::uint32_t end = 0;
    bool is_sound = true;
    for_each_match(*format.tag, body, steps_, [&](Range range, const Captures& captures) {
      const auto group = [&](std::string_view name) { return captured(captures, name, body); };
      const auto key = group("key"), literal = format.is_all_tags ? group("literal") : std::nullopt;
      std::optional<Value> value = literal ? read_literal(*literal, format.dialect) : std::nullopt;
      if (!value) {
        value = read_member(literal.value_or(group("value").value_or("")), format,
                            group(format.selecting_group.value_or("")));
      }
      is_sound = key && value && (!format.is_all_tags || range.begin == end);
      if (is_sound) members.put(*key, *std::move(value));
      end = range.end;
      return is_sound;
    });
    if (!is_sound || (format.is_all_tags && !stripped(body.substr(end)).empty())) return {};
    return std::move(members.object);
  }

  std::optional<Value> read_lines(std::string_view body, const Format& format) {
    const auto tidy = [&](std::string_view text) { return format.strips ? stripped(text) : text; };
    Members members(false);
    for (std::size_t at = 0, end = 0; at < body.size(); at = end + format.line_end.size()) {
      end = std::min(body.find(format.line_end, at), body.size());
      const std::string_view line = tidy(body.substr(at, end - at));
      const std::size_t cut = line.find(format.key_end);
      if (cut == line.npos) continue;
      auto value = read_member(tidy(line.substr(cut + format.key_end.size())), format);
      if (!value) return std::nullopt;
      members.put(tidy(line.substr(0, cut)), *std::move(value));
    }
    return std::move(members.object);
  }

  Steps& steps_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
