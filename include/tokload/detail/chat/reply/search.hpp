#pragma once

#include <string_view>
#include <vector>

#include "tokload/detail/chat/reply/matcher.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// What a match's named groups took. The views of the names last as long as the pattern.
struct Capture {
  std::string_view name;
  Range range;
};
using Captures = std::vector<Capture>;

/// What the last group of this name took of `text`.
inline std::optional<std::string_view> captured(const Captures& captures, std::string_view name,
                                                std::string_view text) {
  for (auto capture = captures.rbegin(); capture != captures.rend(); ++capture) {
    if (capture->name == name) return text.substr(capture->range.begin, capture->range.size());
  }
  return std::nullopt;
}

/// Looks through a growing text for the earliest match of any of some patterns. Of several at one
/// place it takes the longest, and then that of the pattern that was added first.
class Search {
 public:
  struct Match {
    std::size_t pattern;  ///< Counted in the order of adding.
    Range range;
  };

  Search() = default;
  explicit Search(const Pattern& pattern) { add(pattern); }

  void add(const Pattern& pattern) {
    matchers_.emplace_back(pattern);
    if (!pattern.is_anchored()) first_bytes_ = first_bytes_ | pattern.first_bytes();
  }

  void restart(std::uint32_t at) {
    if (turn_ < matchers_.size()) matchers_[turn_].abandon();
    at_ = at;
    turn_ = 0;
    best_.reset();
  }

  /// No match starts before this, whatever is added to the text.
  [[nodiscard]] std::uint32_t position() const { return at_; }

  /// The next match that is certain. To go on after one, restart.
  std::optional<Match> find(const Subject& subject, Steps& steps) {
    for (; at_ <= subject.text.size(); at_ = subject.next_char(at_), turn_ = 0) {
      if (at_ != subject.search_start) skip(subject.text);
      if (subject.is_unknown_at(at_) || steps.ran_out() || !try_each(subject, steps)) break;
      if (best_) return best_;
    }
    return std::nullopt;
  }

  /// Adds the captures of the match that was just found.
  void collect(Captures& captures) const {
    const Matcher& matcher = matchers_[best_->pattern];
    for (const Pattern::Group& group : matcher.pattern().groups()) {
      if (const auto range = matcher.captured(group)) captures.push_back({group.name, *range});
    }
  }

 private:
  void skip(std::string_view text) {
    std::uint32_t at = at_;
    while (at < text.size() && !first_bytes_.contains(byte_of(text[at]))) ++at;
    at_ = at;
  }

  /// False if a pattern has to wait for more text.
  bool try_each(const Subject& subject, Steps& steps) {
    for (; turn_ < matchers_.size(); ++turn_) {
      Matcher& matcher = matchers_[turn_];
      if (!matcher.pattern().first_bytes().contains(subject.byte_at(at_))) continue;
      if (matcher.pattern().is_anchored() && at_ != subject.search_start) continue;
      const Verdict verdict = matcher.match(subject, at_, steps);
      if (verdict == Verdict::Wait) return false;
      if (verdict == Verdict::Yes && (!best_ || matcher.end() > best_->range.end))
        best_ = Match{turn_, {at_, matcher.end()}};
    }
    return true;
  }

  std::vector<Matcher> matchers_;
  regex::NextBytes first_bytes_;
  std::uint32_t at_ = 0;
  std::size_t turn_ = 0;  ///< The pattern to try next at `at_`.
  std::optional<Match> best_;
};

/// Calls `visit(range, captures)` for each match in a whole text, for as long as it returns true.
template <class Visit>
void for_each_match(const Pattern& pattern, std::string_view text, Steps& steps,
                    const Visit& visit) {
  const Subject subject{text};
  Search search(pattern);
  Captures captures;
  while (const std::optional<Search::Match> match = search.find(subject, steps)) {
    const Range range = match->range;
    captures.clear();
    search.collect(captures);
    if (!visit(range, captures)) return;
    search.restart(range.empty() ? subject.next_char(range.end) : range.end);
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::reply
