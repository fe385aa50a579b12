#include "long_json_line.hpp"

#include "command.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::cli {
namespace {

constexpr std::size_t kMostRestBytes = std::size_t{1} << 20;
constexpr std::size_t kUnitBytes = 6, kPairBytes = 2 * kUnitBytes;  // As in \uD83D\uDE00.

/// Where the content of a string stops: at its closing quote, or else from `limit` on, between
/// characters.
std::size_t end_of_content(std::string_view bytes, std::size_t at, std::size_t limit) {
  const auto is_surrogate = [&](std::size_t from, char32_t first) {
    return detail::escaped_unit(bytes.substr(from)).value_or(0) >> 10 == first >> 10;
  };
  while (at < limit && bytes[at] != '"') {
    if (bytes[at] != '\\') {
      ++at;
    } else if (!detail::escaped_unit(bytes.substr(at))) {
      at += 2;
    } else {
      at += is_surrogate(at, 0xD800) && is_surrogate(at + kUnitBytes, 0xDC00) ? kPairBytes
                                                                              : kUnitBytes;
    }
  }
  while (at < bytes.size() && detail::utf8::is_continuation(bytes[at])) ++at;
  return std::min(at, bytes.size());
}

Result<detail::JsonDocument> parse_content(std::string_view raw) {
  return detail::parse_json(concat({"\"", raw, "\""}));
}

Error lacks(std::string_view field, std::string_view instead) {
  return fail(ErrorCode::Malformed, {"there is no string in the field ", quote(field), instead});
}

}  // namespace

Result<std::string_view> document_in(const detail::Json& value, std::string_view field) {
  const detail::Json& document = value.is_string() ? value : value[field];
  if (document.is_string()) return document.string();
  if (!value.is_object())
    return fail(ErrorCode::Malformed, {"expected a JSON object or string on each line"});
  constexpr std::size_t kMostBytes = 100;
  std::string others;
  for (const detail::Json& member : value) {
    if (member.is_string() && others.size() < kMostBytes)
      others += (others.empty() ? "; --field can name " : ", ") + quote(member.key());
  }
  return lacks(field, others);
}

Result<std::size_t> LongJsonLine::read(std::string_view bytes, bool ends_line, std::string& text) {
  const std::size_t limit = bytes.size() - (ends_line ? 0 : std::min(bytes.size(), kPairBytes));
  std::size_t at = 0;
  while (at < limit) {
    if (inside_ == Inside::Nothing) {
      keep(bytes.substr(at, 1));
      TOKLOAD_TRY(follow(bytes[at++]));
      continue;
    }
    const std::size_t end = end_of_content(bytes, at, limit);
    const bool closes = end < bytes.size() && bytes[end] == '"';
    TOKLOAD_TRY(take_string(bytes.substr(at, end - at), closes, text));
    at = closes ? end + 1 : end;
  }
  if (ends_line) TOKLOAD_TRY(check_rest());
  return at;
}

Status LongJsonLine::follow(char byte) {
  if (byte == '{' || byte == '[') ++depth_;
  if (byte == '}' || byte == ']') --depth_;
  if (depth_ == 1 && (byte == ':' || byte == ',')) after_colon_ = byte == ':';
  if (byte != '"') return {};
  const bool is_document = depth_ == 0 || (depth_ == 1 && after_colon_ && after_field_);
  if (is_document && std::exchange(has_document_, true))
    return fail(ErrorCode::Malformed, {"the line holds more than one document"});
  const bool is_key = depth_ == 1 && !after_colon_;
  inside_ = is_document ? Inside::Document : is_key ? Inside::Key : Inside::OtherString;
  key_.clear();
  return {};
}

Status LongJsonLine::take_string(std::string_view raw, bool closes, std::string& text) {
  if (inside_ == Inside::Document) {
    TOKLOAD_ASSIGN(const detail::JsonDocument piece, parse_content(raw));
    text += piece.root().string();
  } else {
    keep(raw);
  }
  // However it is escaped, a longer key is not the field.
  if (inside_ == Inside::Key && key_.size() <= kUnitBytes * field_.size()) key_ += raw;
  if (!closes) return {};
  if (inside_ == Inside::Key) {
    TOKLOAD_ASSIGN(const detail::JsonDocument key, parse_content(key_));
    after_field_ = key.root().string() == field_;
  }
  keep("\"");
  inside_ = Inside::Nothing;
  return {};
}

void LongJsonLine::keep(std::string_view bytes) {
  if (rest_.size() <= kMostRestBytes) rest_ += bytes;
}

Status LongJsonLine::check_rest() const {
  if (depth_ != 0 || inside_ != Inside::Nothing)
    return fail(ErrorCode::Malformed, {"the JSON is cut off, or leaves a quote or a bracket open"});
  if (rest_.size() > kMostRestBytes) return has_document_ ? Status() : lacks(field_, "");
  TOKLOAD_ASSIGN(const detail::JsonDocument rest, detail::parse_json(rest_));
  TOKLOAD_TRY(document_in(rest.root(), field_));
  return {};
}

}  // namespace tokload::cli
