// Decomposition, composition and lowercase, one character at a time.
#pragma once

#include <algorithm>
#include <iterator>
#include <string_view>

#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/utf8.hpp"
#include "tokload/detail/unicode/edition.hpp"
#include "tokload/detail/unicode/normalization_data.hpp"

namespace tokload::TOKLOAD_DETAIL::unicode {

TOKLOAD_ALWAYS_INLINE Traits traits_of(char32_t code, Edition edition = Edition::Tokenizers0) {
  return kTraits[static_cast<std::size_t>(edition) * kKinds + kKindOf[code]];
}
TOKLOAD_ALWAYS_INLINE Flags flags_of(char32_t code, Edition edition = Edition::Tokenizers0) {
  return traits_of(code, edition).flags;
}

/// The lead bytes of all characters beyond ASCII that have any of `flags` in some Edition.
TOKLOAD_NOINLINE inline ByteSet lead_bytes(Flags flags) {
  ByteSet bytes;
  for (unsigned lead = 0; lead < std::size(kLeadFlags); ++lead) {
    if ((kLeadFlags[lead] & flags) != 0) bytes.add(static_cast<std::uint8_t>(0xC0 + lead));
  }
  return bytes;
}

inline std::string_view mapping_at(std::uint16_t place) {
  return {reinterpret_cast<const char*>(kMappings) + place + 1, kMappings[place]};
}

/// Requires kHasLowercase.
inline std::string_view lowercase(char32_t code) { return mapping_at(kLowercase[code]); }

/// A syllable is a leading consonant, a vowel and perhaps a trailing consonant, numbered in turn.
namespace hangul {
inline constexpr char32_t kFirstLead = 0x1100, kFirstVowel = 0x1161, kNoTrail = 0x11A7;
inline constexpr char32_t kLeads = 19, kVowels = 21, kTrails = 28;
inline constexpr char32_t kFirstSyllable = 0xAC00, kSyllables = kLeads * kVowels * kTrails;
}  // namespace hangul

/// Room for a decomposition that no table holds.
using Spelling = char[12];

/// The full decomposition of `code`, which is itself if it has none.
inline std::string_view decompose(char32_t code, bool compatibly, Edition edition, Spelling& room) {
  using namespace hangul;
  if (const char32_t syllable = code - kFirstSyllable; syllable < kSyllables) {
    utf8::encode(kFirstLead + syllable / kTrails / kVowels, room);
    utf8::encode(kFirstVowel + syllable / kTrails % kVowels, room + 3);
    utf8::encode(kNoTrail + syllable % kTrails, room + 6);
    return {room, syllable % kTrails == 0 ? 6U : 9U};
  }
  const Flags flags = flags_of(code, edition);
  if (compatibly && (flags & kNotNfkd) != 0 && kCompatible[code] != 0)
    return mapping_at(kCompatible[code]);
  if ((flags & kNotNfd) != 0) return mapping_at(kCanonical[code]);
  return {room, utf8::encode(code, room)};
}

/// The character that two compose to, or 0.
inline char32_t compose(char32_t first, char32_t second, Edition edition) {
  using namespace hangul;
  if (first - kFirstLead < kLeads && second - kFirstVowel < kVowels) {
    return kFirstSyllable + ((first - kFirstLead) * kVowels + second - kFirstVowel) * kTrails;
  }
  if (first - kFirstSyllable < kSyllables && second - (kNoTrail + 1) < kTrails - 1) {
    return (first - kFirstSyllable) % kTrails == 0 ? first + second - kNoTrail : 0;
  }
  const std::uint64_t pair = std::uint64_t{first} << 42 | std::uint64_t{second} << 21;
  const std::uint64_t* found =
      std::lower_bound(std::begin(kCompositions), std::end(kCompositions), pair);
  if (found == std::end(kCompositions) || *found - pair > utf8::kLastCode) return 0;
  const auto composite = static_cast<char32_t>(*found - pair);
  return (flags_of(composite, edition) & kNotNfd) != 0 ? composite : 0;
}

}  // namespace tokload::TOKLOAD_DETAIL::unicode
