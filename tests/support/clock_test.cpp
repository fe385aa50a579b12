#include "tokload/detail/support/clock.hpp"

#include <iomanip>
#include <sstream>

#include "testing.hpp"

namespace clock_test {

using namespace tokload::detail;

#if !defined(_WIN32)  // Its strftime lacks many letters.
TEST_CASE("the fields of a time are those of the C library, above all around each new year") {
  constexpr std::time_t kHour = 3600, kDay = 24 * kHour, kYear = 365 * kDay + 6 * kHour;
  for (std::time_t year = 1; year < 68; ++year) {
    for (const std::time_t day : {-4, -3, -2, -1, 0, 1, 2, 3, 4, static_cast<int>(year * 5)}) {
      const std::time_t moment = year * kYear + day * kDay + (year + day) * 3671;
      const std::tm time = *std::gmtime(&moment);
      std::ostringstream ours, theirs;
      for (const char letter : std::string_view("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyY%")) {
        ours << time_field(time, letter) << '|';
        theirs << std::put_time(&time, (std::string("%") + letter + '|').c_str());
      }
      REQUIRE(ours.str() == theirs.str());
    }
  }
}
#endif

TEST_CASE("fields lose their padding as in Python on Linux") {
  const std::time_t moment = 1104807600;  // 2005-01-04 03:00:00
  std::string fields;
  for (const char letter : std::string_view("bdejMDrT"))
    fields += unpadded_time_field(*std::gmtime(&moment), letter) + '|';
  CHECK(fields == "Jan|4|4|4|0|01/04/05|03:00:00 AM|03:00:00|");
}

}  // namespace clock_test
