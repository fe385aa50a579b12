// The time of day, and its text.
#pragma once

#include <ctime>
#include <iomanip>
#include <locale>
#include <sstream>
#include <string>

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

/// What strftime writes for '%' and `letter` in the "C" locale, whatever the program's own.
/// Some C libraries abort at a letter that C99 lacks. Windows' old msvcrt gives nothing for those
/// that C99 added.
inline std::string time_field(const std::tm& time, char letter) {
  const char format[] = {'%', letter, '\0'};
  std::ostringstream field;
  field.imbue(std::locale::classic());
  field << std::put_time(&time, format);
  return field.str();
}

}  // namespace tokload::TOKLOAD_DETAIL
