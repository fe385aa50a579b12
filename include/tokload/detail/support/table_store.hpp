// Built tables by name, so that a compiled file can hold them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/support/table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The tables that are built from a Spec, by name. A compiled file stores them, so that building
/// from one finds each table ready.
class TableStore {
 public:
  /// Changes whenever the content of any table, for the same Spec, does. The tests hold a record of
  /// each number's tables, which tools/record/compiled.py writes.
  static constexpr std::uint32_t kLayout = 3;

  struct Entry {
    std::string name;
    Table<char> bytes;  ///< Aligned to 8 at least.
  };

  TableStore() = default;
  explicit TableStore(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  /// For tables that are built once and loaded often, and so are worth making smaller.
  static TableStore for_file() {
    TableStore store;
    store.is_for_file_ = true;
    return store;
  }

  [[nodiscard]] bool is_for_file() const { return is_for_file_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// The stored table, if there is one and `valid` accepts it; otherwise stores what `make` gives.
  /// A stored table comes from a file, so `valid` must rule out whatever would be unsafe to use.
  template <class T, class Make, class Valid>
  Table<T> get(std::string_view name, const Make& make, const Valid& valid) {
    if (const Entry* entry = find(name)) {
      Table<T> stored = entry->bytes.as<T>();
      if (valid(stored)) return stored;
    }
    Table<T> made = make();
    put(name, made.template as<char>());
    return made;
  }

 private:
  Entry* find(std::string_view name) {
    for (Entry& entry : entries_) {
      if (entry.name == name) return &entry;
    }
    return nullptr;
  }

  void put(std::string_view name, const Table<char>& bytes) {
    Entry* entry = find(name);
    *(entry != nullptr ? entry : &entries_.emplace_back()) = {std::string(name), bytes};
  }

  std::vector<Entry> entries_;
  bool is_for_file_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
