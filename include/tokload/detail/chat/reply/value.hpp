#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/chat/jinja/characters.hpp"
#include "tokload/detail/chat/reply/input.hpp"
#include "tokload/detail/support/json_value.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Without the white space at its ends, as Python's `strip` leaves it.
inline std::string_view stripped(std::string_view text, chat::Ends ends = chat::kBothEnds) {
  return chat::strip_spaces(text, ends).view();
}

/// A JSON value that is being put together. Numbers keep the digits that the model wrote.
struct Value {
  enum class Kind : std::uint8_t { Scalar, String, List, Object };

  Kind kind = Kind::Scalar;
  std::string text = "null";  ///< A string's content, or a scalar in JSON.
  std::string key = {};       ///< Its name in the object that holds it.
  std::vector<Value> items = {};

  static Value scalar(std::string_view json) { return {Kind::Scalar, std::string(json)}; }
  static Value string(std::string_view content) { return {Kind::String, unmasked(content)}; }
  static Value list() { return {Kind::List, {}}; }
  static Value object() { return {Kind::Object, {}}; }
  static Value of(const Json& json) {
    if (json.is_string()) return string(json.text());
    if (!json.is_array() && !json.is_object()) return json ? scalar(json.text()) : Value();
    Value value = json.is_array() ? list() : object();
    for (const Json& item : json) value.add(item.key(), of(item));
    return value;
  }

  [[nodiscard]] bool is_string() const { return kind == Kind::String; }
  [[nodiscard]] bool is_list() const { return kind == Kind::List; }
  [[nodiscard]] bool is_object() const { return kind == Kind::Object; }
  [[nodiscard]] bool is_null() const { return kind == Kind::Scalar && text == "null"; }

  void add(std::string_view name, Value item) {
    item.key = name;
    items.push_back(std::move(item));
  }
  /// Changes all but its name.
  void become(Value other) {
    other.key = std::move(key);
    *this = std::move(other);
  }
  /// The last member of this name, or null.
  [[nodiscard]] const Value* find(std::string_view name) const {
    for (auto item = items.rbegin(); is_object() && item != items.rend(); ++item) {
      if (item->key == name) return &*item;
    }
    return nullptr;
  }

  /// Spaced as Python's json.dumps does.
  void append_json(std::string& json) const {
    if (kind == Kind::Scalar) return void(json += text);
    if (is_string()) return append_json_string(json, text);
    json += is_list() ? '[' : '{';
    for (const Value& item : items) {
      if (&item != items.data()) json += ", ";
      if (is_object()) append_json_string(json, item.key), json += ": ";
      item.append_json(json);
    }
    json += is_list() ? ']' : '}';
  }
  [[nodiscard]] std::string json() const {
    std::string written;
    append_json(written);
    return written;
  }
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
