// A region's `transform`, which puts its value in another shape.
#pragma once

#include "tokload/detail/chat/reply/matcher.hpp"
#include "tokload/detail/chat/reply/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Of a text that starts with "{content.name}", the "content.name". Empty for any other.
inline std::string_view leading_placeholder(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && (is_word_byte(text[end]) || (text[end] == '.' && end > 1))) ++end;
  return end < text.size() && text[0] == '{' && text[end] == '}' ? text.substr(1, end - 1) : "";
}

/// Gives nothing if a placeholder names what is not there.
class Transformer {
 public:
  /// `captures` is an object.
  Transformer(const Value& captures, Steps& steps) : captures_(captures), steps_(steps) {}

  std::optional<Value> apply(const Region& region, Value value) {
    if (!region.transform) return value;
    if (!region.transforms_each) {
      Value scope = Value::object();
      scope.add("content", std::move(value));
      return filled(*region.transform, scope);
    }
    for (Value& item : value.items) {
      std::optional<Value> changed =
          item.is_object() ? filled(*region.transform, item) : std::nullopt;
      if (!changed) return std::nullopt;
      item = *std::move(changed);
    }
    return value.is_list() ? std::optional(std::move(value)) : std::nullopt;
  }

 private:
  std::optional<Value> filled(const Value& shape, const Value& scope) {
    const std::string_view path = shape.is_string() ? leading_placeholder(shape.text) : "";
    if (!path.empty()) {
      const Value* found = look_up(path, scope);
      return found != nullptr && pay_for(*found) ? std::optional(*found) : std::nullopt;
    }
    Value copy{shape.kind, shape.text};
    for (const Value& part : shape.items) {
      std::optional<Value> item = filled(part, scope);
      if (!item) return std::nullopt;
      copy.add(part.key, *std::move(item));
    }
    return pay_for_node(shape) ? std::optional(std::move(copy)) : std::nullopt;
  }

  [[nodiscard]] const Value* look_up(std::string_view path, const Value& scope) const {
    const Value* value = &scope;
    for (std::size_t at = 0, end = 0; value != nullptr && at < path.size(); at = end + 1) {
      end = std::min(path.find('.', at), path.size());
      value = value->find(path.substr(at, end - at));
      if (value == nullptr && at == 0) value = captures_.find(path.substr(0, end));
    }
    return value;
  }

  // A shape can name a value many times, so copies cost steps, which bounds their memory.
  bool pay_for_node(const Value& value) {
    constexpr std::size_t kNodeBytes = 8, kStepsPerByte = limits::kReplyStepsPerByte / 32;
    return steps_.spend((kNodeBytes + value.key.size() + value.text.size()) * kStepsPerByte);
  }
  bool pay_for(const Value& value) {
    return pay_for_node(value) && std::all_of(value.items.begin(), value.items.end(),
                                              [this](const Value& item) { return pay_for(item); });
  }

  const Value& captures_;
  Steps& steps_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
