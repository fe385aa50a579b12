// Runs a Program over a text, with an explicit stack and a budget of steps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "tokload/detail/regex/program.hpp"
#include "tokload/detail/regex/search.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// The searches of one text.
class Backtracker {
 public:
  Backtracker(const Program& program, std::string_view padded, bool continues)
      : program_(program), text_(padded), budget_(padded.size()), continues_(continues) {}

  /// Finds the first match that starts at or after `from`.
  TOKLOAD_ALWAYS_INLINE Outcome search(std::uint32_t from, Range& match) {
    search_start_ = from;
    if (program_.registers != 0) {
      scratch_.registers.assign(program_.registers, kUnset);
      budget_.left -= program_.registers;
    }
    const Instruction& entry = program_.code[program_.entry];
    for (std::uint32_t at = from;; at = next_start(at)) {
      if (entry.viable.contains(byte_at(at))) {
        budget_.advance_to(at);
        match.begin = at;
        const Outcome outcome = attempt(at, match.end);
        if (outcome != Outcome::NotFound) return outcome;
        // A pattern such as \w+@ would fail from the rest of the run too.
        if (entry.op == Op::Run && entry.max == kUnbounded && program_.failures_repeat) {
          program_.sets[entry.index].skip(text_, at, kUnbounded);
        }
      }
      if (at == text_.size() || program_.starts == Starts::AtFirstPosition) {
        return Outcome::NotFound;
      }
    }
  }

 private:
  static constexpr std::uint32_t kUnset = 0xFFFFFFFF;

  /// What to do on failure. That depends on the instruction that left it:
  ///   Split, Mark   go to its `other`, at `at`
  ///   Run           give back characters before `at`, as far as `bound`
  ///   Save          put `at` back in its register
  /// With kRemember added to the label of a Run: note that it fails from `bound` to `at`.
  struct Frame {
    std::uint32_t label, at, bound;
  };
  static constexpr std::uint32_t kRemember = 0x80000000;

  struct Scratch {
    static constexpr Slot kSlot = Slot::Backtracking;

    Buffer<Frame> stack;
    Buffer<std::uint32_t> registers;

    [[nodiscard]] std::size_t bytes_held() const { return sum_of_bytes(stack, registers); }
  };

  [[nodiscard]] std::uint8_t byte_at(std::uint32_t at) const {
    return at < text_.size() ? byte_of(text_[at]) : kEndOfText;
  }
  /// The size of the character at `at` if there is one and it is in `set`, or else 0.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint32_t match(const FastSet& set,
                                                          std::uint32_t at) const {
    return at < text_.size() ? set.match(text_.data() + at) : 0;
  }
  [[nodiscard]] std::uint32_t char_before(std::uint32_t at) const {
    return to_u32(utf8::char_start(text_, at - 1));
  }

  /// The next place after `at` at which a match could start, or the end of the text.
  [[nodiscard]] std::uint32_t next_start(std::uint32_t at) const {
    if (program_.starts == Starts::AtLines) {
      return to_u32(std::min(text_.find('\n', at), text_.size() - 1) + 1);
    }
    at += utf8::char_size(text_[at]);
    if (program_.first_bytes.contains(byte_at(at))) return at;
    return to_u32(simd::find(text_, at, program_.first_bytes));
  }

  TOKLOAD_ALWAYS_INLINE Outcome attempt(std::uint32_t at, std::uint32_t& end) {
    const Instruction* const code = program_.code.data();
    const FastSet* const sets = program_.sets.data();
    Buffer<Frame>& stack = scratch_.stack;
    stack.clear();
    for (std::uint32_t label = program_.entry;;) {
      const Instruction& step = code[label];
      const std::uint32_t here = std::exchange(label, step.next);
      --budget_.left;
      bool holds = true;
      switch (step.op) {
        case Op::Fail: holds = false; break;
        case Op::Match: end = at; return Outcome::Found;
        case Op::Char: {
          const std::uint32_t size = match(sets[step.index], at);
          holds = size != 0;
          at += size;
          break;
        }
        case Op::CharBefore:
          holds = at != 0 && match(sets[step.index], at = char_before(at)) != 0;
          break;
        case Op::Run: holds = run(step, here, at); break;
        case Op::Peek: holds = (match(sets[step.index], at) != 0) != step.negated; break;
        case Op::Assert: holds = anchor_holds(step, at); break;
        case Op::Switch: label = program_.tables[step.index + byte_at(at)]; break;
        case Op::Split:
        case Op::Mark:
          if (is_exhausted()) return Outcome::Exhausted;
          if (!code[label].viable.contains(byte_at(at))) {
            label = step.other;
          } else if (step.op == Op::Mark || code[step.other].viable.contains(byte_at(at))) {
            stack.push_back({here, at, 0});
          }
          break;
        case Op::Cut: {
          const std::uint32_t opened_at = cut();
          if (step.rewinds) at = opened_at;
          break;
        }
        case Op::Save:
          stack.push_back({here, std::exchange(scratch_.registers[step.index], at), 0});
          break;
        case Op::Progress:
          if (scratch_.registers[step.index] == at) label = step.other;
          break;
        case Op::BackReference: holds = take_reference(step, at); break;
      }
      if (holds) continue;
      if (budget_.left < 0) return Outcome::Exhausted;
      if (!backtrack(label, at)) return Outcome::NotFound;
    }
  }

  [[nodiscard]] bool is_exhausted() const {
    return budget_.left < 0 || scratch_.stack.size() > limits::kRegexChoices;
  }

  TOKLOAD_ALWAYS_INLINE bool run(const Instruction& step, std::uint32_t label, std::uint32_t& at) {
    const std::uint32_t start = at;
    if (step.memo != kMemos && at >= failed_[step.memo].begin && at < failed_[step.memo].end) {
      return false;
    }
    const FastSet& set = program_.sets[step.index];
    const std::uint32_t count = set.skip(text_, at, step.max);
    budget_.left -= count;
    if (count < step.min) return false;

    // If all that follows fails, so would a run from further in: \s+$ need not be quadratic.
    constexpr std::uint32_t kWorthRemembering = 8;
    if (step.memo != kMemos && count >= kWorthRemembering && program_.failures_repeat) {
      scratch_.stack.push_back({label | kRemember, at, start});
    }
    if (step.gives_back && count != step.min) {
      std::uint32_t shortest = start;
      for (std::uint32_t kept = 0; kept < step.min; ++kept) {
        shortest += utf8::char_size(text_[shortest]);
      }
      scratch_.stack.push_back({label, at, shortest});
    }
    return true;
  }

  /// Resumes at the latest open choice, if there is one.
  TOKLOAD_ALWAYS_INLINE bool backtrack(std::uint32_t& label, std::uint32_t& at) {
    for (Buffer<Frame>& stack = scratch_.stack; !stack.empty(); stack.pop_back()) {
      Frame& frame = stack.back();
      const Instruction& step = program_.code[frame.label & ~kRemember];
      if (frame.label >= kRemember) {
        failed_[step.memo] = {frame.bound, frame.at};
      } else if (step.op == Op::Save) {
        scratch_.registers[step.index] = frame.at;
      } else if (step.op == Op::Run) {
        // Continuation bytes are never viable, so this stops at the start of a character.
        const NextBytes& viable = program_.code[step.next].viable;
        for (at = frame.at; at > frame.bound; --budget_.left) {
          if (!viable.contains(byte_of(text_[--at]))) continue;
          frame.at = at;
          label = step.next;
          return true;
        }
      } else {
        label = step.other;
        at = frame.at;
        stack.pop_back();
        return true;
      }
    }
    return false;
  }

  /// Drops the innermost scope's choices, but not what restores registers. Returns its start.
  std::uint32_t cut() {
    Buffer<Frame>& stack = scratch_.stack;
    const auto op_of = [this](const Frame& frame) {
      return program_.code[frame.label & ~kRemember].op;
    };
    Frame* mark = &stack.back();
    while (op_of(*mark) != Op::Mark) --mark;
    const std::uint32_t opened_at = mark->at;
    Frame* kept = mark;
    for (const Frame* frame = mark; program_.registers != 0 && frame != stack.end(); ++frame) {
      if (op_of(*frame) == Op::Save) *kept++ = *frame;
      --budget_.left;
    }
    stack.set_end(kept);
    return opened_at;
  }

  [[nodiscard]] TOKLOAD_NOINLINE bool anchor_holds(const Instruction& step,
                                                   std::uint32_t at) const {
    const std::uint8_t next = byte_at(at);
    switch (step.anchor) {
      case Anchor::TextStart: return at == 0 && !continues_;
      case Anchor::LineStart:
        return at == 0 ? !continues_ : text_[at - 1] == '\n' && next != kEndOfText;
      case Anchor::SearchStart: return at == search_start_;
      case Anchor::TextEnd: return next == kEndOfText;
      case Anchor::LineEnd: return next == kEndOfText || next == '\n';
      case Anchor::LastLineEnd:
        return next == kEndOfText || (next == '\n' && at + 1 == text_.size());
      case Anchor::WordBoundary: break;
    }
    const FastSet& word = program_.sets[step.index];
    const bool after_word = at != 0 && match(word, char_before(at)) != 0;
    return (after_word != (match(word, at) != 0)) != step.negated;
  }

  bool take_reference(const Instruction& step, std::uint32_t& at) {
    const Range group{scratch_.registers[step.index], scratch_.registers[step.index + 1]};
    if (group.end == kUnset || group.size() > text_.size() - at) return false;
    budget_.left -= group.size();
    const char* const rest = text_.data() + std::exchange(at, at + group.size());
    return std::memcmp(rest, text_.data() + group.begin, group.size()) == 0;
  }

  const Program& program_;
  std::string_view text_;
  Budget budget_;
  Borrowed<Scratch> borrowed_;
  Scratch& scratch_ = *borrowed_;
  Range failed_[kMemos] = {};
  std::uint32_t search_start_ = 0;
  bool continues_;
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
