// Writes a JSON tree again, as another program would save it or with one value changed.
#pragma once

#include <optional>

#include "testing.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace testing {

using tokload::detail::Json;

struct JsonRewriter {
  bool sorts_keys = false, ascii_only = false;
  std::string gap;  ///< Goes around every value.
  const Json* changed = nullptr;
  std::string replacement;  ///< Empty to leave `changed` out.

  [[nodiscard]] std::string write(const Json& value) const {
    if (&value == changed) return replacement;
    if (value.type() == Json::Type::String) return quoted(value.text());
    if (!value.is_object() && !value.is_array()) return std::string(value.text());
    std::vector<const Json*> children;
    for (const Json& child : value) {
      if (&child != changed || !replacement.empty()) children.push_back(&child);
    }
    if (sorts_keys && value.is_object()) {
      std::sort(children.begin(), children.end(),
                [](const Json* a, const Json* b) { return a->key() < b->key(); });
    }
    std::string text = value.is_object() ? "{" : "[";
    for (const Json* child : children) {
      (text += child == children[0] ? "" : ",") += gap;
      if (value.is_object()) text += quoted(child->key()) + gap + ":" + gap;
      (text += write(*child)) += gap;
    }
    return text + (value.is_object() ? "}" : "]");
  }

  [[nodiscard]] std::string quoted(std::string_view text) const {
    std::string json;
    tokload::detail::append_json_string(json, text, ascii_only);
    return json;
  }
};

}  // namespace testing
