#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/detail/support/needle.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Watches a growing text for the first of several strings to be complete; of those that end
/// together, the longest. No byte is read twice.
class StopStrings {
 public:
  struct Match {
    std::size_t index;
    std::size_t distance;  ///< From its start to the end of the text.
  };

  /// An empty string never matches.
  explicit StopStrings(std::vector<std::string> strings) {
    for (std::string& text : strings) stops_.push_back({Needle(std::move(text))});
  }

  [[nodiscard]] bool empty() const { return stops_.empty(); }

  [[nodiscard]] bool has(std::string_view text) const {
    return std::any_of(stops_.begin(), stops_.end(),
                       [text](const Stop& stop) { return stop.text.text() == text; });
  }

  void reset() {
    for (Stop& stop : stops_) {
      stop.matched = 0;
      stop.hidden.clear();
    }
  }

  /// Reads more of the text. After a match it needs a reset.
  std::optional<Match> read(std::string_view more) { return read(more, false); }

  /// Reads a special token that is left out of the text. Only the strings that hold all of it see
  /// it.
  std::optional<Match> read_hidden(std::string_view token) { return read(token, true); }

  /// How many of the last bytes of the text may be the start of a match.
  [[nodiscard]] std::size_t undecided() const {
    std::size_t size = 0;
    for (const Stop& stop : stops_) size = std::max(size, stop.matched_in_text());
    return size;
  }

 private:
  struct Stop {
    Needle text;
    std::size_t matched = 0;
    /// Which of the last bytes that match are hidden. Any before those are not.
    std::vector<bool> hidden{};

    /// Reads until it is complete, and returns the number of bytes read.
    std::size_t read(std::string_view more, bool is_hidden) {
      std::size_t count = 0;
      while (count < more.size() && matched < text.size())
        matched = text.extend(matched, more[count++]);
      if (is_hidden || !hidden.empty()) {
        hidden.insert(hidden.end(), count, is_hidden);
        hidden.erase(hidden.begin(),
                     hidden.end() - static_cast<std::ptrdiff_t>(std::min(matched, hidden.size())));
      }
      return count;
    }

    [[nodiscard]] std::size_t matched_in_text() const {
      return matched - static_cast<std::size_t>(std::count(hidden.begin(), hidden.end(), true));
    }
  };

  std::optional<Match> read(std::string_view more, bool is_hidden) {
    std::optional<Match> best;
    std::size_t best_end = more.size();
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      Stop& stop = stops_[index];
      if (stop.text.size() == 0 || (is_hidden && stop.text.text().find(more) == more.npos))
        continue;
      const std::size_t end = stop.read(more.substr(0, best_end), is_hidden);
      if (stop.matched < stop.text.size()) continue;
      const std::size_t distance = (is_hidden ? 0 : more.size() - end) + stop.matched_in_text();
      if (!best || end < best_end || distance > best->distance) best = Match{index, distance};
      best_end = end;
    }
    return best;
  }

  std::vector<Stop> stops_;
};

}  // namespace tokload::TOKLOAD_DETAIL
