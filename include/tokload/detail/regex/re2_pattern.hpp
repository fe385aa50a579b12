// Spells a Tree in RE2's syntax, with every class written out, since RE2's Unicode is not ours.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "tokload/detail/regex/analysis.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/hex.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

struct Re2Pattern {
  /// A look-ahead that ends the pattern is consumed instead, after an empty group that marks where
  /// the match really ends: \s+(?!\S) becomes \s+()(?:\s|\z). There are no other captures.
  std::string text;
  /// Long stretches that a search reads past the end of its match are made of these.
  CharSet overrun;
};

class Re2Speller {
 public:
  /// Nothing if RE2 cannot give the same matches.
  std::optional<Re2Pattern> spell(const Tree& tree) && {
    if (!write(tree, {true, true})) return std::nullopt;
    return Re2Pattern{std::move(text_), CharSet::of(std::move(overrun_))};
  }

 private:
  /// What comes after a subtree.
  struct After {
    bool is_nothing, cannot_fail;
    const Tree* item = nullptr;  ///< The next item of the same sequence.
  };

  void write(const CharSet& set) {
    const auto write_code = [this](char32_t code) {
      text_ += "\\x{";
      text_ += hex_digits(code, 6, LetterCase::Upper);
      text_ += '}';
    };
    text_ += set.empty() ? "[^\\x00-\\x{10FFFF}" : "[";
    for (const CharRange range : set.ranges()) {
      write_code(range.first);
      text_ += '-';
      write_code(range.last);
    }
    text_ += ']';
  }

  bool write(const Tree& tree, After after) {
    switch (tree.kind) {
      case Kind::Set: write(tree.set); return true;
      case Kind::Sequence: return write_sequence(tree, after);
      case Kind::Alternation:
        for (const Tree& choice : tree.children) {
          text_ += &choice == &tree.child() ? "(?:" : "|";
          if (!write(choice, after)) return false;
        }
        text_ += ')';
        return true;
      case Kind::Repeat: return write_repeat(tree, after);
      case Kind::Atomic: return after.cannot_fail && write(tree.child(), {after.is_nothing, true});
      case Kind::LookAhead: return after.is_nothing && write_look_ahead(tree);
      case Kind::Anchor:
        // RE2's ^ holds after a final line feed, its \b is ASCII, and its texts never continue.
        text_ += tree.anchor == Anchor::TextEnd ? "\\z" : "(?m:$)";
        return tree.anchor == Anchor::TextEnd || tree.anchor == Anchor::LineEnd;
      default: return false;
    }
  }

  bool write_sequence(const Tree& sequence, After after) {
    const std::size_t count = sequence.children.size();
    std::size_t sure_from = count;
    while (sure_from > 0 && cannot_fail(sequence.children[sure_from - 1])) --sure_from;
    for (std::size_t next = 1; next <= count; ++next) {
      const After mine = next == count ? after
                                       : After{false, after.cannot_fail && next >= sure_from,
                                               &sequence.children[next]};
      if (!write(sequence.children[next - 1], mine)) return false;
    }
    return true;
  }

  /// Whether giving characters back could never help, so that possessive and greedy are the same.
  static bool keeps_all(const Tree& repeat, After after) {
    if (after.cannot_fail) return true;
    if (repeat.child().kind != Kind::Set || after.item == nullptr) return false;
    const Tree& item = *after.item;
    if (item.kind == Kind::Anchor) return item.anchor == Anchor::TextEnd;
    const Tree& first = item.kind == Kind::Repeat && item.min > 0 ? item.child() : item;
    return first.kind == Kind::Set && (first.set & repeat.child().set).empty();
  }

  bool write_repeat(const Tree& repeat, After after) {
    // Engines differ on how a loop ends once a turn has matched nothing.
    if (repeat.max > 1 && can_match_empty(repeat.child())) return false;
    if (repeat.greed == Greed::Possessive && !keeps_all(repeat, after)) return false;
    const bool each_turn_is_final = after.cannot_fail && repeat.min <= 1;
    if (repeat.max == kUnbounded &&
        (!after.cannot_fail || looks_ahead_ || repeat.child().kind != Kind::Set)) {
      collect_ranges(repeat, overrun_);
    }
    text_ += "(?:";
    if (!write(repeat.child(), {false, each_turn_is_final})) return false;
    text_ += concat({"){", repeat.min, ",", repeat.max == kUnbounded ? MessagePart("") : repeat.max,
                     repeat.greed == Greed::Lazy ? "}?" : "}"});
    return true;
  }

  bool write_look_ahead(const Tree& look) {
    text_ += "()(?:";
    if (look.negated) {
      if (look.child().kind != Kind::Set) return false;
      write(~look.child().set);
      text_ += "|\\z";
    } else {
      looks_ahead_ = true;
      if (!write(look.child(), {false, true})) return false;
      looks_ahead_ = false;
    }
    text_ += ')';
    return true;
  }

  std::string text_;
  std::vector<CharRange> overrun_;
  bool looks_ahead_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
