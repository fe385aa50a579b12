// Runs a pattern on RE2, on which one search takes linear time whatever the pattern.
#pragma once

#include <re2/re2.h>

#include <mutex>
#include <optional>
#include <string_view>

#include "tokload/detail/regex/program.hpp"
#include "tokload/detail/regex/re2_pattern.hpp"
#include "tokload/detail/regex/search.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// Whether RE2 is the faster executor. It pays 50 ns or more for each match, ten times that with a
/// look-ahead, so it loses on anything that cuts text into words. It wins on long lists of words,
/// which the backtracker tries in turn, if their classes are small enough to compile quickly.
inline bool is_faster_on_re2(const Tree& tree) {
  constexpr std::size_t kManyChoices = 100, kFewRanges = 64;
  return tree.kind == Kind::Alternation && tree.children.size() >= kManyChoices &&
         std::none_of(tree.children.begin(), tree.children.end(),
                      [](const Tree& choice) { return contains(choice, Kind::Repeat); }) &&
         !contains(tree, Kind::LookAhead) && alphabet(tree).ranges().size() <= kFewRanges;
}

/// Compiles on first use, as RE2 takes milliseconds over each class the size of \p{L}.
class Re2Executor final : public OptionalExecutor {
 public:
  explicit Re2Executor(const Tree& tree) : tree_(tree) {}

  bool find_matches(std::string_view padded, Cursor& cursor,
                    Buffer<Range>& matches) const override {
    std::call_once(compiled_, [this] { compile(); });
    if (!re2_ || !re2_->ok() || re2_->NumberOfCapturingGroups() >= kGroups) return false;
    Search search{*this, padded, Budget(padded.size())};
    return regex::find_matches(search, padded, cursor, matches);
  }

 private:
  static constexpr int kGroups = 16;

  struct Search {
    const Re2Executor& executor;
    std::string_view text;
    Budget budget;
    std::size_t overrun_end = 0;

    Outcome search(std::uint32_t from, Range& match) {
      // Each search is linear, but those of a*b|a all read to the end of a run of a. RE2 does not
      // tell how far it read, so the budget is charged with an estimate.
      budget.advance_to(from);
      if (from >= overrun_end) overrun_end = simd::find(text, from, executor.overrun_stops_);
      budget.left -= static_cast<std::int64_t>(overrun_end - from);
      if (budget.left < 0) return Outcome::Exhausted;

      const RE2& compiled = *executor.re2_;
      re2::StringPiece groups[kGroups];
      const int count = 1 + compiled.NumberOfCapturingGroups();
      if (!compiled.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, groups,
                          count)) {
        return Outcome::NotFound;
      }
      match.begin = to_u32(groups[0].data() - text.data());
      // A group that took no part is null. An empty one is not, as the text never is.
      for (int at = 0; at < count; ++at) {
        if (groups[at].data() == nullptr) continue;
        match.end = to_u32(groups[at].data() - text.data()) + to_u32(groups[at].size());
      }
      return Outcome::Found;
    }
  };

  void compile() const {
    const std::optional<Re2Pattern> pattern = Re2Speller().spell(tree_);
    if (!pattern) return;
    RE2::Options options;
    options.set_log_errors(false);
    options.set_max_mem(limits::kRe2Bytes);
    re2_.emplace(pattern->text, options);
    const NextBytes overrun(pattern->overrun);
    for (unsigned byte = 0; byte < 256; ++byte) {
      if (NextBytes::all().contains(byte) && !overrun.contains(byte)) {
        overrun_stops_.add(static_cast<std::uint8_t>(byte));
      }
    }
  }

  Tree tree_;
  mutable std::once_flag compiled_;
  mutable std::optional<RE2> re2_;
  mutable ByteSet overrun_stops_;
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
