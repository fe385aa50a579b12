// Extended grapheme clusters (UAX #29).
#pragma once

#include <string_view>

#include "tokload/detail/unicode/normalization.hpp"

namespace tokload::TOKLOAD_DETAIL::unicode {

/// Steps `at` back over one character, and returns its class.
inline Grapheme step_back(std::string_view text, std::size_t& at) {
  if (at == 0) return Grapheme::Control;
  at = utf8::char_start(text, at - 1);
  return traits_of(utf8::decode(&text[at]).code).grapheme;
}

/// Whether a consonant, and then marks that include a linker, end at `at`.
inline bool ends_in_linked_consonant(std::string_view text, std::size_t at) {
  bool linked = false;
  Grapheme kind = step_back(text, at);
  for (; kind >= Grapheme::Extend; kind = step_back(text, at)) linked |= kind == Grapheme::Linker;
  return linked && kind == Grapheme::Consonant;
}

/// Whether a pictograph, and then any modifiers, end at `at`.
inline bool ends_in_pictograph(std::string_view text, std::size_t at) {
  Grapheme kind = step_back(text, at);
  while (kind >= Grapheme::NonJoiner && kind != Grapheme::Joiner) kind = step_back(text, at);
  return kind == Grapheme::Pictograph;
}

/// Whether a grapheme starts or ends at `at`, which is between characters. The two halves of a flag
/// count as graphemes of their own.
inline bool is_grapheme_boundary(std::string_view text, std::size_t at) {
  using G = Grapheme;
  if (at == 0 || at == text.size()) return true;
  std::size_t previous = at;
  const G before = step_back(text, previous);
  const G after = traits_of(utf8::decode(&text[at]).code).grapheme;
  if (before == G::Control || after == G::Control) return text[at - 1] != '\r' || text[at] != '\n';
  if (before == G::Prepend) return false;
  switch (after) {
    case G::Other:
    case G::Prepend: return true;
    case G::L:
    case G::Lv:
    case G::Lvt: return before != G::L;
    case G::V: return before != G::L && before != G::V && before != G::Lv;
    case G::T: return before != G::V && before != G::Lv && before != G::T && before != G::Lvt;
    case G::Consonant: return !ends_in_linked_consonant(text, at);
    case G::Pictograph: return before != G::Joiner || !ends_in_pictograph(text, previous);
    default: return false;
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::unicode
