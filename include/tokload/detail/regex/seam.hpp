// What a pattern can do at the place between two given characters, read off its tree.
#pragma once

#include <algorithm>

#include "tokload/detail/regex/analysis.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// Whether `code` is in any set of the tree.
inline bool mentions(const Tree& tree, char32_t code) {
  return (tree.kind == Kind::Set && tree.set.contains(code)) ||
         std::any_of(tree.children.begin(), tree.children.end(),
                     [code](const Tree& child) { return mentions(child, code); });
}

/// Whether the tree has \A or ^.
inline bool has_start_anchor(const Tree& tree) {
  return (tree.kind == Kind::Anchor &&
          (tree.anchor == Anchor::TextStart || tree.anchor == Anchor::LineStart)) ||
         std::any_of(tree.children.begin(), tree.children.end(), has_start_anchor);
}

/// Every answer errs on the side of "it may".
class SeamAnalysis {
 public:
  SeamAnalysis(const Tree& pattern, char32_t left, char32_t right)
      : pattern_(pattern), left_(left), right_(right) {}

  /// If not, the matches in a text are those in the part up to the seam and those in the part that
  /// continues from it, but for an empty match at the seam itself.
  [[nodiscard]] bool sees_across() const {
    const Span<const Tree> choices = parts_of(pattern_, Kind::Alternation);
    return std::any_of(choices.begin(), choices.end(), [this](const Tree& choice) {
      const Reach reach = reach_of(choice);
      return reach.crosses || (reach.sees_left && (reach.sees_right || reach.passes));
    });
  }

  // Whether the left character ends a match, and the right one starts one. For a pattern that does
  // not see across, and cannot match nothing.
  [[nodiscard]] bool may_take_left() const { return reach_of(pattern_).takes_left; }
  [[nodiscard]] bool must_take_left() const { return always_matches(pattern_, left_); }
  [[nodiscard]] bool may_take_right() const { return reach_of(pattern_).sees_right; }
  [[nodiscard]] bool must_take_right() const { return always_matches(pattern_, right_); }

 private:
  /// What a part of the pattern may do.
  struct Reach {
    bool passes = true;       ///< Match without taking a character.
    bool takes_left = false;  ///< End by taking the left character.
    bool sees_left = false;   ///< Starting at the seam, tell the left character from no text.
    bool sees_right = false;  ///< Starting at the seam, tell the right character from no text.
    bool crosses = false;     ///< Take the left character, and then see the right one.
  };

  static Reach then(const Reach& a, const Reach& b) {
    return {a.passes && b.passes, b.takes_left || (b.passes && a.takes_left),
            a.sees_left || (a.passes && b.sees_left), a.sees_right || (a.passes && b.sees_right),
            a.crosses || b.crosses || (a.takes_left && b.sees_right)};
  }

  static Reach either(const Reach& a, const Reach& b) {
    return {a.passes || b.passes, a.takes_left || b.takes_left, a.sees_left || b.sees_left,
            a.sees_right || b.sees_right, a.crosses || b.crosses};
  }

  [[nodiscard]] TOKLOAD_COLD Reach reach_of(const Tree& tree) const {
    Reach reach;
    switch (tree.kind) {
      case Kind::Set: return {false, tree.set.contains(left_), false, tree.set.contains(right_)};
      case Kind::Anchor: return reach_of_anchor(tree);
      case Kind::Sequence:
        for (const Tree& item : tree.children) reach = then(reach, reach_of(item));
        return reach;
      case Kind::Alternation:
        reach.passes = false;
        for (const Tree& choice : tree.children) reach = either(reach, reach_of(choice));
        return reach;
      case Kind::Repeat:
        reach = reach_of(tree.child());
        if (tree.max > 1) reach = then(reach, either(reach, {}));
        return tree.min == 0 ? either(reach, {}) : reach;
      case Kind::LookAhead:
        reach = reach_of(tree.child());
        return {true, false, reach.sees_left, reach.sees_right, reach.crosses};
      case Kind::LookBehind:
        // It may end at the seam, or start there when it is tried further on.
        reach = reach_of(tree.child());
        return {true, false, reach.takes_left || reach.sees_left, reach.sees_right,
                reach.crosses || (reach.sees_left && reach.sees_right)};
      case Kind::BackReference:
        reach = {true, mentions(pattern_, left_), false, mentions(pattern_, right_)};
        return then(reach, reach);
      case Kind::Atomic:
      case Kind::Capture: break;
    }
    return reach_of(tree.child());
  }

  [[nodiscard]] Reach reach_of_anchor(const Tree& tree) const {
    Reach reach;
    switch (tree.anchor) {
      case Anchor::TextStart: break;  // It does not hold where a text continues another.
      case Anchor::LineStart: reach.sees_left = left_ == '\n'; break;
      case Anchor::SearchStart: reach.sees_left = true; break;
      case Anchor::LineEnd: reach.sees_right = right_ != '\n'; break;
      case Anchor::TextEnd:
      case Anchor::LastLineEnd: reach.sees_right = true; break;
      case Anchor::WordBoundary:
        reach.sees_left = tree.set.contains(left_);
        reach.sees_right = tree.set.contains(right_);
    }
    return reach;
  }

  /// Whether `tree` matches wherever `first` stands, whatever is around it.
  [[nodiscard]] TOKLOAD_COLD bool always_matches(const Tree& tree, char32_t first) const {
    const auto matches = [&](const Tree& part) { return always_matches(part, first); };
    switch (tree.kind) {
      case Kind::Set: return tree.set.contains(first);
      case Kind::Alternation:
        return std::any_of(tree.children.begin(), tree.children.end(), matches);
      case Kind::Repeat: return tree.min <= 1 && tree.max != 0 && matches(tree.child());
      case Kind::Atomic:
      case Kind::Capture: return matches(tree.child());
      case Kind::Sequence:
        for (auto item = tree.children.begin(); item != tree.children.end(); ++item) {
          if (matches(*item) && std::all_of(item + 1, tree.children.end(), cannot_fail))
            return true;
          if (!gives_way(*item, first)) return false;
        }
        return false;
      default: return false;
    }
  }

  /// Whether `item` can match before `first` and leave it to the next item.
  [[nodiscard]] bool gives_way(const Tree& item, char32_t first) const {
    if (item.kind == Kind::LookAhead && item.child().kind == Kind::Set) {
      return item.child().set.contains(first) != item.negated;
    }
    if (item.kind != Kind::Repeat || item.min != 0) return false;
    return item.greed != Greed::Possessive ||
           !SeamAnalysis(pattern_, first, first).reach_of(item).sees_right;
  }

  const Tree& pattern_;
  char32_t left_, right_;
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
