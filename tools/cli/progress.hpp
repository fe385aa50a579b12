// Showing how far a long job has come.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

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
  ~Progress() {
    if (shown_) std::fputs("\r\x1B[K", stderr);
  }

  void show(std::uint64_t done_bytes) {
    if (!enabled_ || Clock::now() < next_) return;
    next_ = Clock::now() + kInterval;
    shown_ = true;
    std::string line = concat({done_bytes / kMegabyte});
    if (total_ >= done_bytes && total_ > 0) {
      line += concat({" of ", total_ / kMegabyte, " MB (", done_bytes * 100 / total_, "%)"});
    } else {
      line += " MB";
    }
    // With wrapping off, so that a long label cannot leave lines behind.
    std::fprintf(stderr, "\r\x1B[?7l%s  %s\x1B[K\x1B[?7h", line.c_str(), label_.c_str());
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{200};
  static constexpr std::uint64_t kMegabyte = 1000000;

  std::string label_;
  std::uint64_t total_;
  bool enabled_ = is_terminal(stderr) && detail::environment("TERM") != "dumb";
  bool shown_ = false;
  Clock::time_point next_ = Clock::now() + kInterval;
};

}  // namespace tokload::cli
