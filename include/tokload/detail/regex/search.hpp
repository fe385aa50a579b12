// What the executors share: the budget of steps, and the way from one match to the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// Work that one text may take. Every byte passed earns limits::kRegexStepsPerByte, but little
/// more than a linear job needs can be saved up, so a hopeless search in a huge text ends early.
class Budget {
 public:
  explicit Budget(std::size_t text_bytes) {
    constexpr std::uint64_t kAdvancedBytes = 1 << 17, kLinearStepsPerByte = 32;
    const std::uint64_t bytes = text_bytes;
    left = most_ = static_cast<std::int64_t>(
        limits::kRegexSteps + limits::kRegexStepsPerByte * std::min(bytes, kAdvancedBytes) +
        kLinearStepsPerByte * bytes);
  }
  void advance_to(std::uint32_t position) {
    const std::int64_t passed = position - std::exchange(position_, position);
    left = std::min(most_, left + passed * std::int64_t{limits::kRegexStepsPerByte});
  }

  std::int64_t left;

 private:
  std::int64_t most_;
  std::uint32_t position_ = 0;
};

enum class Outcome : std::uint8_t { Found, NotFound, Exhausted };

/// How far the matches of a text have been found.
struct Cursor {
  std::uint32_t from = 0;
  bool follows_match = false;
};

/// An executor that a build may lack. Behind this interface it changes no class's layout, so units
/// that are compiled with and without it can share a program.
class OptionalExecutor {
 public:
  virtual ~OptionalExecutor() = default;
  /// As regex::find_matches. Also gives up if it cannot express the pattern.
  virtual bool find_matches(std::string_view padded, Cursor& cursor,
                            Buffer<Range>& matches) const = 0;
};

/// Appends the matches from `cursor` on, and returns false if the executor gives up on the way.
template <class Executor>
TOKLOAD_ALWAYS_INLINE bool find_matches(Executor& executor, std::string_view text, Cursor& cursor,
                                        Buffer<Range>& matches) {
  while (true) {
    Range match{};
    const Outcome outcome = executor.search(cursor.from, match);
    if (outcome != Outcome::Found) return outcome == Outcome::NotFound;
    if (!cursor.follows_match || match.end != cursor.from) {
      matches.push_back(match);
      cursor = {match.end, true};
    } else {
      cursor = {cursor.from + utf8::char_size(text[cursor.from]), false};
    }
    if (match.end == text.size()) return true;
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::regex
