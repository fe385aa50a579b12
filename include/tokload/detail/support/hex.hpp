// Hexadecimal digits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_BASICS {

enum class LetterCase : std::uint8_t { Lower, Upper };

/// The digit for the lowest four bits of `value`.
constexpr char hex_digit(std::uint64_t value, LetterCase letters) {
  const int low = static_cast<int>(value & 15);
  return static_cast<char>(low < 10 ? '0' + low
                                    : (letters == LetterCase::Lower ? 'a' : 'A') + low - 10);
}

/// The last `count` digits of `value`.
inline std::string hex_digits(std::uint64_t value, unsigned count, LetterCase letters) {
  std::string digits;
  while (count-- > 0) digits += hex_digit(value >> 4 * count, letters);
  return digits;
}

/// What a digit of either case stands for.
constexpr std::optional<unsigned> hex_value(char digit) {
  if (digit >= '0' && digit <= '9') return static_cast<unsigned>(digit - '0');
  const int letter = (digit | 0x20) - 'a';
  if (letter >= 0 && letter < 6) return static_cast<unsigned>(10 + letter);
  return std::nullopt;
}

}  // namespace tokload::TOKLOAD_BASICS
