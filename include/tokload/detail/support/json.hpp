// Reads JSON. This is the only code that uses simdjson's On-Demand interface, whose inlined code
// would otherwise dominate the time to compile and the size of a program.
#pragma once

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <new>
#include <string>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/json_unescape.hpp"
#include "tokload/detail/support/json_value.hpp"

namespace tokload::TOKLOAD_BASICS {

/// One entry of a large array or object, flattened: the entry's key if it has one, then its scalar
/// or else the keys and scalars within it. The texts may be over-read by 16 bytes.
struct JsonRow {
  struct Cell {
    std::string_view text;  ///< A string's content; anything else is as written, and unchecked.
    bool is_string = false;
  };
  static constexpr std::size_t kMostCells = 8;

  std::size_t size = 0;  ///< Cells beyond kMostCells are counted but not kept.
  std::array<Cell, kMostCells> cells;
};

/// Takes chosen arrays and objects a batch of rows at a time. The document holds them as empty.
class JsonTables {
 public:
  static constexpr std::size_t kBatch = 32;

  /// Whether to take the container that the keys in `path` lead to. Asked down to a depth of two.
  virtual bool begin_table(Span<const std::string_view> path, Json::Type type) = 0;
  virtual Status add_rows(Span<const JsonRow> rows) = 0;
  virtual Status end_table() = 0;

 protected:
  ~JsonTables() = default;
};

class JsonParser {
 public:
  /// The only way in. simdjson's classes change their layout with -pthread, -O0 and -march, so code
  /// from units with different flags must never share a parser. The linker takes this function, and
  /// with it all that it calls, from the first unit that has it.
  TOKLOAD_ONE_COPY static Result<JsonDocument> run(std::string_view text, JsonTables* tables,
                                                   bool padded, bool& lacked_memory) {
    JsonParser parser(text, tables);
    Result<JsonDocument> document = parser.parse(padded);
    lacked_memory = parser.error_ == simdjson::MEMALLOC;
    return document;
  }

 private:
  using Value = simdjson::ondemand::value;
  using Cell = JsonRow::Cell;

  JsonParser(std::string_view text, JsonTables* tables) : text_(text), tables_(tables) {}

  Result<JsonDocument> parse(bool padded) {
    // The padding must also be zeros: simdjson takes its first byte for the token after the last.
    static_assert(kPadding >= simdjson::SIMDJSON_PADDING);
    static_assert(limits::kFileBytes + 2 <= simdjson::SIMDJSON_MAXSIZE_BYTES);
    static_assert(limits::kNesting + 4 < simdjson::DEFAULT_MAX_DEPTH);
    if (text_.size() > limits::kFileBytes) {
      return fail(ErrorCode::LimitExceeded, {"JSON of more than ", limits::kFileBytes, " bytes"});
    }
    if (starts_with(text_, utf8::kByteOrderMark)) text_.remove_prefix(utf8::kByteOrderMark.size());
    const std::size_t first = text_.find_first_not_of(" \t\r\n");
    if (first == text_.npos) return fail(ErrorCode::Malformed, {"not valid JSON: it is empty"});

    // On-Demand has other calls for a lone scalar, so that is read as an array of one.
    const bool scalar = text_[first] != '{' && text_[first] != '[';
    Buffer<char> copy;
    if (scalar || !padded) {
      copy.room(text_.size() + 2);
      append(copy, scalar ? "[" : "");
      append(copy, text_);
      append(copy, scalar ? "]" : "");
      std::memset(copy.end(), 0, kPadding);
      text_ = view(copy);
    }
    backslash_ = text_.data();
    document_.text_.room(text_.size());  // Never moves, as unescaping only shortens.
    document_.values_.room(std::min<std::size_t>(text_.size() / 16, 1 << 16));

    simdjson::ondemand::document document;
    Value root;
    if (!check(
            parser_.iterate(text_.data(), text_.size(), text_.size() + kPadding).get(document)) ||
        !check(document.get_value().get(root)) || !read_value({}, root, 0)) {
      return status_ ? syntax_error() : status_.error();
    }
    if (document.current_location().get(token_) == simdjson::SUCCESS ||
        (scalar && document_.values_.size() != 2)) {
      error_ = simdjson::TRAILING_CONTENT;
      return syntax_error();
    }
    if (scalar) document_.values_[0] = document_.values_[1];
    return std::move(document_);
  }

  bool check(simdjson::error_code error) {
    if (TOKLOAD_UNLIKELY(error != simdjson::SUCCESS)) error_ = error;
    return error == simdjson::SUCCESS;
  }
  bool check(Status status) { return static_cast<bool>(status_ = std::move(status)); }

  TOKLOAD_COLD Error syntax_error() const {
    if (ends_early()) {
      return fail(ErrorCode::Malformed, {"the JSON is cut off after ", text_.size(),
                                         " bytes, or leaves a quote or a bracket open"});
    }
    std::string line;
    if (token_ != nullptr && text_.find('\n') != text_.npos) {
      line = concat({" near line ", 1 + std::count(text_.data(), token_, '\n')});
    }
    return fail(ErrorCode::Malformed,
                {"not valid JSON", line, ": ", simdjson::error_message(error_)});
  }

  /// Whether the text ends inside a string or a container. simdjson's codes do not always tell.
  [[nodiscard]] bool ends_early() const {
    std::ptrdiff_t open = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      const char next = text_[at];
      if (next == '\\') ++at;
      if (next == '"') quoted = !quoted;
      if (!quoted) open += is_container(next) ? 1 : next == ']' || next == '}' ? -1 : 0;
    }
    return quoted || open > 0;
  }

  /// Strings are met in order and few have escapes, so the next backslash is found ahead of time.
  TOKLOAD_ALWAYS_INLINE bool has_backslash(std::string_view string) {
    const char* const end = string.data() + string.size();
    if (TOKLOAD_LIKELY(backslash_ >= end)) return false;
    const auto next_from = [this](const char* start) {
      const auto at = static_cast<std::size_t>(start - text_.data());
      return text_.data() + std::min(text_.find('\\', at), text_.size());
    };
    if (backslash_ < string.data()) backslash_ = next_from(string.data());
    return backslash_ < end;
  }

  static char first_char(Value& value) { return *value.raw_json_token().data(); }
  static bool is_container(char first) { return first == '{' || first == '['; }

  TOKLOAD_NOINLINE bool unescape(std::string_view& text) {
    if (unescaped_.data() == nullptr) unescaped_.room(text_.size());  // It never moves again.
    char* const begin = unescaped_.end();
    const Unescaped result = unescape_json(text, begin);
    if (result.end == nullptr) return check(simdjson::STRING_ERROR);
    if (result.has_half_pair && tables_ != nullptr) {
      return check(fail(ErrorCode::Malformed,
                        {quote(text), " holds half of a surrogate pair, which no token can"}));
    }
    unescaped_.set_end(result.end);
    text = {begin, static_cast<std::size_t>(result.end - begin)};
    return true;
  }

  /// A string without escapes is viewed where it lies.
  TOKLOAD_ALWAYS_INLINE bool read_scalar(Value& value, Cell& cell) {
    std::string_view token = value.raw_json_token();
    token_ = token.data();
    while (!token.empty() && byte_of(token.back()) <= ' ') token.remove_suffix(1);
    if (token.size() < 2 || token[0] != '"') {
      cell = {token, false};
      return true;
    }
    cell = {{token.data() + 1, token.size() - 2}, true};
    if (TOKLOAD_UNLIKELY(has_backslash(cell.text)) && !unescape(cell.text)) return false;
    return check(value.get_raw_json_string().error());
  }

  /// Calls `visit(key, child)`, with a null key in an array, until it returns false.
  template <class Visit>
  TOKLOAD_ALWAYS_INLINE bool for_each_child(Value& container, const Visit& visit) {
    if (first_char(container) == '[') {
      simdjson::ondemand::array array;
      if (!check(container.get_array().get(array))) return false;
      for (auto item : array) {
        Value child;
        if (!check(std::move(item).get(child)) || !visit(std::string_view(), child)) return false;
      }
      return true;
    }
    simdjson::ondemand::object object;
    if (!check(container.get_object().get(object))) return false;
    for (auto member : object) {
      simdjson::ondemand::field field;
      if (!check(std::move(member).get(field))) return false;
      const char* const begin = field.key().raw();
      const char* end = field.value().raw_json_token().data();
      while (*--end != '"') continue;
      std::string_view key(begin, static_cast<std::size_t>(end - begin));
      if (TOKLOAD_UNLIKELY(has_backslash(key)) && !unescape(key)) return false;
      if (!visit(key, field.value())) return false;
    }
    return true;
  }

  TOKLOAD_NOINLINE bool read_value(std::string_view key, Value& value, std::size_t depth) {
    Json node;
    node.key_ = document_.text_.end();
    node.key_size_ = to_u32(key.size());
    append(document_.text_, key);
    const char first = first_char(value);
    if (!is_container(first)) return read_leaf(value, node);
    if (depth == limits::kNesting) {
      return check(fail(ErrorCode::LimitExceeded,
                        {"JSON nested more than ", limits::kNesting, " levels deep"}));
    }

    node.type_ = first == '{' ? Json::Type::Object : Json::Type::Array;
    const std::size_t position = document_.values_.size();
    document_.values_.push_back(node);
    if (tables_ != nullptr && depth <= path_.size()) {
      if (depth > 0) path_[depth - 1] = key;
      if (tables_->begin_table({path_.data(), depth}, node.type_)) return read_table(value);
    }
    const bool read = for_each_child(value, [&](std::string_view name, Value& child) {
      ++node.size_;
      return read_value(name, child, depth + 1);
    });
    node.extent_ = to_u32(document_.values_.size() - position);
    document_.values_[position] = node;
    return read;
  }

  /// simdjson 3.0 misreads a number that starts with "0." and has more digits than 64 bits hold.
  /// With no decimal point, strtod does not depend on the locale.
  TOKLOAD_COLD static double read_long_fraction(std::string_view text) {
    const std::size_t point = text.find('.');
    const std::size_t end = std::min(text.find_first_of("eE"), text.size());
    const std::string_view digits = text.substr(point + 1, end - point - 1);
    const std::string power(text.substr(std::min(end + 1, text.size())));
    const std::int64_t exponent =
        std::max<std::int64_t>(std::strtoll(power.c_str(), nullptr, 10), INT32_MIN) -
        static_cast<std::int64_t>(digits.size());
    return std::strtod(concat({text.substr(0, point), digits, "e", exponent}).c_str(), nullptr);
  }

  bool read_leaf(Value& value, Json& node) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    Cell cell;
    if (!read_scalar(value, cell)) return false;
    const std::string_view text = cell.text;
    if (cell.is_string) {
      node.type_ = Json::Type::String;
    } else if (text == "true" || text == "false") {
      node.type_ = Json::Type::Bool;
    } else if (text == "null") {
      node.type_ = Json::Type::Null;
    } else if (text == "NaN") {
      node.type_ = Json::Type::Float;
      node.number_ = std::numeric_limits<double>::quiet_NaN();
    } else {
      const std::optional<JsonNumber> number = JsonNumber::parse(text);
      if (!number && text != "Infinity" && text != "-Infinity") return check(simdjson::TAPE_ERROR);
      node.type_ = number && number->whole ? Json::Type::Integer : Json::Type::Float;
      if (!number || value.get_double().get(node.number_) != simdjson::SUCCESS) {
        node.number_ = text[0] == '-' ? -kInfinity : kInfinity;
      } else if (number->significand > UINT64_MAX / 100 && text[number->negative ? 1 : 0] == '0') {
        node.number_ = read_long_fraction(text);
      }
    }
    node.text_size_ = to_u32(text.size());
    append(document_.text_, text);
    document_.values_.push_back(node);
    return true;
  }

  TOKLOAD_ALWAYS_INLINE bool add_cells(std::string_view key, Value& value, JsonRow& row) {
    const auto next = [&row]() -> Cell& {
      return row.size++ < JsonRow::kMostCells ? row.cells[row.size - 1] : row.cells.back();
    };
    if (key.data() != nullptr) next() = {key, true};
    return read_scalar(value, next());
  }

  bool add_children(Value& container, JsonRow& row) {
    return for_each_child(
        container, [&](std::string_view key, Value& child) { return add_cells(key, child, row); });
  }

  TOKLOAD_LOAD_LOOP bool read_table(Value& table) {
    std::array<JsonRow, JsonTables::kBatch> rows;
    std::size_t count = 0;
    const auto flush = [&] {
      return check(tables_->add_rows({rows.data(), std::exchange(count, 0)}));
    };
    const bool read = for_each_child(table, [&](std::string_view key, Value& entry) {
      JsonRow& row = rows[count++];
      row.size = 0;
      const bool nested = key.data() == nullptr && is_container(first_char(entry));
      if (!(nested ? add_children(entry, row) : add_cells(key, entry, row))) return false;
      return count < rows.size() || flush();
    });
    return read && flush() && check(tables_->end_table());
  }

  std::string_view text_;
  JsonTables* tables_;
  JsonDocument document_;
  std::array<std::string_view, 2> path_;
  const char* token_ = nullptr;      // The last scalar, to say where an error is.
  const char* backslash_ = nullptr;  // The first from some string that was met, or the end.
  simdjson::ondemand::parser parser_;
  Buffer<char> unescaped_;
  simdjson::error_code error_ = simdjson::SUCCESS;
  Status status_;  // A failure that is not one of syntax.
};

}  // namespace tokload::TOKLOAD_BASICS

namespace tokload::TOKLOAD_DETAIL {

inline Result<JsonDocument> run_json_parser(std::string_view text, JsonTables* tables,
                                            bool padded) {
  bool lacked_memory = false;
  Result<JsonDocument> document = JsonParser::run(text, tables, padded, lacked_memory);
#if TOKLOAD_HAS_EXCEPTIONS
  if (lacked_memory) throw std::bad_alloc();
#endif
  return document;
}

/// Parses JSON as Python reads it: Infinity, NaN and integers of any length are numbers. A byte
/// order mark is skipped. The document does not refer to `text`. Half of a surrogate pair reads as
/// U+FFFD; but with `tables` it is refused, as two entries could then become the same.
inline Result<JsonDocument> parse_json(std::string_view text, JsonTables* tables = nullptr) {
  return run_json_parser(text, tables, false);
}

/// The same without a copy, for text that kPadding zero bytes follow.
inline Result<JsonDocument> parse_padded_json(std::string_view text, JsonTables* tables = nullptr) {
  return run_json_parser(text, tables, true);
}

}  // namespace tokload::TOKLOAD_DETAIL
