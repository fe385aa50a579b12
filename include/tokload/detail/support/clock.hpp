#pragma once

#include <ctime>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The local date and time. Unlike std::localtime, safe on any thread.
inline std::tm local_time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
#if defined(_WIN32)
  localtime_s(&parts, &now);
#else
  localtime_r(&now, &parts);
#endif
  return parts;
}

}  // namespace tokload::TOKLOAD_DETAIL
