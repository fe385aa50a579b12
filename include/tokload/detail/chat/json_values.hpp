#pragma once

#include <vector>

#include "tokload/detail/chat/jinja/dict.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// JSON that a caller passed. Where a file would be malformed, this is an invalid argument.
inline Result<JsonDocument> parse_argument(std::string_view json) {
  Result<JsonDocument> document = parse_json(json);
  if (document || document.error().code() == ErrorCode::LimitExceeded) return document;
  ErrorParts parts(document.error());
  parts.code = ErrorCode::InvalidArgument;
  return parts.join();
}

/// Makes values of JSON. They view the documents that this keeps.
class JsonValues {
 public:
  explicit JsonValues(Context& context) : context_(context) {}

  const Json& keep(JsonDocument document) {
    return documents_.emplace_back(std::move(document)).root();
  }

  Value text(std::string_view bytes, Origin origin) {
    if (bytes.size() <= limits::kTextBytes) return String(bytes, origin);
    return context_.exceed(limits::kTextBytes, "bytes in a string");
  }

  void add(const Value& mapping, std::string_view name, const Value& value) {
    put(context_, mapping.dict(), text(name, mapping.origin), value);
  }

  Value convert(const Json& json, Origin origin) {
    if (json.is_string() || !context_.spend()) return text(json.text(), origin);
    Value value = Value::none();
    if (json.is_bool()) value = Value::boolean(json.bool_or(false));
    if (json.is_number()) {
      const std::optional<std::int64_t> integer = json.integer();
      const bool is_whole = json.type() == Json::Type::Integer;
      value = integer ? Value::integer(*integer)
                      : Value::real(json.number(), is_whole ? json.text() : "");
    }
    if (json.is_array()) {
      List list;
      for (const Json& item : json) context_.push(list, convert(item, origin));
      value = list;
    }
    if (json.is_object()) {
      value = new_dict(context_).with(origin);
      for (const Json& member : json) add(value, member.key(), convert(member, origin));
    }
    return value.with(origin);
  }

 private:
  Context& context_;
  std::vector<JsonDocument> documents_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
