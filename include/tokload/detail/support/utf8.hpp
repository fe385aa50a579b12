// UTF-8. Functions take valid text unless they say otherwise.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "tokload/detail/support/bits.hpp"

namespace tokload::TOKLOAD_BASICS::utf8 {

inline constexpr char32_t kLastCode = 0x10FFFF;
inline constexpr char32_t kInvalid = 0xFFFFFFFF;
inline constexpr std::string_view kReplacement = "\xEF\xBF\xBD";  // U+FFFD
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
inline constexpr std::string_view kSpaceMark = "\xE2\x96\x81";  // U+2581, SentencePiece's space

struct Char {
  char32_t code;
  std::uint32_t size;
};

constexpr bool is_continuation(char byte) { return (byte_of(byte) & 0xC0) == 0x80; }

/// The size of the character that starts with `lead`.
constexpr std::uint32_t char_size(char lead) {
  const std::uint8_t byte = byte_of(lead);
  return byte < 0x80 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

/// The character at `at`, known to have `Size` bytes, from 2 to 4.
template <std::size_t Size>
TOKLOAD_ALWAYS_INLINE char32_t decode_sized(const char* at) {
  char32_t code = byte_of(at[0]);
  TOKLOAD_UNROLL
  for (std::size_t i = 1; i < Size; ++i) code = (code << 6) + byte_of(at[i]);
  // The marker bits of all the bytes, added up in the same way.
  return code - (Size == 2 ? 0x3080 : Size == 3 ? 0xE2080 : 0x3C82080);
}

TOKLOAD_ALWAYS_INLINE Char decode(const char* at) {
  const char32_t lead = byte_of(at[0]);
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xE0) return {decode_sized<2>(at), 2};
  if (lead < 0xF0) return {decode_sized<3>(at), 3};
  return {decode_sized<4>(at), 4};
}

/// The first character of any non-empty bytes. If they are ill-formed, the code is kInvalid and
/// the size is that of the longest start of a well-formed sequence, or 1.
inline Char decode_checked(std::string_view bytes) {
  const std::uint8_t lead = byte_of(bytes[0]);
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return {kInvalid, 1};
  // The second byte's range rules out overlong forms, surrogates and codes past the last.
  unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (std::uint32_t at = 1; at < char_size(bytes[0]); ++at, low = 0x80, high = 0xBF) {
    if (at == bytes.size() || byte_of(bytes[at]) < low || byte_of(bytes[at]) > high) {
      return {kInvalid, at};
    }
  }
  return decode(bytes.data());
}

/// Writes up to four bytes, and returns their number.
inline std::uint32_t encode(char32_t code, char* out) {
  if (code < 0x80) {
    out[0] = static_cast<char>(code);
    return 1;
  }
  const std::uint32_t size = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (std::uint32_t at = size - 1; at > 0; --at, code >>= 6) {
    out[at] = static_cast<char>(0x80 | (code & 0x3F));
  }
  out[0] = static_cast<char>((0xFF00U >> size) | code);
  return size;
}

inline void append(std::string& text, char32_t code) {
  char bytes[4];
  text.append(bytes, encode(code, bytes));
}

/// The start of the character that holds the byte at `at`.
inline std::size_t char_start(std::string_view text, std::size_t at) {
  while (at > 0 && is_continuation(text[at])) --at;
  return at;
}

/// The character that ends at `end`, which is not 0.
inline Char decode_before(std::string_view text, std::size_t end) {
  return decode(text.data() + char_start(text, end - 1));
}

/// The code points of a text, for a range-based `for`.
class Chars {
 public:
  struct Iterator {
    const char* at;
    char32_t operator*() const { return decode(at).code; }
    void operator++() { at += char_size(*at); }
    bool operator!=(Iterator other) const { return at != other.at; }
  };

  explicit Chars(std::string_view text) : text_(text) {}
  [[nodiscard]] Iterator begin() const { return {text_.data()}; }
  [[nodiscard]] Iterator end() const { return {text_.data() + text_.size()}; }

 private:
  std::string_view text_;
};

inline std::size_t count_chars(std::string_view text) {
  std::size_t count = 0;
  for (const char byte : text) count += is_continuation(byte) ? 0U : 1U;
  return count;
}

}  // namespace tokload::TOKLOAD_BASICS::utf8

namespace tokload::TOKLOAD_BASICS {

constexpr bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

/// How many bytes two texts start with in common.
inline std::size_t common_size(std::string_view a, std::string_view b) {
  constexpr std::size_t kRun = 1024;
  const std::size_t size = lesser(a.size(), b.size());
  std::size_t same = 0;
  while (size - same >= kRun && std::memcmp(&a[same], &b[same], kRun) == 0) same += kRun;
  for (; size - same >= 8; same += 8) {
    const std::uint64_t differs = load<std::uint64_t>(&a[same]) ^ load<std::uint64_t>(&b[same]);
    if (differs != 0) return same + lowest_bit(differs) / 8;
  }
  while (same < size && a[same] == b[same]) ++same;
  return same;
}

constexpr bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

}  // namespace tokload::TOKLOAD_BASICS
