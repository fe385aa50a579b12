// Turns a tree that mirrors a pattern's spelling into its canonical form (see Tree).
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "tokload/detail/regex/analysis.hpp"
#include "tokload/detail/unicode/case_folding.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

inline std::u16string_view parts_of(const unicode::LongFold& fold) {
  return {fold.parts, fold.parts[2] == 0 ? 2U : 3U};
}

/// The letters that a character folds to, each in any case.
inline Tree spelled_out(const unicode::LongFold& fold) {
  Tree sequence;
  for (const char16_t part : parts_of(fold)) {
    sequence.add(Tree(unicode::with_all_cases(CharSet(part, part))));
  }
  return sequence;
}

/// A case-insensitive class also matches the letters that its members fold to, as [U+00DF] does ss.
TOKLOAD_COLD inline Tree with_long_folds(const CharSet& set) {
  Tree choices(Kind::Alternation, Tree(set));
  for (const std::size_t length : {2U, 3U}) {
    for (const unicode::LongFold& fold : unicode::kLongFolds) {
      if (parts_of(fold).size() == length && set.contains(fold.code))
        choices.add(spelled_out(fold));
    }
  }
  return choices;
}

/// The longest fold that the caseless letters at the front of `items` spell, or else the fold of
/// the first letter itself; and how many items it stands for.
inline std::pair<const unicode::LongFold*, std::size_t> find_long_fold(Span<const Tree> items) {
  std::u16string letters;
  for (const Tree& item : items) {
    if (!item.caseless || letters.size() == 3 || item.set.ranges()[0].first > 0xFFFF) break;
    letters += static_cast<char16_t>(item.set.ranges()[0].first);
  }
  for (; !letters.empty(); letters.pop_back()) {
    for (const unicode::LongFold& fold : unicode::kLongFolds) {
      if (letters.size() == 1 ? fold.code == letters[0] : parts_of(fold) == letters) {
        return {&fold, letters.size()};
      }
    }
  }
  return {nullptr, 1};
}

/// Oniguruma folds a literal from left to right, and takes the longest fold at each step.
TOKLOAD_COLD inline void fold_letters(Tree& sequence) {
  std::vector<Tree> items = std::exchange(sequence.children, {});
  for (std::size_t at = 0; at < items.size();) {
    const auto [fold, count] = find_long_fold(Span<const Tree>(items).from(at));
    if (fold == nullptr) {
      items[at].caseless = false;
      sequence.add(std::move(items[at]));
    } else {
      CharSet single;
      for (const unicode::LongFold& other : unicode::kLongFolds) {
        if (parts_of(other) == parts_of(*fold)) single = single | CharSet(other.code, other.code);
      }
      Tree choices(Kind::Alternation, Tree(std::move(single)));
      choices.add(spelled_out(*fold));
      sequence.add(std::move(choices));
    }
    at += count;
  }
}

/// Replaces each child of the same kind as `list` with its children.
TOKLOAD_COLD inline void flatten(Tree& list) {
  for (Tree& child : std::exchange(list.children, {})) {
    if (child.kind != list.kind) {
      list.add(std::move(child));
      continue;
    }
    for (Tree& grandchild : child.children) list.add(std::move(grandchild));
  }
}

TOKLOAD_COLD inline void join_sets(Tree& alternation) {
  std::vector<Tree> choices = std::exchange(alternation.children, {});
  for (std::size_t at = 0; at < choices.size();) {
    std::vector<CharRange> ranges;
    const std::size_t first = at;
    while (at < choices.size() && choices[at].kind == Kind::Set) {
      collect_ranges(choices[at++], ranges);
    }
    alternation.add(at == first ? std::move(choices[at++]) : Tree(CharSet::of(std::move(ranges))));
  }
}

/// `referenced[n]` tells whether a back-reference names group n.
inline void canonicalize(Tree& tree, const std::vector<bool>& referenced) {
  if (tree.kind == Kind::Sequence) fold_letters(tree);
  for (Tree& child : tree.children) canonicalize(child, referenced);

  bool is_redundant = false;
  switch (tree.kind) {
    case Kind::Sequence:
    case Kind::Alternation:
      flatten(tree);
      if (tree.kind == Kind::Alternation) join_sets(tree);
      is_redundant = tree.children.size() == 1;
      break;
    case Kind::Capture: is_redundant = !referenced[tree.group]; break;
    case Kind::Atomic: {
      Tree& child = tree.children[0];
      if (child.kind == Kind::Repeat && child.greed == Greed::Greedy) {
        child.greed = Greed::Possessive;
        canonicalize(child, referenced);
        is_redundant = true;
      }
      is_redundant |= child.kind == Kind::Set;
      break;
    }
    case Kind::Repeat:
      if (tree.min != tree.max) break;
      if (tree.greed == Greed::Lazy || tree.child().kind == Kind::Set) tree.greed = Greed::Greedy;
      is_redundant = tree.min == 1 && tree.greed == Greed::Greedy;
      break;
    default: break;
  }
  if (is_redundant) tree = Tree(std::move(tree.children[0]));
}

}  // namespace tokload::TOKLOAD_DETAIL::regex
