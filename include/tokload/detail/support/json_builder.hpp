// Builds JSON documents from the inside out.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tokload/detail/support/json_value.hpp"
#include "tokload/detail/support/json_writer.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A value, as JSON text. It is null at first.
class JsonText {
 public:
  using Member = std::pair<std::string_view, JsonText>;

  JsonText() = default;
  JsonText(std::string_view string) : text_() { append_json_string(text_, string); }
  JsonText(const char* string) : JsonText(std::string_view(string)) {}
  JsonText(const std::string& string) : JsonText(std::string_view(string)) {}
  JsonText(bool flag) : text_(flag ? "true" : "false") {}
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  JsonText(Integer number) : text_(std::to_string(number)) {}

  static JsonText raw(std::string text) {
    JsonText value;
    value.text_ = std::move(text);
    return value;
  }

  /// A short object or array is on one line, and any other has a line for each part.
  static JsonText object(const std::vector<Member>& members) {
    std::vector<JsonText> parts;
    for (const auto& [key, value] : members) {
      parts.push_back(raw(JsonText(key).text_ + ": " + value.text_));
    }
    return join('{', parts, '}');
  }
  static JsonText array(const std::vector<JsonText>& items) { return join('[', items, ']'); }

  /// The limit on nesting in a document that was read bounds the recursion.
  TOKLOAD_COLD static JsonText copy_of(const Json& json) {
    if (!json) return {};
    if (json.is_string()) return json.text();
    if (!json.is_array() && !json.is_object()) return raw(std::string(json.text()));
    std::vector<JsonText> items;
    std::vector<Member> members;
    for (const Json& part : json) {
      json.is_array() ? items.push_back(copy_of(part))
                      : members.push_back({part.key(), copy_of(part)});
    }
    return json.is_array() ? array(items) : object(members);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static constexpr std::size_t kLongestLine = 160;

  static JsonText join(char open, const std::vector<JsonText>& parts, char close) {
    std::size_t size = 0;
    for (const JsonText& part : parts) size += part.text_.size() + 2;
    const bool is_short = size <= kLongestLine;
    std::string text(1, open);
    for (const JsonText& part : parts) {
      if (&part != parts.data()) text += is_short ? ", " : ",";
      if (!is_short) text += "\n  ";
      const bool has_lines = part.text_.find('\n') != std::string::npos;
      text += has_lines ? replace_all(part.text_, "\n", "\n  ") : part.text_;
    }
    if (!is_short) text += '\n';
    return raw(text += close);
  }

  std::string text_ = "null";
};

}  // namespace tokload::TOKLOAD_DETAIL
