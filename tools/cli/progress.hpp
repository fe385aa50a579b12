// Showing how far a long job has come.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>

#include "command.hpp"
#include "platform.hpp"
#include "tokload/detail/support/environment.hpp"

namespace tokload::cli {

/// A line on standard error, if that is a terminal, for work that lasts long enough to notice.
class Progress {
 public:
  /// `total_bytes` is 0 if it is not known.
  Progress(std::string_view label, std::uint64_t total_bytes)
      : label_(printable(label)), total_(total_bytes) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void clear() {
    if (std::exchange(shown_, false)) std::fputs("\r\x1B[K", stderr);
  }

  void show(std::uint64_t done_bytes) {
    if (!enabled_ || Clock::now() < next_) return;
    next_ = Clock::now() + kInterval;
    shown_ = true;
    const std::string line =
        describe(done_bytes, total_, std::chrono::duration<double>(Clock::now() - start_).count());
    // With wrapping off, so that a long label cannot leave lines behind.
    std::fprintf(stderr, "\r\x1B[?7l%s  %s\x1B[K\x1B[?7h", line.c_str(), label_.c_str());
  }

  /// As in "[#####---------------] 25%  50 of 200 MB  10 MB/s  0:15 left".
  static std::string describe(std::uint64_t done, std::uint64_t total, double seconds) {
    const double rate = std::max(static_cast<double>(done), 1.0) / seconds;
    const auto tenths = static_cast<std::uint64_t>(rate * 10 / kMegabyte);
    const std::string speed =
        concat({"  ", tenths / 10, tenths < 100 ? concat({".", tenths % 10}) : "", " MB/s"});
    if (total < done || total == 0) return concat({done / kMegabyte, " MB", speed});
    const auto filled = static_cast<std::size_t>(done * kBarWidth / total);
    const auto left = std::llround(static_cast<double>(total - done) / rate);
    return concat({"[", std::string(filled, '#'), std::string(kBarWidth - filled, '-'), "] ",
                   done * 100 / total, "%  ", done / kMegabyte, " of ", total / kMegabyte, " MB",
                   speed, "  ", left / 60, ":", left / 10 % 6, left % 10, " left"});
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{200};
  static constexpr std::uint64_t kMegabyte = 1000000;
  static constexpr std::size_t kBarWidth = 20;

  std::string label_;
  std::uint64_t total_;
  bool enabled_ = is_terminal(stderr) && detail::environment("TERM") != "dumb";
  bool shown_ = false;
  Clock::time_point start_ = Clock::now(), next_ = start_ + kInterval;
};

}  // namespace tokload::cli
