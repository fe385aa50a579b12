// Follows a cut in a text through the pre-tokenizers. A stage lets it pass if the pieces of the
// whole text are then still those of its two parts, but that the pieces beside the cut may be one.
#pragma once

#include <variant>
#include <vector>

#include "tokload/detail/regex/seam.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/stages/pre_tokenizers/metaspace.hpp"
#include "tokload/detail/stages/pre_tokenizers/split.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The characters beside a cut, as the next stage sees them.
struct Seam {
  /// Whether, in the whole text, they are in one piece.
  enum class State : std::uint8_t { Joined, Either, Apart };

  char32_t left, right;
  State state = State::Joined;
  bool right_is_dropped = false;
  bool is_spelled = false;  ///< In the byte alphabet, which leaves no trace of what was dropped.

  /// Whether the whole text may start a piece where the second part only continues one. A stage
  /// that treats the start of a piece specially would then tell them apart.
  [[nodiscard]] bool may_start_piece() const {
    return state != State::Joined && (!right_is_dropped || is_spelled);
  }
};

/// Split, and every stage that is a Split by some pattern.
struct SplitRule {
  regex::Tree pattern;
  spec::Behavior behavior;
  bool invert = false;

  bool lets_pass(Seam& seam) const {
    using State = Seam::State;
    if (seam.may_start_piece() && regex::has_start_anchor(pattern)) return false;
    if (seam.right_is_dropped) return true;
    const regex::SeamAnalysis analysis(pattern, seam.left, seam.right);
    if (seam.state != State::Apart && analysis.sees_across()) return false;

    const bool removes = behavior == spec::Behavior::Removed;
    if (regex::can_match_empty(pattern)) {
      if (seam.state == State::Apart) return true;
      seam.state = State::Either;
      return removes || behavior == spec::Behavior::Isolated;
    }

    // Try each way in which the two characters can be in matches or between them.
    const bool left_can[] = {!analysis.must_take_left(), analysis.may_take_left()};
    const bool right_can[] = {!analysis.must_take_right(), analysis.may_take_right()};
    bool may_join = false, may_part = false;
    for (const bool left : {false, true}) {
      for (const bool right : {false, true}) {
        if (!left_can[left] || !right_can[right]) continue;
        const bool joins = left || right ? Split::joins(behavior, left != invert, right != invert)
                                         : !(removes && invert);
        (joins ? may_join : may_part) = true;
      }
    }
    if (may_part && seam.state != State::Apart)
      seam.state = may_join ? State::Either : State::Apart;
    seam.right_is_dropped = removes && !right_can[invert];
    return true;
  }
};

/// Metaspace, and ByteLevel's prefix space.
struct MarkRule {
  Metaspace::Options options;

  bool lets_pass(Seam& seam) const {
    const char32_t mark = utf8::decode(options.mark.data()).code;
    for (char32_t* side : {&seam.left, &seam.right}) {
      if (!options.source.empty() && *side == utf8::decode(options.source.data()).code)
        *side = mark;
    }
    const bool is_marked = seam.right == mark && !seam.is_spelled;
    if (options.prepend == spec::Metaspace::Prepend::Always && seam.may_start_piece() && !is_marked)
      return false;
    if (options.split && seam.right == mark) seam.state = Seam::State::Apart;
    return true;
  }
};

/// ByteLevel's respelling.
struct SpellRule {
  static bool lets_pass(Seam& seam) {
    char bytes[4];
    seam.left = kByteAlphabet.char_of[byte_of(bytes[utf8::encode(seam.left, bytes) - 1])];
    utf8::encode(seam.right, bytes);
    seam.right = kByteAlphabet.char_of[byte_of(bytes[0])];
    seam.is_spelled = true;
    return true;
  }
};

/// A stage whose cuts depend on the whole of a piece.
struct WholePieceRule {
  static bool lets_pass(const Seam& seam) { return seam.state == Seam::State::Apart; }
};

using SeamRule = std::variant<SplitRule, MarkRule, SpellRule, WholePieceRule>;

}  // namespace tokload::TOKLOAD_DETAIL
