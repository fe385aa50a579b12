// JSON values, as parse_json in json.hpp makes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tokload/detail/support/bits.hpp"
#include "tokload/detail/support/buffer.hpp"

namespace tokload::TOKLOAD_BASICS {

/// A JSON number as `significand` times ten to the `exponent`, without digits beyond 64 bits.
struct JsonNumber {
  std::uint64_t significand = 0;
  std::int64_t exponent = 0;
  bool negative = false;
  bool whole = true;  ///< Written with neither a fraction nor an exponent.

  /// Their value, if the eight bytes are all digits.
  static std::optional<std::uint32_t> eight_digits(const char* text) {
    std::uint64_t values = load<std::uint64_t>(text) ^ in_each_byte('0');
    if (((values | (values + in_each_byte(6))) & in_each_byte(0xF0)) != 0) return std::nullopt;
    // Neighbours are joined into numbers of two digits, then four, then eight.
    values = (values * 10 + (values >> 8)) & 0x00FF00FF00FF00FF;
    values = (values * 100 + (values >> 16)) & 0x0000FFFF0000FFFF;
    return to_u32(values * 10000 + (values >> 32));
  }

  /// Nothing if `text` is not a number in JSON's grammar.
  static std::optional<JsonNumber> parse(std::string_view text) {
    JsonNumber number;
    std::size_t at = 0;
    const auto skip = [&](char wanted) { return at < text.size() && text[at] == wanted && ++at; };
    const auto at_digit = [&] { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
    // Each digit that is kept lowers the exponent by `scale`.
    const auto read_digits = [&](int scale) {
      for (; text.size() - at >= 8 && number.significand < UINT64_MAX / 1000000000; at += 8) {
        const std::optional<std::uint32_t> digits = eight_digits(&text[at]);
        if (!digits) break;
        number.significand = number.significand * 100000000 + *digits;
        number.exponent -= 8 * scale;
      }
      for (bool full = false; at_digit(); ++at) {
        const auto digit = static_cast<std::uint64_t>(text[at] - '0');
        full = full || (number.significand >= UINT64_MAX / 10 &&
                        number.significand > (UINT64_MAX - digit) / 10);
        if (!full) number.significand = number.significand * 10 + digit;
        number.exponent += full ? 1 - scale : -scale;
      }
    };
    number.negative = skip('-');
    if (!at_digit()) return std::nullopt;
    if (!skip('0')) read_digits(0);
    if (skip('.')) {
      number.whole = false;
      if (!at_digit()) return std::nullopt;
      read_digits(1);
    }
    if (skip('e') || skip('E')) {
      number.whole = false;
      const bool down = !skip('+') && skip('-');
      if (!at_digit()) return std::nullopt;
      std::int64_t power = 0;
      for (; at_digit(); ++at) power = std::min<std::int64_t>(power * 10 + text[at] - '0', 1 << 30);
      number.exponent += down ? -power : power;
    }
    if (at != text.size()) return std::nullopt;
    return number;
  }

  /// Nothing unless it is whole and fits.
  [[nodiscard]] std::optional<std::int64_t> integer() const {
    const std::uint64_t largest = std::uint64_t{INT64_MAX} + (negative ? 1 : 0);
    if (!whole || exponent != 0 || significand > largest) return std::nullopt;
    return static_cast<std::int64_t>(negative ? 0 - significand : significand);
  }
};

/// A value in a JsonDocument; always held by reference. Looking for what is not there gives an
/// Absent value, so look-ups can be chained.
class Json {
 public:
  enum class Type : std::uint8_t { Absent, Null, Bool, Integer, Float, String, Array, Object };

  class Iterator {
   public:
    explicit Iterator(const Json* at) : at_(at) {}
    const Json& operator*() const { return *at_; }
    void operator++() { at_ += at_->extent_; }
    bool operator!=(Iterator other) const { return at_ != other.at_; }

   private:
    const Json* at_;
  };

  [[nodiscard]] Type type() const { return type_; }
  /// Neither absent nor null.
  explicit operator bool() const { return type_ > Type::Null; }
  [[nodiscard]] bool is_bool() const { return type_ == Type::Bool; }
  [[nodiscard]] bool is_number() const { return type_ == Type::Integer || type_ == Type::Float; }
  [[nodiscard]] bool is_string() const { return type_ == Type::String; }
  [[nodiscard]] bool is_array() const { return type_ == Type::Array; }
  [[nodiscard]] bool is_object() const { return type_ == Type::Object; }

  /// Its name in the object that holds it.
  [[nodiscard]] std::string_view key() const { return {key_, key_size_}; }
  /// A string's content, or another scalar as it was written.
  [[nodiscard]] std::string_view text() const { return {key_ + key_size_, text_size_}; }
  /// A string's content; empty for any other type.
  [[nodiscard]] std::string_view string() const { return is_string() ? text() : ""; }
  [[nodiscard]] bool bool_or(bool other) const { return is_bool() ? text()[0] == 't' : other; }
  /// Nothing for another type, or an integer beyond 64 bits.
  [[nodiscard]] std::optional<std::int64_t> integer() const {
    return type_ == Type::Integer ? JsonNumber::parse(text())->integer() : std::nullopt;
  }
  /// The nearest double to an Integer or a Float.
  [[nodiscard]] double number() const { return number_; }

  /// The items of an array or the members of an object, in the order written.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
  [[nodiscard]] Iterator end() const { return Iterator(this + extent_); }

  /// The last member of this name. Takes time linear in size(), as `at` does.
  TOKLOAD_NOINLINE const Json& operator[](std::string_view name) const {
    const Json* found = &absent();
    if (!is_object()) return *found;
    for (const Json& member : *this) {
      if (member.key() == name) found = &member;
    }
    return *found;
  }
  [[nodiscard]] const Json& at(std::size_t position) const {
    for (const Json& item : *this) {
      if (position-- == 0) return item;
    }
    return absent();
  }

  static const Json& absent() {
    static constexpr Json kAbsent;
    return kAbsent;
  }

 private:
  friend class JsonParser;

  const char* key_ = "";  // The text follows the key.
  double number_ = 0;
  std::uint32_t key_size_ = 0, text_size_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t extent_ = 1;  // This value and all within it, which follow it in memory.
  Type type_ = Type::Absent;
};

/// Owns a tree of values and their text. Moving it moves neither.
class JsonDocument {
 public:
  /// Absent if nothing was parsed.
  [[nodiscard]] const Json& root() const { return values_.empty() ? Json::absent() : values_[0]; }
  const Json& operator[](std::string_view name) const { return root()[name]; }

 private:
  friend class JsonParser;

  Buffer<Json> values_;
  Buffer<char> text_;
};

}  // namespace tokload::TOKLOAD_BASICS
