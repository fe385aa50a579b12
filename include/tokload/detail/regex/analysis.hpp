// Facts about a tree.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/regex/tree.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// Whether `tree` or anything in it is of `kind`.
TOKLOAD_COLD inline bool contains(const Tree& tree, Kind kind) {
  for (const Tree& child : tree.children) {
    if (contains(child, kind)) return true;
  }
  return tree.kind == kind;
}

inline bool has_word_boundary(const Tree& tree) {
  return tree.anchor == Anchor::WordBoundary ||
         std::any_of(tree.children.begin(), tree.children.end(), has_word_boundary);
}

TOKLOAD_COLD inline void collect_ranges(const Tree& tree, std::vector<CharRange>& ranges) {
  if (tree.kind == Kind::Set) {
    ranges.insert(ranges.end(), tree.set.ranges().begin(), tree.set.ranges().end());
  }
  for (const Tree& child : tree.children) collect_ranges(child, ranges);
}

/// The union of all sets, those in look-arounds included.
inline CharSet alphabet(const Tree& tree) {
  std::vector<CharRange> ranges;
  collect_ranges(tree, ranges);
  return CharSet::of(std::move(ranges));
}

/// Whether `tree` matches without consuming anything, given whether its conditions hold.
inline bool matches_empty(const Tree& tree, bool conditions_hold) {
  switch (tree.kind) {
    case Kind::Set: return false;
    case Kind::LookAhead:
    case Kind::LookBehind:
    case Kind::Anchor: return conditions_hold;
    case Kind::BackReference: return conditions_hold && tree.min == 0;
    case Kind::Alternation:
      for (const Tree& child : tree.children) {
        if (matches_empty(child, conditions_hold)) return true;
      }
      return false;
    default:
      if (tree.kind == Kind::Repeat && tree.min == 0) return true;
      for (const Tree& child : tree.children) {
        if (!matches_empty(child, conditions_hold)) return false;
      }
      return true;
  }
}

/// False only if every match has a character.
inline bool can_match_empty(const Tree& tree) { return matches_empty(tree, true); }

/// True only if there is a match at every position of every text.
inline bool cannot_fail(const Tree& tree) { return matches_empty(tree, false); }

/// The items of a sequence or the choices of an alternation, of which any other tree is the only.
inline Span<const Tree> parts_of(const Tree& tree, Kind kind) {
  return tree.kind == kind ? Span<const Tree>(tree.children) : Span<const Tree>(&tree, 1);
}

/// The string that `tree` matches, if it is just a string.
TOKLOAD_COLD inline std::optional<std::string> as_literal(const Tree& tree) {
  std::string text;
  for (const Tree& item : parts_of(tree, Kind::Sequence)) {
    const Span<const CharRange> ranges = item.set.ranges();
    if (item.kind != Kind::Set || ranges.size() != 1 || ranges[0].first != ranges[0].last) {
      return std::nullopt;
    }
    utf8::append(text, ranges[0].first);
  }
  return text;
}

/// Where a search has to try a pattern, from the fewest places to the most.
enum class Starts : std::uint8_t { AtFirstPosition, AtLines, Anywhere };

inline Starts starts_of(const Tree& tree) {
  if (tree.kind == Kind::Alternation) {
    Starts widest = Starts::AtFirstPosition;
    for (const Tree& child : tree.children) widest = std::max(widest, starts_of(child));
    return widest;
  }
  bool at_line = false, after_line_feed = true;
  for (const Tree& item : parts_of(tree, Kind::Sequence)) {
    if (item.kind == Kind::Anchor) {
      if (item.anchor == Anchor::TextStart || item.anchor == Anchor::SearchStart) {
        return Starts::AtFirstPosition;
      }
      at_line |= item.anchor == Anchor::LineStart;
    } else if (item.kind == Kind::LookBehind) {
      const Tree& before = item.child();
      if (item.negated && before.kind == Kind::Set && before.set.contains('\n')) {
        after_line_feed = false;
      }
    } else {
      if (!at_line && item.kind == Kind::Alternation) return starts_of(item);
      break;
    }
  }
  return !at_line ? Starts::Anywhere : after_line_feed ? Starts::AtLines : Starts::AtFirstPosition;
}

}  // namespace tokload::TOKLOAD_DETAIL::regex
