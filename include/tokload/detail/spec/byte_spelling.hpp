// The two ways in which vocabularies spell raw bytes.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/hex.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// GPT-2's alphabet: a printable Latin-1 byte is itself, and the others count up from U+0100.
struct ByteAlphabet {
  static constexpr char32_t kEnd = 0x144;
  static constexpr std::uint16_t kNoByte = 0x100;

  std::array<char16_t, 256> char_of{};
  std::array<std::uint16_t, kEnd> byte_for{};

  constexpr ByteAlphabet() {
    for (std::uint16_t& byte : byte_for) byte = kNoByte;
    char16_t next = 0x100;
    for (std::uint16_t byte = 0; byte < 256; ++byte) {
      const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      char_of[byte] = printable ? static_cast<char16_t>(byte) : next++;
      byte_for[char_of[byte]] = byte;
    }
  }
};
inline constexpr ByteAlphabet kByteAlphabet;

/// Appends the spelling of `bytes` in the byte alphabet.
inline void spell_bytes(std::string_view bytes, Buffer<char>& out) {
  char* to = out.room(2 * bytes.size());
  for (const char byte : bytes) to += utf8::encode(kByteAlphabet.char_of[byte_of(byte)], to);
  out.set_end(to);
}

/// The alphabet by the last byte of each character, plus what its lead byte adds.
struct Unspelling {
  static constexpr std::uint16_t kComplete = 0x200;
  std::array<std::uint16_t, 256> lead_bits{};
  std::array<std::uint16_t, 512> values{};

  constexpr Unspelling() {
    for (std::size_t at = 0; at < values.size(); ++at) {
      const std::size_t code = at < 0x80 ? at : at - 0x80;
      const bool ends_char = (at < 0x80 || at >= 0x100) && code < ByteAlphabet::kEnd;
      values[at] = static_cast<std::uint16_t>(ends_char ? kComplete | kByteAlphabet.byte_for[code]
                                                        : ByteAlphabet::kNoByte);
    }
    for (std::size_t lead = 0xC2; lead <= 0xC5; ++lead) {
      lead_bits[lead] = static_cast<std::uint16_t>((lead & 0x1F) << 6);
      values[lead] = 0;
    }
  }
};
inline constexpr Unspelling kUnspelling;

/// Appends the bytes that `spelling` stands for. If one of its characters is not in the alphabet,
/// appends nothing and returns false.
inline bool unspell_bytes(std::string_view spelling, Buffer<char>& out) {
  // A byte at a time, with no branch: a lead byte leaves its bits for the byte after it.
  char* to = out.room(spelling.size());
  unsigned lead_bits = 0, all = 0;
  for (const char next : spelling) {
    const unsigned value = kUnspelling.values[lead_bits + byte_of(next)];
    lead_bits = kUnspelling.lead_bits[byte_of(next)];
    *to = static_cast<char>(value);
    to += value >> 9;
    all |= value;
  }
  if ((all & ByteAlphabet::kNoByte) != 0) return false;
  out.set_end(to);
  return true;
}

/// "<0x0A>" for 10.
inline std::string byte_token(std::uint8_t byte) {
  return {
      '<', '0', 'x', hex_digit(byte / 16U, LetterCase::Upper), hex_digit(byte, LetterCase::Upper),
      '>'};
}

/// 10 for "<0x0A>", in either case.
inline std::optional<std::uint8_t> parse_byte_token(std::string_view token) {
  if (token.size() != 6 || !starts_with(token, "<0x") || token[5] != '>') return std::nullopt;
  const std::optional<unsigned> high = hex_value(token[3]), low = hex_value(token[4]);
  if (!high || !low) return std::nullopt;
  return static_cast<std::uint8_t>(*high * 16 + *low);
}

}  // namespace tokload::TOKLOAD_DETAIL
