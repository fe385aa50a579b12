// Builds the header of a GGUF, from nothing or by editing another's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/gguf/metadata.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

inline std::string tokenizer_key(std::string_view name) { return concat({Keys::kTokenizer, name}); }

/// Pairs keep their order, and those that are not set keep their bytes.
class Builder {
 public:
  Builder() = default;
  explicit Builder(const Metadata& metadata) : version_(metadata.version) {
    for (const Entry& entry : metadata.entries) {
      pairs_.push_back({std::string(entry.key), std::string(entry.whole)});
    }
  }

  void set_text(std::string_view key, std::string_view text) {
    put(start(key, Type::String), text);
  }
  void set_flag(std::string_view key, bool flag) {
    start(key, Type::Bool) += static_cast<char>(flag);
  }
  void set_number(std::string_view key, std::uint32_t number) {
    put_number(start(key, Type::U32), number);
  }

  void set_texts(std::string_view key, const std::vector<std::string>& texts) {
    std::string& pair = start_array(key, Type::String, texts.size());
    for (const std::string& text : texts) put(pair, text);
  }
  template <class Numbers>
  void set_numbers(std::string_view key, Type type, const Numbers& numbers) {
    std::string& pair = start_array(key, type, numbers.size());
    for (const auto number : numbers) put_number(pair, number);
  }

  void remove(std::string_view key) {
    pairs_.erase(remove_from(pairs_.begin(), key), pairs_.end());
  }

  /// Everything before the table of tensors.
  [[nodiscard]] std::string write(std::uint64_t tensor_count = 0) const {
    std::string header = "GGUF";
    put_number(header, version_);
    put_number(header, tensor_count);
    put_number(header, std::uint64_t{pairs_.size()});
    for (const Pair& pair : pairs_) header += pair.bytes;
    return header;
  }

 private:
  struct Pair {
    std::string key, bytes;
  };
  using Place = std::vector<Pair>::iterator;

  template <class Number>
  static void put_number(std::string& out, Number number) {
    out.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  static void put(std::string& out, std::string_view text) {
    put_number(out, std::uint64_t{text.size()});
    out += text;
  }

  Place remove_from(Place first, std::string_view key) {
    return std::remove_if(first, pairs_.end(), [&](const Pair& pair) { return pair.key == key; });
  }

  /// The bytes of the only pair of this key, up to its value.
  std::string& start(std::string_view key, Type type) {
    auto place = std::find_if(pairs_.begin(), pairs_.end(),
                              [&](const Pair& pair) { return pair.key == key; });
    if (place == pairs_.end()) place = pairs_.insert(place, {std::string(key), {}});
    pairs_.erase(remove_from(place + 1, key), pairs_.end());
    place->bytes.clear();
    put(place->bytes, key);
    put_number(place->bytes, type);
    return place->bytes;
  }
  std::string& start_array(std::string_view key, Type type, std::uint64_t count) {
    std::string& pair = start(key, Type::Array);
    put_number(pair, type);
    put_number(pair, count);
    return pair;
  }

  std::uint32_t version_ = 3;
  std::vector<Pair> pairs_;
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf
