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
    for (std::string& text : strings) stops_.push_back({Needle(std::move(text)), 0});
  }

  [[nodiscard]] bool empty() const { return stops_.empty(); }

  void reset() {
    for (Stop& stop : stops_) stop.matched = 0;
  }

  /// Reads more of the text. After a match it needs a reset.
  std::optional<Match> read(std::string_view more) {
    std::optional<Match> best;
    std::size_t best_end = more.size();
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      Stop& stop = stops_[index];
      if (stop.text.size() == 0) continue;
      std::size_t matched = stop.matched, end = 0;
      while (end < best_end && matched < stop.text.size()) {
        matched = stop.text.extend(matched, more[end++]);
      }
      stop.matched = matched;
      if (matched < stop.text.size()) continue;
      const std::size_t distance = more.size() - end + matched;
      if (!best || end < best_end || distance > best->distance) best = Match{index, distance};
      best_end = end;
    }
    return best;
  }

  /// How many of the last bytes may be the start of a match.
  [[nodiscard]] std::size_t undecided() const {
    std::size_t size = 0;
    for (const Stop& stop : stops_) size = std::max(size, stop.matched);
    return size;
  }

 private:
  struct Stop {
    Needle text;
    std::size_t matched;
  };

  std::vector<Stop> stops_;
};

}  // namespace tokload::TOKLOAD_DETAIL
