// What normalizers need to know about a character: the types of normalization_data.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_DETAIL::unicode {

using Flags = std::uint16_t;

inline constexpr Flags kCombines = 1 << 0;  ///< Has a combining class, and no decomposition.
inline constexpr Flags kComposes = 1 << 1;  ///< Is or starts with the second of a composing pair.
/// Starts, once decomposed, with one of the two above. Text can be cut before any other character,
/// and the parts put into a normal form separately.
inline constexpr Flags kAttaches = 1 << 2;
inline constexpr Flags kNotNfd = 1 << 3;  ///< Is changed by NFD, even when it stands alone.
inline constexpr Flags kNotNfkd = 1 << 4;
inline constexpr Flags kNotNfc = 1 << 5;
inline constexpr Flags kNotNfkc = 1 << 6;
inline constexpr Flags kHasLowercase = 1 << 7;
inline constexpr Flags kMark = 1 << 8;  ///< Is dropped by StripAccents.
inline constexpr Flags kBertControl = 1 << 9;
inline constexpr Flags kBertSpace = 1 << 10;
inline constexpr Flags kBertChinese = 1 << 11;
inline constexpr Flags kBertAccent = 1 << 12;
/// Decomposes to something that has a combining class, and yet is no accent to Bert.
inline constexpr Flags kBertKeepsMark = 1 << 13;
/// Shares a grapheme with an ordinary character before or after it.
inline constexpr Flags kJoinsGrapheme = 1 << 14;

/// The classes of UAX #29, with Extend divided by its part in Indic conjuncts.
enum class Grapheme : std::uint8_t {
  Other,
  Control,
  Prepend,
  Consonant,
  Pictograph,
  L,
  V,
  T,
  Lv,
  Lvt,
  // These join the character before them.
  SpacingMark,
  NonJoiner,
  Extend,
  Linker,
  Joiner,
};

struct Traits {
  Flags flags;
  std::uint8_t rank;  ///< The place of its combining class among all of them; 0 for a starter.
  Grapheme grapheme;
};

/// A value for each code point, stored in blocks of 2^Shift of which equal ones are shared.
template <class Value, int Shift>
class CodeTable {
 public:
  template <std::size_t N>
  constexpr CodeTable(const std::uint8_t (&index)[N], const Value* blocks)
      : index_(index), index_size_(N), blocks_(blocks) {}

  constexpr Value operator[](char32_t code) const {
    if (code >> Shift >= index_size_) return 0;
    return blocks_[std::size_t{index_[code >> Shift]} << Shift | (code & ((1U << Shift) - 1))];
  }

 private:
  const std::uint8_t* index_;
  std::size_t index_size_;
  const Value* blocks_;
};

}  // namespace tokload::TOKLOAD_DETAIL::unicode
