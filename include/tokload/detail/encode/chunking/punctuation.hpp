// The characters that tell where words, lines and sentences end.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL::punctuation {

inline constexpr std::u32string_view kLineEnds = U"\n\r\f\u2028\u2029";
/// Not the spaces that forbid a break.
inline constexpr std::u32string_view kBlanks = U" \t\v\u2002\u2003\u2009\u200B\u3000";
/// With the ellipsis, and those of Armenian, Arabic, Urdu and India's scripts.
inline constexpr std::u32string_view kStops = U".!?\u2026\uFF0E\u0589\u061F\u06D4\u0964\u0965";
/// These need no space after them: those of Chinese, Japanese, Burmese, Ethiopic and Khmer.
inline constexpr std::u32string_view kWideStops = U"\u3002\uFF01\uFF1F\uFF61\u104B\u1362\u17D4";
inline constexpr std::u32string_view kWidePauses = U"\u3001\uFF0C\uFF1A\uFF1B";
/// Quotes and brackets, which may follow the end of a sentence.
inline constexpr std::u32string_view kClosers =
    U"\"')]\u00BB\u2019\u201D\u3009\u300B\u300D\u300F\u3011\uFF09";

/// Characters of up to three bytes, with the bytes that they end in.
class Set {
 public:
  constexpr Set(std::initializer_list<std::u32string_view> lists) {
    for (const std::u32string_view list : lists) {
      for (const char32_t code : list) {
        last_.add(last_byte(code));
        if (code < 0x80) {
          ascii_.add(last_byte(code));
        } else {
          wide_[count_++] = code;
          wide_last_.add(last_byte(code));
          wide_earlier_.add(
              static_cast<std::uint8_t>((code < 0x800 ? 0xC0 : 0x80) | (code >> 6 & 63)));
        }
      }
    }
  }

  [[nodiscard]] bool has(char32_t code) const {
    if (!last_.contains(last_byte(code))) return false;
    return code < 0x80 ||
           std::u32string_view(wide_.data(), count_).find(code) != std::u32string_view::npos;
  }

  /// The bytes of a block at which one of them may end.
  template <class Block>
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint64_t ends(const Block& block, bool is_ascii) const {
    return block.in(ascii_) |
           (is_ascii ? 0 : block.in(wide_last_) & (block.in(wide_earlier_) << 1 | 1));
  }

 private:
  static constexpr std::uint8_t last_byte(char32_t code) {
    return static_cast<std::uint8_t>(code < 0x80 ? code : 0x80 | (code & 63));
  }

  ByteSet last_, ascii_, wide_last_, wide_earlier_;
  std::array<char32_t, 32> wide_{};
  std::size_t count_ = 0;
};

inline constexpr Set kLineEnd{kLineEnds}, kBlank{kBlanks}, kSpace{kLineEnds, kBlanks};
inline constexpr Set kStop{kStops, kWideStops}, kWideStop{kWideStops}, kWidePause{kWidePauses};
inline constexpr Set kCloser{kClosers}, kEnding{kStops, kWideStops, kClosers};
inline constexpr Set kDigit{U"0123456789"};
inline constexpr Set kLetter{U"abcdefghijklmnopqrstuvwxyz", U"ABCDEFGHIJKLMNOPQRSTUVWXYZ"};

}  // namespace tokload::TOKLOAD_DETAIL::punctuation
