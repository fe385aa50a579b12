// Reads a pattern into a canonical Tree.
#pragma once

#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "tokload/detail/regex/canonical.hpp"
#include "tokload/detail/regex/char_parser.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

class Parser : CharParser {
 public:
  Parser(std::string_view pattern, Syntax syntax) : CharParser(pattern, syntax) {
    options_.multi_line = is_like_oniguruma_;
  }

  Result<Tree> parse() && {
    Tree tree = take_alternation(0);
    if (!rest_.empty()) malformed("a ) closes no group");
    TOKLOAD_TRY(status_);
    canonicalize(tree, referenced_);
    return tree;
  }

 private:
  /// Options other than `ignores_case_`.
  struct Options {
    bool dot_matches_all = false, multi_line = false, extended = false;
  };
  struct Group {
    std::string_view name;
    bool is_closed = false, may_be_empty = true;
  };

  Tree take_alternation(std::size_t depth) {
    check_depth(depth);
    Tree choices(Kind::Alternation, take_sequence(depth));
    if (!next_is_one_of("|")) return std::move(choices.children[0]);
    while (take("|")) choices.add(take_sequence(depth));
    return choices;
  }

  TOKLOAD_COLD Tree take_sequence(std::size_t depth) {
    Tree sequence;
    for (skip_comments(); !rest_.empty() && !next_is_one_of("|)"); skip_comments()) {
      Tree item = take_atom(depth);
      // Further quantifiers, as in a{2}{3}, nest without a group. Each counts as several.
      for (std::size_t stacked = 0; take_quantifier(item); stacked += 8)
        check_depth(depth + stacked);
      sequence.add(std::move(item));
    }
    flatten(sequence);  // Case folding looks across plain groups.
    return sequence;
  }

  TOKLOAD_COLD void skip_comments() {
    while (!rest_.empty()) {
      if (take("(?#")) {
        while (!rest_.empty() && !next_is_one_of(")")) take("\\"), take_char();
        take_until(")");
      } else if (options_.extended && next_is_one_of(" \t\n\r\f")) {
        take_char();
      } else if (options_.extended && take("#")) {
        while (!rest_.empty() && !take("\n")) take_char();
      } else {
        break;
      }
    }
  }

  /// {n}, {n,}, {,m} or {n,m}. Any other brace is a literal.
  TOKLOAD_COLD bool take_counts(Tree& repeat) {
    const std::string_view start = rest_;
    if (!take("{")) return false;
    const auto min = take_number(10, rest_.size());
    const bool has_comma = take(",");
    const auto max = has_comma ? take_number(10, rest_.size()) : min;
    if ((!min && !max) || !take("}")) return rest_ = start, false;
    if (std::max(min, max) > limits::kPatternRepeat) {
      refuse(ErrorCode::LimitExceeded, {"a count is above ", limits::kPatternRepeat});
    }
    repeat.min = min.value_or(0);
    repeat.max = max.value_or(kUnbounded);
    // To Oniguruma, {m,n} is a possessive {n,m}, and a + or the ? of {n}? is a further quantifier.
    if (repeat.min > repeat.max) {
      if (!is_like_oniguruma_) malformed("a repeat's counts are reversed");
      std::swap(repeat.min, repeat.max);
      repeat.greed = Greed::Possessive;
    } else if ((has_comma || !is_oniguruma_) && take("?")) {
      repeat.greed = Greed::Lazy;
    } else if (!is_like_oniguruma_ && take("+")) {
      repeat.greed = Greed::Possessive;
    }
    return true;
  }

  /// If a quantifier is next, applies it to `item`.
  bool take_quantifier(Tree& item) {
    skip_comments();
    if (!next_is_one_of("?*+{")) return false;
    Tree repeat(Kind::Repeat);
    if (!next_is_one_of("{")) {
      const char32_t mark = take_char();
      repeat.min = mark == '+' ? 1 : 0;
      repeat.max = mark == '?' ? 1 : kUnbounded;
      repeat.greed = take("?") ? Greed::Lazy : take("+") ? Greed::Possessive : Greed::Greedy;
    } else if (!take_counts(repeat)) {
      return false;
    }
    if (item.kind == Kind::Anchor || item.kind == Kind::LookAhead ||
        item.kind == Kind::LookBehind) {
      malformed("an anchor or a look-around is repeated");
    }
    if (repeat.min == 1 && repeat.max == 1) {
      if (repeat.greed == Greed::Possessive) item = Tree(Kind::Atomic, std::move(item));
      return true;
    }
    repeat.add(Tree(Kind::Sequence, std::move(item)));
    item = std::move(repeat);
    return true;
  }

  TOKLOAD_COLD Tree take_atom(std::size_t depth) {
    if (take("(")) return take_group(depth + 1);
    if (take("\\")) return take_escape();
    if (take(".")) return any_char(options_.dot_matches_all);
    if (take("^")) return anchor(options_.multi_line ? Anchor::LineStart : Anchor::TextStart);
    if (take("$")) return anchor(options_.multi_line ? Anchor::LineEnd : Anchor::TextEnd);
    if (take("[")) {
      auto [set, negated] = take_class(depth + 1);
      if (ignores_case_) set = with_all_cases(set);
      if (ignores_case_ && is_oniguruma_ && !negated) return with_long_folds(set);
      return Tree(negated ? ~set : std::move(set));
    }
    if (Tree nothing; take_quantifier(nothing)) malformed("a quantifier follows nothing");
    return literal(take_char());
  }

  Tree literal(char32_t code) const {
    Tree letter(CharSet(code, code));
    if (ignores_case_) letter.set = unicode::with_all_cases(letter.set);
    letter.caseless = ignores_case_ && is_oniguruma_;
    return letter;
  }

  static Tree any_char(bool line_feed_too) { return Tree(~CharSet::of(line_feed_too ? "" : "\n")); }

  static Tree anchor(Anchor which) {
    Tree tree(Kind::Anchor);
    tree.anchor = which;
    return tree;
  }

  TOKLOAD_COLD Tree take_escape() {
    if (std::optional<CharSet> set = take_class_escape(false)) return Tree(*std::move(set));
    if (take("A")) return anchor(Anchor::TextStart);
    if (take("G")) return anchor(Anchor::SearchStart);
    if (take("z")) return anchor(Anchor::TextEnd);
    if (is_like_oniguruma_ && take("Z")) return anchor(Anchor::LastLineEnd);
    if (next_is_one_of("NO")) return any_char(take_char() == 'O');
    if (next_is_one_of("bB")) {
      Tree boundary = anchor(Anchor::WordBoundary);
      boundary.negated = take_char() == 'B';
      boundary.set = word_chars(false);
      spend(boundary.set.ranges().size());
      return boundary;
    }
    if (take("R")) {
      Tree breaks(Kind::Alternation, literal_tree("\r\n"));
      breaks.add(Tree(CharSet::of("\n\v\f\r\xC2\x85\xE2\x80\xA8\xE2\x80\xA9")));
      return {Kind::Atomic, std::move(breaks)};
    }
    if (take("k<")) return reference_to(find_group(take_until(">")));
    if (take("k'")) return reference_to(find_group(take_until("'")));
    if (next_is_one_of("123456789")) {
      // Past 9, a number that no group has is an octal escape.
      const std::string_view start = rest_;
      const std::uint32_t number = *take_number(10, rest_.size());
      if (number <= 9 || number <= groups_.size()) return reference_to(number);
      rest_ = start;
    }
    if (next_is_one_of(is_like_oniguruma_ ? "gKXyY" : "gKXZ<>")) {
      unsupported("the escape", concat({"\\", rest_.substr(0, 1)}));
    }
    return literal(take_char_escape());
  }

  /// The number of the only group with this name, or 0.
  std::uint32_t find_group(std::string_view name) {
    std::uint32_t found = 0;
    spend(groups_.size());
    for (std::uint32_t at = 0; at < groups_.size(); ++at) {
      if (groups_[at].name != name || name.empty()) continue;
      if (found != 0) return 0;
      found = at + 1;
    }
    return found;
  }

  Tree reference_to(std::uint32_t group) {
    Tree reference(Kind::BackReference);
    reference.group = group;
    if (group == 0 || group > groups_.size() || !groups_[group - 1].is_closed) {
      refuse(ErrorCode::Unsupported, {"a back-reference must name one group that ends before it"});
    } else if (ignores_case_) {
      refuse(ErrorCode::Unsupported, {"a back-reference that ignores case is not supported"});
    } else {
      referenced_[group] = true;
      reference.min = groups_[group - 1].may_be_empty ? 0 : 1;
    }
    return reference;
  }

  /// After "(".
  TOKLOAD_COLD Tree take_group(std::size_t depth) {
    if (take("?:")) return take_body(depth);
    if (take("?>")) return {Kind::Atomic, take_body(depth)};
    for (const std::string_view opener : {"?=", "?!", "?<=", "?<!"}) {
      if (!take(opener)) continue;
      Tree look(opener.size() == 2 ? Kind::LookAhead : Kind::LookBehind, take_body(depth));
      look.negated = opener.back() == '!';
      return look;
    }
    if (take("?<") || (!is_oniguruma_ && take("?P<"))) return take_capture(take_until(">"), depth);
    if (take("?'")) return take_capture(take_until("'"), depth);
    if (take("?")) return take_options(depth);
    if (next_is_one_of("*")) unsupported("the callout", "(*");
    return take_capture({}, depth);
  }

  /// What a group holds, and its ")". Options set inside end there.
  Tree take_body(std::size_t depth) {
    const auto outer = std::make_pair(options_, ignores_case_);
    Tree body = take_alternation(depth);
    if (!take(")")) malformed("a closing ) is missing");
    std::tie(options_, ignores_case_) = outer;
    return body;
  }

  TOKLOAD_COLD Tree take_capture(std::string_view name, std::size_t depth) {
    const std::size_t index = groups_.size();
    groups_.push_back({name});
    referenced_.push_back(false);
    Tree capture(Kind::Capture, take_body(depth));
    capture.group = to_u32(index + 1);
    groups_[index] = {name, true, can_match_empty(capture)};
    return capture;
  }

  /// After "(?": "i-x:...)" or "i-x)".
  TOKLOAD_COLD Tree take_options(std::size_t depth) {
    const auto outer = std::make_pair(options_, ignores_case_);
    const std::string_view start = rest_;
    bool on = true;
    do {
      if (take("-")) {
        on = false;
      } else if (take("i")) {
        ignores_case_ = on;
      } else if (take("x")) {
        options_.extended = on;
      } else if (take(is_oniguruma_ ? "m" : "s")) {
        options_.dot_matches_all = on;
      } else if (!is_oniguruma_ && take("m")) {
        options_.multi_line = on;
      } else {
        unsupported("the group", concat({"(?", start.substr(0, start.size() - rest_.size() + 1)}));
      }
    } while (!rest_.empty() && !next_is_one_of(":)"));

    const bool has_body = take_char() == ':';
    if (!has_body && !is_oniguruma_) return Tree();
    // To Oniguruma, a(?i)b|c is a(?i:b|c). Group 0 keeps case folding from looking across.
    Tree scope(Kind::Capture, has_body ? take_body(depth) : take_alternation(depth));
    std::tie(options_, ignores_case_) = outer;
    return scope;
  }

  Options options_;
  std::vector<Group> groups_;
  std::vector<bool> referenced_{false};
};

TOKLOAD_COLD inline Status check_size(std::string_view pattern) {
  if (pattern.size() <= limits::kPatternBytes) return {};
  return fail(ErrorCode::LimitExceeded, {"it is longer than ", limits::kPatternBytes, " bytes"});
}

/// Errors give the reason alone; the caller knows where the pattern came from.
TOKLOAD_COLD inline Result<Tree> parse(std::string_view pattern, Syntax syntax) {
  TOKLOAD_TRY(check_size(pattern));
  return Parser(pattern, syntax).parse();
}

}  // namespace tokload::TOKLOAD_DETAIL::regex
