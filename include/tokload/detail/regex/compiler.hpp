// Compiles a Tree to a Program. It works from the end of the pattern to the start, so each
// instruction knows what follows it, and choices that cannot matter are never kept.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "tokload/api/limits.hpp"
#include "tokload/detail/regex/program.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

class Compiler {
 public:
  Result<Program> compile(const Tree& tree) && {
    add(Op::Fail, Program::kFail, NextBytes());
    instruction(add(Op::Match, Program::kFail, NextBytes::all())).certain = true;
    program_.entry = emit(tree, Program::kMatch);
    TOKLOAD_TRY(status_);
    program_.failures_repeat &= program_.registers == 0;
    program_.starts = starts_of(tree);
    for (unsigned byte = 0; byte < 256; ++byte) {
      if (viable(program_.entry).contains(byte)) {
        program_.first_bytes.add(static_cast<std::uint8_t>(byte));
      }
    }
    return std::move(program_);
  }

 private:
  using Label = std::uint32_t;

  /// Valid until the next `add`.
  Instruction& instruction(Label label) { return program_.code[label]; }
  [[nodiscard]] NextBytes viable(Label label) const { return program_.code[label].viable; }
  [[nodiscard]] bool certain(Label label) const { return program_.code[label].certain; }

  void refuse(std::string_view what) {
    if (status_) status_ = fail(ErrorCode::Unsupported, {what, " is not supported"});
  }
  void spend(std::size_t ranges) {
    if ((spent_ += ranges) <= limits::kPatternRanges || !status_) return;
    status_ = fail(ErrorCode::LimitExceeded, {"its counted groups expand to too large a program"});
  }

  TOKLOAD_COLD TOKLOAD_NOINLINE Label add(Op op, Label next, const NextBytes& bytes,
                                          std::uint32_t index = 0) {
    spend(sizeof(Instruction) / sizeof(CharRange));
    Instruction& added = program_.code.emplace_back();
    added.op = op;
    added.next = next;
    added.viable = bytes;
    added.index = index;
    return to_u32(program_.code.size() - 1);
  }

  Label add_choice(Op op, Label first, Label second) {
    const Label choice = add(op, first, viable(first) | viable(second));
    instruction(choice).other = second;
    instruction(choice).certain = op == Op::Split && (certain(first) || certain(second));
    return choice;
  }

  TOKLOAD_COLD Label add_cut(Label next, bool rewinds = false) {
    const Label cut = add(Op::Cut, next, NextBytes::all());
    instruction(cut).certain = true;
    instruction(cut).rewinds = rewinds;
    return cut;
  }

  TOKLOAD_COLD std::uint32_t add_set(const CharSet& set) {
    constexpr std::size_t kShared = 64;  // Bounds the search for an equal set.
    spend(set.ranges().size());
    std::vector<FastSet>& sets = program_.sets;
    for (std::size_t at = sets.size() - std::min(sets.size(), kShared); at < sets.size(); ++at) {
      if (sets[at].chars() == set) return to_u32(at);
    }
    sets.emplace_back(set);
    spend(sets.back().bitmap_bytes() / sizeof(CharRange));
    return to_u32(sets.size() - 1);
  }

  /// The first of the two registers that hold a group's bounds.
  TOKLOAD_COLD std::uint32_t registers_of(std::uint32_t group) {
    if (group_registers_.size() <= group) group_registers_.resize(group + 1, kUnbounded);
    if (group_registers_[group] == kUnbounded) {
      group_registers_[group] = std::exchange(program_.registers, program_.registers + 2);
    }
    return group_registers_[group];
  }

  /// Returns where to start in order to match `tree` and then go on at `next`.
  TOKLOAD_COLD Label emit(const Tree& tree, Label next) {
    spend(1);
    if (!status_) return Program::kFail;
    const bool commits = tree.kind == Kind::Atomic || tree.greed == Greed::Possessive;
    if (backwards_ && (commits || tree.group != 0)) {
      refuse("an atomic group, a possessive repeat or a back-reference in a look-behind");
    }
    switch (tree.kind) {
      case Kind::Set:
        if (backwards_) return add(Op::CharBefore, next, NextBytes::all(), add_set(tree.set));
        return add(Op::Char, next, NextBytes(tree.set), add_set(tree.set));
      case Kind::Sequence:
        for (std::size_t at = 0, count = tree.children.size(); at < count; ++at) {
          next = emit(tree.children[backwards_ ? at : count - 1 - at], next);
        }
        return next;
      case Kind::Alternation: return emit_alternation(tree, next);
      case Kind::Repeat:
        if (tree.child().kind == Kind::Set && tree.greed != Greed::Lazy && !backwards_) {
          return emit_run(tree, next);
        }
        if (!commits) return emit_repeat(tree, next);
        return add_choice(Op::Mark, emit_repeat(tree, add_cut(next)), Program::kFail);
      case Kind::Atomic:
        return add_choice(Op::Mark, emit(tree.child(), add_cut(next)), Program::kFail);
      case Kind::LookAhead:
      case Kind::LookBehind: return emit_look(tree, next);
      case Kind::Anchor: return emit_anchor(tree, next);
      case Kind::Capture: {
        const std::uint32_t start = registers_of(tree.group);
        const Label body = emit(tree.child(), add(Op::Save, next, viable(next), start + 1));
        return add(Op::Save, body, viable(body), start);
      }
      case Kind::BackReference:
        return add(Op::BackReference, next, NextBytes::all(), registers_of(tree.group));
    }
    return Program::kFail;
  }

  /// The next byte picks a chain of Splits through just those choices that can start with it.
  TOKLOAD_COLD Label emit_alternation(const Tree& tree, Label next) {
    if (tree.children.size() == 2) {
      const Label second = emit(tree.children[1], next);
      return add_choice(Op::Split, emit(tree.child(), next), second);
    }
    const Label jump = add(Op::Switch, Program::kFail, NextBytes());
    std::array<Label, 256> chains{};
    for (std::size_t at = tree.children.size(); at-- > 0;) {
      const Label choice = emit(tree.children[at], next);
      const NextBytes bytes = viable(choice);
      const Label first_split = to_u32(program_.code.size());
      for (unsigned byte = 0; byte < 256; ++byte) {
        if (!bytes.contains(byte)) continue;
        Label& chain = chains[byte];
        // Bytes that shared a chain go on sharing one.
        Label split = first_split;
        while (split < program_.code.size() && instruction(split).other != chain) ++split;
        if (chain != Program::kFail && split == program_.code.size()) {
          add_choice(Op::Split, choice, chain);
        }
        chain = chain == Program::kFail ? choice : split;
      }
      instruction(jump).viable = viable(jump) | bytes;
      instruction(jump).certain |= certain(choice);
    }
    instruction(jump).index = to_u32(program_.tables.size());
    program_.tables.insert(program_.tables.end(), chains.begin(), chains.end());
    spend(sizeof chains / sizeof(CharRange));
    return jump;
  }

  Label emit_run(const Tree& repeat, Label next) {
    const CharSet& set = repeat.child().set;
    const NextBytes mine(set);
    const Label label =
        add(Op::Run, next, repeat.min == 0 ? mine | viable(next) : mine, add_set(set));
    Instruction& run = instruction(label);
    run.min = repeat.min;
    run.max = repeat.max;
    run.certain = repeat.min == 0 && certain(next);
    run.gives_back = repeat.greed == Greed::Greedy && repeat.min != repeat.max && !certain(next) &&
                     !(mine & viable(next)).empty();
    if (repeat.max == kUnbounded && !certain(next) && memos_ < kMemos) run.memo = memos_++;
    return label;
  }

  /// Counted repeats are written out.
  TOKLOAD_COLD Label emit_repeat(const Tree& repeat, const Label exit) {
    const bool is_loop = repeat.max == kUnbounded;
    if ((is_loop ? repeat.min : repeat.max) > 1 && can_match_empty(repeat.child())) {
      // Oniguruma's answer depends on the size of its own byte code.
      refuse("a counted repeat of a group that can match nothing");
    }
    Label next = is_loop ? emit_loop(repeat, exit) : exit;
    for (std::uint32_t count = repeat.min; !is_loop && count < repeat.max && status_; ++count) {
      const Label body = emit(repeat.child(), next);
      next = repeat.greed == Greed::Lazy ? add_choice(Op::Split, exit, body)
                                         : add_choice(Op::Split, body, exit);
    }
    for (std::uint32_t count = is_loop ? 1 : 0; count < repeat.min && status_; ++count) {
      next = emit(repeat.child(), next);
    }
    return next;
  }

  /// x* if the minimum is 0, or else x+.
  TOKLOAD_COLD Label emit_loop(const Tree& repeat, Label exit) {
    const bool is_lazy = repeat.greed == Greed::Lazy;
    const bool may_stall = can_match_empty(repeat.child());
    // If nothing after the loop can fail, each turn is final, and memory stays constant.
    const bool commits = certain(exit) && !is_lazy && !may_stall;
    const Label head = add(commits ? Op::Mark : Op::Split, Program::kFail, NextBytes::all());
    instruction(head).certain = certain(exit);

    Label body;
    if (may_stall) {
      if (contains(repeat, Kind::Capture)) refuse("a capture in a loop that can match nothing");
      const std::uint32_t turn_start = program_.registers++;
      const Label progress = add(Op::Progress, head, NextBytes::all(), turn_start);
      instruction(progress).other = exit;
      body = emit(repeat.child(), progress);
      body = add(Op::Save, body, viable(body), turn_start);
    } else {
      body = emit(repeat.child(), commits ? add_cut(head) : head);
    }
    instruction(head).next = is_lazy ? exit : body;
    instruction(head).other = is_lazy ? body : exit;
    instruction(head).viable = viable(body) | viable(exit);
    if (repeat.min == 0) return head;
    return commits ? add_choice(Op::Mark, body, Program::kFail) : body;
  }

  TOKLOAD_COLD Label emit_look(const Tree& look, Label next) {
    const Tree& child = look.child();
    if (look.kind == Kind::LookAhead && child.kind == Kind::Set) {
      NextBytes bytes(look.negated ? ~child.set : child.set);
      if (look.negated) bytes.add(kEndOfText);
      const Label peek = add(Op::Peek, next, bytes & viable(next), add_set(child.set));
      instruction(peek).negated = look.negated;
      return peek;
    }
    if (look.kind == Kind::LookBehind && has_word_boundary(child) &&
        (contains(child, Kind::Repeat) || contains(child, Kind::Alternation))) {
      // Oniguruma hides part of the text from it.
      refuse("a word boundary in a look-behind of varying length");
    }
    if (backwards_ && look.kind == Kind::LookBehind && can_match_empty(child)) {
      // Oniguruma simplifies it wrongly.
      refuse("a look-behind that can match nothing, inside another,");
    }
    const bool outer = std::exchange(backwards_, look.kind == Kind::LookBehind);
    const Label body = emit(child, add_cut(look.negated ? Program::kFail : next, true));
    backwards_ = outer;
    const Label mark = add_choice(Op::Mark, body, look.negated ? next : Program::kFail);
    instruction(mark).viable = look.negated ? viable(next) : viable(next) & viable(body);
    return mark;
  }

  Label emit_anchor(const Tree& tree, Label next) {
    NextBytes bytes = NextBytes::all();
    if (tree.anchor == Anchor::TextEnd || tree.anchor == Anchor::LineEnd ||
        tree.anchor == Anchor::LastLineEnd) {
      bytes = NextBytes();
      bytes.add(kEndOfText);
      if (tree.anchor != Anchor::TextEnd) bytes.add('\n');
    }
    if (tree.anchor == Anchor::SearchStart) program_.failures_repeat = false;
    const Label label = add(Op::Assert, next, bytes & viable(next), add_set(tree.set));
    instruction(label).anchor = tree.anchor;
    instruction(label).negated = tree.negated;
    return label;
  }

  Program program_;
  Status status_;
  std::vector<std::uint32_t> group_registers_;
  std::size_t spent_ = 0;
  std::uint8_t memos_ = 0;
  bool backwards_ = false;  ///< Inside a look-behind, which is matched from right to left.
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
