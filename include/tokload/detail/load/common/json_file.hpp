// JSON files, and the checked reading of their fields.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "tokload/api/info.hpp"
#include "tokload/detail/load/discover/explain.hpp"
#include "tokload/detail/load/discover/folder.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Parses a file that must hold an object. Errors do not name the file.
TOKLOAD_COLD inline Result<JsonDocument> parse_object(const File& file,
                                                      JsonTables* tables = nullptr) {
  TOKLOAD_TRY(file.check_size());
  if (!starts_with(skip_json_space(file.text()), "{")) {
    return explain(sniff(file.bytes), file.bytes);
  }
  return parse_padded_json(file.with_padding().bytes, tables);
}

/// Empty if the file is absent or damaged.
inline JsonDocument read_object(const Folder& folder, std::string_view name) {
  const Result<File> file = folder.open(name);
  Result<JsonDocument> document = file ? parse_object(*file) : file.error();
  return document ? *std::move(document) : JsonDocument();
}

/// Reads the fields of one object. The first fault is kept in a Status that the caller checks at
/// the end; a field at fault reads as a harmless value.
class Fields {
 public:
  Fields(const Json& object, std::string place, Status& status)
      : object_(object), place_(std::move(place)), status_(status) {
    if (!object.is_object()) refuse("", object ? "must be an object" : "is missing");
  }

  const Json& operator[](std::string_view name) const { return object_[name]; }
  [[nodiscard]] bool has(std::string_view name) const { return static_cast<bool>(object_[name]); }
  [[nodiscard]] bool failed() const { return !status_; }

  TOKLOAD_NOINLINE void refuse(std::string_view name, std::string_view reason,
                               ErrorCode code = ErrorCode::Malformed) const {
    if (status_) status_ = fail_field(code, place_of(name), {reason});
  }

  [[nodiscard]] TOKLOAD_COLD TOKLOAD_NOINLINE Fields object(std::string_view name) const {
    return {object_[name], place_of(name), status_};
  }
  /// An object within the array or object `name`.
  [[nodiscard]] TOKLOAD_COLD TOKLOAD_NOINLINE Fields item(std::string_view name,
                                                          std::size_t position,
                                                          const Json& item) const {
    return {item, concat({place_of(name), "[", position, "]"}), status_};
  }
  [[nodiscard]] const Json& array(std::string_view name) const {
    return require(name, Json::Type::Array, "an array");
  }

  [[nodiscard]] bool flag(std::string_view name) const {
    return require(name, Json::Type::Bool, "true or false").bool_or(false);
  }
  [[nodiscard]] TOKLOAD_NOINLINE bool flag(std::string_view name, bool otherwise) const {
    return has(name) ? flag(name) : otherwise;
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::string text(std::string_view name) const {
    return std::string(require(name, Json::Type::String, "a string").text());
  }
  [[nodiscard]] TOKLOAD_NOINLINE std::string text(std::string_view name,
                                                  std::string_view otherwise) const {
    return has(name) ? text(name) : std::string(otherwise);
  }
  [[nodiscard]] std::string character(std::string_view name) const {
    std::string value = text(name);
    if (utf8::count_chars(value) != 1) refuse(name, "must be one character");
    return value;
  }

  /// `value`, which is the field `name` or lies within it, as a whole number below `end`.
  [[nodiscard]] TOKLOAD_NOINLINE std::uint32_t below(std::size_t end, std::string_view name,
                                                     const Json& value) const {
    const std::int64_t number = value.integer().value_or(-1);
    if (number >= 0 && static_cast<std::uint64_t>(number) < end) return to_u32(number);
    refuse(name, value ? concat({"must be a whole number below ", end}) : "is missing");
    return 0;
  }
  [[nodiscard]] TokenId id(std::string_view name, const Json& value) const {
    return static_cast<TokenId>(below(limits::kTokens, name, value));
  }
  /// A count too large for 32 bits is as good as no bound, and reads as the largest that fits.
  [[nodiscard]] TOKLOAD_NOINLINE std::uint32_t count(std::string_view name) const {
    const Json& value = object_[name];
    if (value.type() == Json::Type::Integer && value.number() >= UINT32_MAX) return UINT32_MAX;
    return below(UINT32_MAX, name, value);
  }
  [[nodiscard]] std::uint32_t count(std::string_view name, std::uint32_t otherwise) const {
    return has(name) ? count(name) : otherwise;
  }

  /// The enumerator at the position of the field's text among `names`.
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view name,
                            std::initializer_list<std::string_view> names) const {
    return static_cast<Enum>(position_among(name, names));
  }

 private:
  [[nodiscard]] TOKLOAD_NOINLINE std::string place_of(std::string_view name) const {
    return concat({place_, place_.empty() || name.empty() ? "" : ".", name});
  }

  TOKLOAD_NOINLINE const Json& require(std::string_view name, Json::Type type,
                                       std::string_view what) const {
    const Json& value = object_[name];
    if (value.type() == type) return value;
    refuse(name, value ? concat({"must be ", what}) : "is missing");
    return Json::absent();
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::size_t position_among(
      std::string_view name, std::initializer_list<std::string_view> names) const {
    const std::string value = text(name);
    for (const std::string_view& candidate : names) {
      if (candidate == value) return static_cast<std::size_t>(&candidate - names.begin());
    }
    refuse(name, concat({"has the unknown value ", quote(value)}), ErrorCode::Unsupported);
    return 0;
  }

  const Json& object_;
  std::string place_;
  Status& status_;
};

}  // namespace tokload::TOKLOAD_DETAIL
