// Matches a pattern against a text that is still being written.
//
// This is a backtracker that can pause. Where it would look past the end of the text so far, it
// keeps its state and waits. It thus takes the same steps however the text is split, and never
// starts over.
#pragma once

#include <optional>
#include <vector>

#include "tokload/detail/chat/reply/pattern.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// The work that reading a reply may still do. Each byte of the reply adds to it.
struct Steps {
  std::int64_t left = limits::kReplySteps;

  bool spend(std::size_t count) { return (left -= static_cast<std::int64_t>(count)) >= 0; }
  [[nodiscard]] bool ran_out() const { return left < 0; }
};

inline constexpr std::uint32_t kNoPlace = 0xFFFFFFFF;

/// Whole characters of UTF-8, to which more may be added unless they are final.
struct Subject {
  std::string_view text;
  bool is_final = true;
  std::uint32_t search_start = 0;  ///< Where \G holds.

  [[nodiscard]] std::uint8_t byte_at(std::uint32_t at) const {
    return at < text.size() ? byte_of(text[at]) : regex::kEndOfText;
  }
  [[nodiscard]] bool is_unknown_at(std::uint32_t at) const {
    return at >= text.size() && !is_final;
  }
  [[nodiscard]] std::uint32_t next_char(std::uint32_t at) const {
    return at + (at < text.size() ? utf8::char_size(text[at]) : 1);
  }
  /// The size of the character at `at` if there is one and it is in `set`, or else 0.
  [[nodiscard]] std::uint32_t size_in(const regex::FastSet& set, std::uint32_t at) const {
    return at < text.size() ? set.match(&text[at]) : 0;
  }
};

enum class Verdict : std::uint8_t { No, Yes, Wait };

/// The attempts of one pattern on one text. Once the steps run out, every verdict is No.
class Matcher {
 public:
  explicit Matcher(const Pattern& pattern) : pattern_(&pattern) {}

  [[nodiscard]] const Pattern& pattern() const { return *pattern_; }

  /// Whether the pattern matches at `begin`. After Wait, the next call takes up the same attempt.
  Verdict match(const Subject& subject, std::uint32_t begin, Steps& steps) {
    if (!is_waiting_) start(begin);
    Verdict verdict = Verdict::Yes;
    while (label_ != regex::Program::kMatch && verdict == Verdict::Yes) {
      verdict = execute(subject, steps);
      if (verdict == Verdict::No && backtrack(subject, steps)) verdict = Verdict::Yes;
      if (stack_.size() > limits::kRegexChoices) steps.left = -1;
      if (verdict != Verdict::Wait && !steps.spend(1)) verdict = Verdict::No;
    }
    is_waiting_ = verdict == Verdict::Wait;
    return verdict;
  }
  void abandon() { is_waiting_ = false; }

  /// After Yes: where the match ends, and what a group took, if it had a part in the match.
  [[nodiscard]] std::uint32_t end() const { return at_; }
  [[nodiscard]] std::optional<Range> captured(const Pattern::Group& group) const {
    const Range range{registers_[group.first_register], registers_[group.first_register + 1]};
    return range.end != kNoPlace && range.begin <= range.end ? std::optional(range) : std::nullopt;
  }

 private:
  using Op = regex::Op;
  using Instruction = regex::Instruction;

  /// What to do if the rest of the pattern fails.
  struct Choice {
    enum Kind : std::uint8_t {
      Branch,    ///< Go to the instruction's `other`.
      Scope,     ///< The same, for the Mark that a Cut closes.
      Restore,   ///< Put `at` back in the instruction's register.
      GiveBack,  ///< End a greedy run before `at`, but not before `bound`.
      TakeMore,  ///< Go on from `at` with a lazy run that started at `bound`.
      Remember,  ///< Note that the run fails from anywhere between `bound` and `at`.
    };
    Kind kind;
    std::uint32_t label, at, bound;
  };

  static Verdict verdict_of(bool holds) { return holds ? Verdict::Yes : Verdict::No; }
  [[nodiscard]] const Instruction& code(std::uint32_t label) const {
    return pattern_->program().code[label];
  }
  [[nodiscard]] const regex::FastSet& set_of(const Instruction& step) const {
    return pattern_->program().sets[step.index];
  }

  void start(std::uint32_t begin) {
    label_ = pattern_->program().entry;
    at_ = begin;
    run_start_ = kNoPlace;
    stack_.clear();
    registers_.assign(pattern_->program().registers, kNoPlace);
  }

  /// Runs one instruction. Yes means that the attempt goes on.
  Verdict execute(const Subject& subject, Steps& steps) {
    const Instruction& step = code(label_);
    const bool looks_ahead = step.op != Op::Fail && step.op != Op::Save && step.op != Op::Cut &&
                             step.op != Op::Progress && step.op != Op::CharBefore;
    if (looks_ahead && subject.is_unknown_at(at_)) return Verdict::Wait;

    std::uint32_t next = step.next;
    Verdict verdict = Verdict::Yes;
    switch (step.op) {
      case Op::Fail:
      case Op::Match: return Verdict::No;
      case Op::Char: {
        const std::uint32_t size = subject.size_in(set_of(step), at_);
        if (size == 0) return Verdict::No;
        at_ += size;
        break;
      }
      case Op::CharBefore:
        if (at_ == 0) return Verdict::No;
        at_ = to_u32(utf8::char_start(subject.text, at_ - 1));
        [[fallthrough]];
      case Op::Peek:
        verdict = verdict_of((subject.size_in(set_of(step), at_) != 0) != step.negated);
        break;
      case Op::Run: verdict = run_greedily(subject, step, steps); break;
      case Op::Assert: verdict = anchor_holds(subject, step); break;
      case Op::Switch: next = pattern_->program().tables[step.index + subject.byte_at(at_)]; break;
      case Op::Split:
      case Op::Mark:
        if (is_lazy_run(step)) {
          verdict = run_lazily(subject, step, steps);
        } else {
          next = choose(step, subject.byte_at(at_));
        }
        break;
      case Op::Cut: close_scope(step, steps); break;
      case Op::Save:
        stack_.push_back({Choice::Restore, label_, std::exchange(registers_[step.index], at_), 0});
        break;
      case Op::Progress: next = registers_[step.index] == at_ ? step.other : next; break;
      case Op::BackReference: verdict = take_again(subject, step, steps); break;
    }
    if (verdict == Verdict::Yes) label_ = next;
    return verdict;
  }

  std::uint32_t choose(const Instruction& step, std::uint8_t byte) {
    if (!code(step.next).viable.contains(byte)) return step.other;
    if (step.op == Op::Mark || code(step.other).viable.contains(byte))
      stack_.push_back({step.op == Op::Mark ? Choice::Scope : Choice::Branch, label_, at_, 0});
    return step.next;
  }

  /// Starts a run unless one is under way. False if it is known to fail from here, which keeps
  /// `\s*x` and `(?=.*?x)` linear when they are tried at every position.
  bool enter_run() {
    if (run_start_ != kNoPlace) return true;
    if (at_ >= failed_stretch().begin && at_ < failed_stretch().end) return false;
    run_start_ = at_;
    run_count_ = 0;
    return true;
  }
  [[nodiscard]] Range failed_stretch() const {
    return label_ < failed_.size() ? failed_[label_] : Range{kNoPlace, kNoPlace};
  }
  [[nodiscard]] bool is_worth_remembering(Range run) const {
    return run.size() >= 8 && pattern_->failures_repeat();
  }
  void remember(std::uint32_t label, Range run) {
    failed_.resize(pattern_->program().code.size(), {kNoPlace, kNoPlace});
    failed_[label] = run;
  }

  Verdict run_greedily(const Subject& subject, const Instruction& step, Steps& steps) {
    if (!enter_run()) return Verdict::No;
    const std::uint32_t count = set_of(step).skip(subject.text, at_, step.max - run_count_);
    steps.spend(count);
    run_count_ += count;
    if (run_count_ < step.max && subject.is_unknown_at(at_)) return Verdict::Wait;

    std::uint32_t shortest = std::exchange(run_start_, kNoPlace);
    if (run_count_ < step.min) return Verdict::No;
    if (step.max == regex::kUnbounded && is_worth_remembering({shortest, at_}))
      stack_.push_back({Choice::Remember, label_, at_, shortest});
    if (!step.gives_back) return Verdict::Yes;
    for (std::uint32_t kept = 0; kept < step.min; ++kept) shortest = subject.next_char(shortest);
    stack_.push_back({Choice::GiveBack, label_, at_, shortest});
    return Verdict::Yes;
  }

  /// Whether `step` heads a loop such as `.*?`.
  [[nodiscard]] bool is_lazy_run(const Instruction& step) const {
    return step.op == Op::Split && code(step.other).op == Op::Char &&
           code(step.other).next == label_;
  }

  Verdict run_lazily(const Subject& subject, const Instruction& step, Steps& steps) {
    if (!enter_run()) return Verdict::No;
    const regex::FastSet& set = set_of(code(step.other));
    const regex::NextBytes& exits = code(step.next).viable;
    const std::uint32_t from = at_;
    const Range failed = failed_stretch();
    std::uint32_t size = 0;
    while (at_ != failed.begin && (size = subject.size_in(set, at_)) != 0 &&
           !exits.contains(subject.byte_at(at_)))
      at_ += size;
    steps.spend(at_ - from);
    if (subject.is_unknown_at(at_)) return Verdict::Wait;

    const std::uint32_t start = std::exchange(run_start_, kNoPlace);
    if (at_ == failed.begin) return remember(label_, {start, failed.end}), Verdict::No;
    if (size != 0) {
      stack_.push_back({Choice::TakeMore, label_, at_ + size, start});
    } else if (is_worth_remembering({start, at_})) {
      stack_.push_back({Choice::Remember, label_, at_, start});
    }
    return Verdict::Yes;
  }

  /// Goes back to the latest open choice, if there is one.
  bool backtrack(const Subject& subject, Steps& steps) {
    while (!stack_.empty()) {
      const Choice choice = stack_.back();
      stack_.pop_back();
      const Instruction& step = code(choice.label);
      at_ = choice.at;
      switch (choice.kind) {
        case Choice::Branch:
        case Choice::Scope: label_ = step.other; return true;
        case Choice::TakeMore: label_ = choice.label, run_start_ = choice.bound; return true;
        case Choice::Restore: registers_[step.index] = choice.at; break;
        case Choice::Remember: remember(choice.label, {choice.bound, choice.at}); break;
        case Choice::GiveBack:
          // No continuation byte is viable, so this stops at the start of a character.
          while (at_ > choice.bound && steps.spend(1)) {
            if (!code(step.next).viable.contains(subject.byte_at(--at_))) continue;
            stack_.push_back({choice.kind, choice.label, at_, choice.bound});
            label_ = step.next;
            return true;
          }
      }
    }
    return false;
  }

  /// Drops the choices of the innermost scope, but for those that restore a register.
  void close_scope(const Instruction& cut, Steps& steps) {
    auto scope = stack_.end() - 1;
    while (scope->kind != Choice::Scope) --scope;
    if (cut.rewinds) at_ = scope->at;
    steps.spend(static_cast<std::size_t>(stack_.end() - scope));
    const auto is_dropped = [](const Choice& choice) { return choice.kind != Choice::Restore; };
    stack_.erase(std::remove_if(scope, stack_.end(), is_dropped), stack_.end());
  }

  /// Python's dialect has no anchor that looks further ahead than one character.
  [[nodiscard]] Verdict anchor_holds(const Subject& subject, const Instruction& step) const {
    using regex::Anchor;
    if (step.anchor == Anchor::SearchStart) return verdict_of(at_ == subject.search_start);
    if (step.anchor == Anchor::TextStart || step.anchor == Anchor::LineStart) {
      return verdict_of(at_ == 0 ||
                        (step.anchor == Anchor::LineStart && subject.text[at_ - 1] == '\n'));
    }
    if (step.anchor != Anchor::WordBoundary) {
      return verdict_of(at_ == subject.text.size() ||
                        (step.anchor == Anchor::LineEnd && subject.text[at_] == '\n'));
    }
    const bool after_word =
        at_ != 0 && set_of(step).contains(utf8::decode_before(subject.text, at_).code);
    return verdict_of((after_word != (subject.size_in(set_of(step), at_) != 0)) != step.negated);
  }

  Verdict take_again(const Subject& subject, const Instruction& step, Steps& steps) {
    const std::optional<Range> group = captured({{}, step.index});
    if (!group) return Verdict::No;
    if (group->size() > subject.text.size() - at_ && !subject.is_final) return Verdict::Wait;
    steps.spend(group->size());
    const std::string_view taken = subject.text.substr(group->begin, group->size());
    if (!starts_with(subject.text.substr(at_), taken)) return Verdict::No;
    at_ += group->size();
    return Verdict::Yes;
  }

  const Pattern* pattern_;
  std::uint32_t label_ = 0, at_ = 0;
  std::uint32_t run_start_ = kNoPlace, run_count_ = 0;  ///< Of a run that is under way.
  bool is_waiting_ = false;
  std::vector<Choice> stack_;
  std::vector<std::uint32_t> registers_;
  std::vector<Range> failed_;  ///< For each run, the last stretch from which it failed.
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
