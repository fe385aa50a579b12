#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tokload/detail/support/bits.hpp"
#include "tokload/detail/support/buffer.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The value of each digit; 64 for other bytes.
inline constexpr std::array<std::uint8_t, 256> kBase64Values = [] {
  std::array<std::uint8_t, 256> values{};
  for (std::uint8_t& value : values) value = 64;
  for (std::uint8_t value = 0; value < 64; ++value) values[byte_of(kBase64Digits[value])] = value;
  return values;
}();

/// Appends the bytes that `text` encodes, or returns false. The closing '=' may be left out.
inline bool decode_base64(std::string_view text, Buffer<char>& out) {
  for (int i = 0; i < 2 && !text.empty() && text.back() == '='; ++i) text.remove_suffix(1);
  char* to = out.room(text.size());
  unsigned seen = 0;
  const auto decode_group = [&](const char* digits, std::size_t count) {
    std::uint32_t bits = 0;
    const auto take = [&](std::size_t at) {
      const unsigned value = at < count ? kBase64Values[byte_of(digits[at])] : 0U;
      seen |= value;
      bits = bits << 6 | value;
    };
    take(0), take(1), take(2), take(3);
    to[0] = static_cast<char>(bits >> 16);
    to[1] = static_cast<char>(bits >> 8);
    to[2] = static_cast<char>(bits);
    to += count - 1;
  };
  for (; text.size() >= 4; text.remove_prefix(4)) decode_group(text.data(), 4);
  if (!text.empty()) decode_group(text.data(), text.size());
  if (seen >= 64 || text.size() == 1) return false;
  out.set_end(to);
  return true;
}

inline std::string encode_base64(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? byte_of(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= group.size() ? kBase64Digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
  return text;
}

}  // namespace tokload::TOKLOAD_DETAIL
