// A regular expression as plain data.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tokload/detail/unicode/char_set.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

inline constexpr std::uint32_t kUnbounded = 0xFFFFFFFF;

enum class Kind : std::uint8_t {
  Set,            ///< One character of `set`.
  Sequence,       ///< `children` in turn. With none, it matches the empty string.
  Alternation,    ///< The first of `children` that leads to a match.
  Repeat,         ///< The child, from `min` to `max` times, by `greed`.
  Atomic,         ///< The child's first match, never reconsidered.
  LookAhead,      ///< The child matches here, or does not if `negated`.
  LookBehind,     ///< The child matches up to here, or does not if `negated`.
  Anchor,         ///< `anchor` holds here.
  Capture,        ///< The child, remembered as `group`.
  BackReference,  ///< The text that `group` remembers. `min` is 1 if that cannot be empty.
};

enum class Greed : std::uint8_t { Greedy, Lazy, Possessive };

enum class Anchor : std::uint8_t {
  TextStart,
  LineStart,    ///< The start, or after a line feed that does not end the text.
  SearchStart,  ///< \G: where the last match ended.
  TextEnd,
  LineEnd,       ///< The end, or before a line feed.
  LastLineEnd,   ///< \Z: the end, or before a line feed that ends the text.
  WordBoundary,  ///< Exactly one neighbour is in `set`; the opposite if `negated`.
};

/// Trees from the parser are canonical, so that most spellings of one pattern compare equal:
///  - literals, classes and case folding are all sets, and neighbouring alternatives that are
///    sets are one set;
///  - no sequence or alternation has a single child, or a child of its own kind;
///  - there are no plain groups, no captures without a back-reference, and no `{1}`;
///  - an atomic group round a greedy repeat is a possessive repeat;
///  - fields that a kind does not use keep their defaults.
struct Tree {
  Kind kind = Kind::Sequence;
  Greed greed = Greed::Greedy;
  Anchor anchor = Anchor::TextStart;
  bool negated = false;
  bool caseless = false;  ///< Marks a letter that is still to be folded. Never in a parsed tree.
  std::uint32_t min = 0, max = 0;
  std::uint32_t group = 0;
  CharSet set;
  std::vector<Tree> children;

  explicit Tree(Kind of_kind = Kind::Sequence) : kind(of_kind) {}
  explicit Tree(CharSet chars) : kind(Kind::Set), set(std::move(chars)) {}
  TOKLOAD_NOINLINE Tree(Kind of_kind, Tree only_child) : kind(of_kind) {
    add(std::move(only_child));
  }
  // Out of line, since each use would otherwise expand a recursive vector's code.
  TOKLOAD_NOINLINE Tree(const Tree&) = default;
  TOKLOAD_NOINLINE Tree(Tree&&) = default;
  TOKLOAD_NOINLINE Tree& operator=(const Tree&) = default;
  TOKLOAD_NOINLINE Tree& operator=(Tree&&) = default;
  TOKLOAD_NOINLINE ~Tree() = default;

  [[nodiscard]] const Tree& child() const { return children.front(); }
  TOKLOAD_NOINLINE void add(Tree&& last_child) { children.push_back(std::move(last_child)); }

  TOKLOAD_NOINLINE friend bool operator==(const Tree& a, const Tree& b) {
    return a.kind == b.kind && a.greed == b.greed && a.anchor == b.anchor &&
           a.negated == b.negated && a.min == b.min && a.max == b.max && a.group == b.group &&
           a.set == b.set && a.children == b.children;
  }
  friend bool operator!=(const Tree& a, const Tree& b) { return !(a == b); }
};

/// The tree that matches exactly `text`.
inline Tree literal_tree(std::string_view text) {
  Tree sequence;
  for (std::size_t at = 0; at < text.size(); at += utf8::char_size(text[at])) {
    const char32_t code = utf8::decode(&text[at]).code;
    sequence.add(Tree(CharSet(code, code)));
  }
  return std::move(sequence.children.size() == 1 ? sequence.children[0] : sequence);
}

}  // namespace tokload::TOKLOAD_DETAIL::regex
