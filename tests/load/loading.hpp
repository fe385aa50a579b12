// Helpers for the tests of readers: loading from memory, and editing GGUF files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "testing.hpp"
#include "tokload/detail/load/gguf/metadata.hpp"
#include "tokload/detail/support/json.hpp"
#include "tokload/detail/support/replace.hpp"
#include "tokload/tokload.hpp"

namespace testing {

using Files = std::map<std::string, std::string>;
using Ids = std::vector<tokload::TokenId>;

/// The files of a case, without its answers.
inline Files files_of(const std::string& case_name) {
  Files files;
  for (const fs::path& path : list_folder(fixture("cases") / case_name)) {
    if (path.filename() != "case.json") files[path.filename().string()] = read_file(path);
  }
  return files;
}

inline tokload::Result<tokload::Tokenizer> load(const Files& files,
                                                const tokload::LoadOptions& options = {}) {
  // Blocks of the exact size, so that a sanitizer sees any read past the end.
  std::vector<std::vector<char>> blocks;
  std::vector<tokload::MemoryFile> views;
  for (const auto& [name, bytes] : files) {
    const std::vector<char>& block = blocks.emplace_back(bytes.begin(), bytes.end());
    views.push_back({name, {block.data(), block.size()}});
  }
  return tokload::Tokenizer::try_load_memory(views, options);
}

inline tokload::LoadOptions with_pattern(const std::string& pattern) {
  tokload::LoadOptions options;
  options.pattern = pattern;
  return options;
}

inline void check_refusal(const tokload::Result<tokload::Tokenizer>& result,
                          std::initializer_list<std::string_view> naming) {
  const std::string message = result ? "(it loads)" : result.error().what();
  for (const std::string_view words : naming) {
    INFO(message << "\nshould hold: " << words);
    CHECK(contains(message, words));
  }
}

/// Checks that a call failed, and what it says would help.
template <class T>
void check_remedy(const tokload::Result<T>& result, tokload::Remedy remedy) {
  REQUIRE_FALSE(result);
  INFO(result.error().what());
  CHECK(result.error().remedy() == remedy);
}

/// The ids of a text with no special token added or matched.
inline Ids plain_ids(const tokload::Tokenizer& tokenizer, std::string_view text) {
  tokload::EncodeOptions options;
  options.add_special = options.parse_special = false;
  return tokenizer.encode(text, options);
}

/// Checks the ids that the reference gave for a case.
inline void check_ids(const tokload::Result<tokload::Tokenizer>& result,
                      const std::string& case_name) {
  INFO(case_name << ": " << (result ? "" : result.error().what()));
  REQUIRE(result);
  const auto about = read_json(fixture("cases") / case_name / "case.json");
  REQUIRE(about["encode"].size() > 0);
  for (const auto& row : about["encode"]) {
    tokload::EncodeOptions options;
    options.add_special = row["add_special"].bool_or(true);
    CHECK(result->encode(row["text"].string(), options) == ids_in(row["ids"]));
  }
}

/// Checks that the two agree on the start of each published text.
inline void check_same_ids(const tokload::Tokenizer& tokenizer, const tokload::Tokenizer& source) {
  for (const fs::path& path : list_folder(real_data() / "text")) {
    INFO(path.filename());
    const std::string whole = read_file(path);
    const std::string text = whole.substr(0, whole.rfind('\n', 1 << 15));
    CHECK((tokenizer.encode(text) == source.encode(text)));
  }
}

inline bool has_note(const tokload::Tokenizer& tokenizer, std::string_view words) {
  const std::vector<std::string>& notes = tokenizer.info().notes;
  return std::any_of(notes.begin(), notes.end(),
                     [&](const std::string& note) { return contains(note, words); });
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  REQUIRE(contains(text, from));
  return tokload::detail::replace_all(text, from, to);
}

/// The pairs of a GGUF, to change and write again. Keys without a dot are in tokenizer.ggml.
class Gguf {
 public:
  using Type = tokload::detail::gguf::Type;

  explicit Gguf(const std::string& bytes) {
    using namespace tokload::detail;
    const gguf::Metadata metadata = gguf::parse_metadata(FileBytes::borrow(bytes)).value();
    for (const gguf::Entry& entry : metadata.entries) {
      pairs_[std::string(entry.key)] = entry.whole.substr(8 + entry.key.size());
    }
  }
  static Gguf of_case(const std::string& name) { return Gguf(files_of(name).at("model.gguf")); }

  template <class T>
  static std::string raw(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }
  static std::string string(const std::string& text) {
    return raw<std::uint64_t>(text.size()) + text;
  }

  Gguf& erase(const std::string& key) {
    REQUIRE(pairs_.erase(full(key)) == 1);
    return *this;
  }
  Gguf& set(const std::string& key, Type type, const std::string& stored) {
    pairs_[full(key)] = raw(type) + stored;
    return *this;
  }
  Gguf& set(const std::string& key, const std::string& text) {
    return set(key, Type::String, string(text));
  }
  Gguf& set(const std::string& key, std::uint32_t number) {
    return set(key, Type::U32, raw(number));
  }
  Gguf& set_array(const std::string& key, Type type, std::uint64_t count,
                  const std::string& items) {
    return set(key, Type::Array, raw(type) + raw(count) + items);
  }
  Gguf& set_strings(const std::string& key, const std::vector<std::string>& texts) {
    std::string items;
    for (const std::string& text : texts) items += string(text);
    return set_array(key, Type::String, texts.size(), items);
  }

  [[nodiscard]] std::string bytes(std::uint32_t version = 3, std::uint64_t tensors = 0) const {
    std::string file = "GGUF" + raw(version) + raw(tensors) + raw<std::uint64_t>(pairs_.size());
    for (const auto& [key, value] : pairs_) file += string(key) + value;
    return file;
  }
  [[nodiscard]] tokload::Result<tokload::Tokenizer> load(
      const tokload::LoadOptions& options = {}) const {
    return testing::load({{"model.gguf", bytes()}}, options);
  }

 private:
  static std::string full(const std::string& key) {
    return contains(key, ".") ? key : "tokenizer.ggml." + key;
  }

  std::map<std::string, std::string> pairs_;
};

}  // namespace testing
