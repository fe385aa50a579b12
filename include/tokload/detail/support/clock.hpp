// The time of day, and its text.
#pragma once

#include <algorithm>
#include <ctime>
#include <string>
#include <string_view>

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

/// The day of the year of the Thursday in the week of `time`, and that year. By ISO 8601, a week
/// starts on Monday and belongs to the year of its Thursday.
struct WeekThursday {
  int year, day_of_year;

  explicit WeekThursday(const std::tm& time)
      : year(time.tm_year + 1900), day_of_year(time.tm_yday + 3 - (time.tm_wday + 6) % 7) {
    if (day_of_year < 0) day_of_year += days_in(--year);
    if (day_of_year >= days_in(year)) day_of_year -= days_in(year++);
  }

 private:
  static int days_in(int year) { return year % (year % 100 == 0 ? 400 : 4) == 0 ? 366 : 365; }
};

/// What strftime writes for '%' and `letter` in the "C" locale; empty for a letter that it lacks.
/// strftime itself follows the program's locale, and on Windows lacks many letters. std::put_time
/// calls it, and under MinGW switches the locale of all threads to do so.
inline std::string time_field(const std::tm& time, char letter) {
  static constexpr const char* kDays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                          "Thursday", "Friday", "Saturday"};
  static constexpr const char* kMonths[] = {"January",   "February", "March",    "April",
                                            "May",       "June",     "July",     "August",
                                            "September", "October",  "November", "December"};
  const auto number = [](int value, std::size_t width, char fill = '0') {
    std::string digits = std::to_string(value);
    return digits.insert(0, width - std::min(width, digits.size()), fill);
  };
  const auto fields = [&](std::string_view letters_and_separators) {
    std::string text;
    for (const char part : letters_and_separators)
      text += part >= 'A' ? time_field(time, part) : std::string(1, part);
    return text;
  };
  const int year = time.tm_year + 1900, days_since_monday = (time.tm_wday + 6) % 7;
  switch (letter) {
    case 'a': return {kDays[time.tm_wday], 3};
    case 'A': return kDays[time.tm_wday];
    case 'b':
    case 'h': return {kMonths[time.tm_mon], 3};
    case 'B': return kMonths[time.tm_mon];
    case 'c': return fields("a b e T Y");
    case 'C': return number(year / 100, 2);
    case 'd': return number(time.tm_mday, 2);
    case 'D':
    case 'x': return fields("m/d/y");
    case 'e': return number(time.tm_mday, 2, ' ');
    case 'F': return fields("Y-m-d");
    case 'g': return number(WeekThursday(time).year % 100, 2);
    case 'G': return number(WeekThursday(time).year, 1);
    case 'H': return number(time.tm_hour, 2);
    case 'I': return number((time.tm_hour + 11) % 12 + 1, 2);
    case 'j': return number(time.tm_yday + 1, 3);
    case 'm': return number(time.tm_mon + 1, 2);
    case 'M': return number(time.tm_min, 2);
    case 'n': return "\n";
    case 'p': return time.tm_hour < 12 ? "AM" : "PM";
    case 'r': return fields("I:M:S p");
    case 'R': return fields("H:M");
    case 'S': return number(time.tm_sec, 2);
    case 't': return "\t";
    case 'T':
    case 'X': return fields("H:M:S");
    case 'u': return number(days_since_monday + 1, 1);
    case 'U': return number((time.tm_yday + 7 - time.tm_wday) / 7, 2);
    case 'V': return number(WeekThursday(time).day_of_year / 7 + 1, 2);
    case 'w': return number(time.tm_wday, 1);
    case 'W': return number((time.tm_yday + 7 - days_since_monday) / 7, 2);
    case 'y': return number(year % 100, 2);
    case 'Y': return number(year, 1);
    case '%': return "%";
    default: return {};
  }
}

/// The same for "%-" and `letter`. As in glibc, only a field that is one number loses its padding.
inline std::string unpadded_time_field(const std::tm& time, char letter) {
  std::string field = time_field(time, letter);
  if (field.find_first_not_of(" 0123456789") != std::string::npos) return field;
  return field.erase(0, std::min(field.find_first_not_of(" 0"), field.size() - 1));
}

}  // namespace tokload::TOKLOAD_DETAIL
