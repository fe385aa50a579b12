// The header of a GGUF file: its keys and values, and its table of tensors. No weights are read.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

enum class Type : std::uint32_t {
  U8,
  I8,
  U16,
  I16,
  U32,
  I32,
  F32,
  Bool,
  String,
  Array,
  U64,
  I64,
  F64
};

/// The bytes in a value of a fixed size; 0 for any other type.
constexpr std::size_t size_of(Type type) {
  constexpr std::uint8_t kSizes[] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
  return type <= Type::F64 ? kSizes[static_cast<std::size_t>(type)] : 0;
}

/// Reads in order. Past the end it gives zeros and empty strings, and is no longer `ok`.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count, std::size_t size_each = 1) {
    if (count > rest_.size() / size_each) {
      ok_ = false;
      rest_.remove_prefix(rest_.size());
      return rest_;
    }
    const std::string_view taken(rest_.data(), static_cast<std::size_t>(count) * size_each);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  template <class T>
  T number() {
    const std::string_view bytes = take(sizeof(T));
    return bytes.empty() ? T{} : load<T>(bytes.data());
  }
  std::string_view string() { return take(number<std::uint64_t>()); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

/// One pair of the metadata. It views the file, within which it is known to lie.
struct Entry {
  std::string_view key;
  std::string_view whole;  ///< The pair as it is stored.
  std::string_view items;  ///< The stored value, or the items of an array.
  std::size_t count = 1;
  Type type = Type::U8;  ///< Of the value, or of each item.
  bool is_array = false;

  [[nodiscard]] bool is_number() const { return size_of(type) != 0; }
  /// Requires a string.
  [[nodiscard]] std::string_view string() const { return items.substr(sizeof(std::uint64_t)); }
  /// Requires numbers or bools.
  [[nodiscard]] double number(std::size_t at = 0) const {
    const char* const item = items.data() + at * size_of(type);
    switch (type) {
      case Type::I8: return load<std::int8_t>(item);
      case Type::U16: return load<std::uint16_t>(item);
      case Type::I16: return load<std::int16_t>(item);
      case Type::U32: return load<std::uint32_t>(item);
      case Type::I32: return load<std::int32_t>(item);
      case Type::F32: return static_cast<double>(load<float>(item));
      case Type::U64: return static_cast<double>(load<std::uint64_t>(item));
      case Type::I64: return static_cast<double>(load<std::int64_t>(item));
      case Type::F64: return load<double>(item);
      default: return load<std::uint8_t>(item);
    }
  }
};

/// What the table of tensors shows.
struct Tensors {
  std::optional<std::string_view> table;  ///< As it is stored; nothing if it is cut off.
  std::uint64_t embedding_rows = 0;       ///< Of the token embeddings; 0 if they are not listed.
  std::uint64_t last_offset = 0;          ///< From the start of the data.
};

struct Metadata {
  std::uint32_t version = 0;
  std::uint64_t tensor_count = 0;
  Buffer<Entry> entries;
  std::string_view rest;  ///< What follows the pairs, starting with the table of tensors.

  /// The last pair whose key is the two parts joined, or null.
  [[nodiscard]] TOKLOAD_NOINLINE const Entry* find(std::string_view prefix,
                                                   std::string_view name = {}) const {
    const Entry* found = nullptr;
    for (const Entry& entry : entries) {
      if (starts_with(entry.key, prefix) && entry.key.substr(prefix.size()) == name) found = &entry;
    }
    return found;
  }

  [[nodiscard]] Tensors tensors() const {
    Tensors found;
    Cursor table(rest);
    for (std::uint64_t at = 0; at < tensor_count && table.ok(); ++at) {
      const std::string_view name = table.string();
      const std::string_view shape = table.take(table.number<std::uint32_t>(), 8);
      table.take(4);  // Its type.
      found.last_offset = std::max(found.last_offset, table.number<std::uint64_t>());
      if (name == "token_embd.weight" && shape.size() >= 16)
        found.embedding_rows = load<std::uint64_t>(&shape[8]);
    }
    if (table.ok()) found.table = rest.substr(0, rest.size() - table.rest().size());
    return found;
  }
};

/// Passes over `count` values. False for an unknown type, or arrays nested too deeply.
template <class AnyCursor>
TOKLOAD_NOINLINE bool skip_values(AnyCursor& cursor, Type type, std::uint64_t count,
                                  std::size_t depth = 0) {
  if (size_of(type) != 0) {
    cursor.take(count, size_of(type));
  } else if (type == Type::String) {
    AnyCursor local = cursor;  // Kept in registers.
    for (; count > 0 && local.ok(); --count) local.string();
    cursor = local;
  } else if (type == Type::Array && depth < limits::kNesting) {
    for (; count > 0 && cursor.ok(); --count) {
      const auto item_type = cursor.template number<Type>();
      const auto items = cursor.template number<std::uint64_t>();
      if (!skip_values(cursor, item_type, items, depth + 1)) return false;
    }
  } else {
    return false;
  }
  return true;
}

TOKLOAD_COLD inline Result<Metadata> parse_metadata(const FileBytes& file) {
  Metadata metadata;
  Cursor cursor(file.bytes);
  if (cursor.take(4) != "GGUF") return fail(ErrorCode::Malformed, {"is not a GGUF file"});
  metadata.version = cursor.number<std::uint32_t>();
  if (cursor.ok() && metadata.version != 2 && metadata.version != 3) {
    if (metadata.version >> 24 != 0 && metadata.version << 8 == 0) {
      return fail(ErrorCode::Unsupported,
                  {"is a big-endian GGUF; only little-endian ones are read"});
    }
    return fail(ErrorCode::Unsupported,
                {"is GGUF version ", metadata.version, "; versions 2 and 3 are read"});
  }
  metadata.tensor_count = cursor.number<std::uint64_t>();
  const auto count = cursor.number<std::uint64_t>();
  if (count > limits::kGgufPairs) {
    return fail(ErrorCode::LimitExceeded,
                {"declares ", count, " metadata pairs, and the limit is ", limits::kGgufPairs});
  }

  const auto since = [&cursor](std::string_view before) {
    return before.substr(0, before.size() - cursor.rest().size());
  };
  Entry entry;
  while (metadata.entries.size() < count && cursor.ok()) {
    const std::string_view at_key = cursor.rest();
    entry.key = cursor.string();
    entry.type = cursor.number<Type>();
    entry.is_array = entry.type == Type::Array;
    if (entry.is_array) entry.type = cursor.number<Type>();
    const std::uint64_t items = entry.is_array ? cursor.number<std::uint64_t>() : 1;
    const std::string_view at_items = cursor.rest();
    if (!skip_values(cursor, entry.type, items)) {
      return fail_field(ErrorCode::Malformed, quote(entry.key), {"has a value of no known type"});
    }
    entry.count = static_cast<std::size_t>(items);
    entry.items = since(at_items);
    entry.whole = since(at_key);
    metadata.entries.push_back(entry);
  }
  if (!cursor.ok() && file.file_size > limits::kFileBytes) {
    return fail(ErrorCode::LimitExceeded,
                {"the metadata is damaged at ", quote(entry.key), ", or is past the limit of ",
                 limits::kFileBytes, " bytes"});
  }
  if (!cursor.ok()) {
    return fail(ErrorCode::Malformed, {"the GGUF is cut off or damaged in its metadata",
                                       entry.key.empty() ? "" : ", at " + quote(entry.key)});
  }
  metadata.rest = cursor.rest();
  return metadata;
}

/// Reads values by their keys, checking their types. The first fault is kept in `status`.
class Keys {
 public:
  static constexpr std::string_view kTokenizer = "tokenizer.ggml.";

  explicit Keys(const Metadata& metadata) : metadata_(metadata) {}

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const Status& status() const { return status_; }

  /// Empty if absent.
  TOKLOAD_NOINLINE std::string_view text(std::string_view name,
                                         std::string_view prefix = kTokenizer) {
    const Entry* entry = checked(prefix, name, false, true);
    return entry != nullptr ? entry->string() : std::string_view();
  }
  TOKLOAD_COLD TOKLOAD_NOINLINE std::optional<double> number(std::string_view name,
                                                             std::string_view prefix = kTokenizer) {
    const Entry* entry = checked(prefix, name, false, false);
    return entry != nullptr ? std::optional(entry->number()) : std::nullopt;
  }
  bool flag(std::string_view name, bool otherwise) { return number(name).value_or(otherwise) != 0; }

  /// Null if absent or empty.
  const Entry* strings(std::string_view name) { return checked(kTokenizer, name, true, true); }
  const Entry* numbers(std::string_view name) { return checked(kTokenizer, name, true, false); }

 private:
  TOKLOAD_NOINLINE const Entry* checked(std::string_view prefix, std::string_view name,
                                        bool is_array, bool is_string) {
    const Entry* entry = metadata_.find(prefix, name);
    if (entry == nullptr || entry->count == 0) return nullptr;
    if (entry->is_array == is_array &&
        (is_string ? entry->type == Type::String : entry->is_number())) {
      return entry;
    }
    if (status_) {
      status_ = fail_field(ErrorCode::Malformed, printable(entry->key),
                           {"must be ", is_array ? "an array of " : "a ",
                            is_string ? "string" : "number", is_array ? "s" : ""});
    }
    return nullptr;
  }

  const Metadata& metadata_;
  Status status_;
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf
