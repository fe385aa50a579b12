#include "tokload/detail/support/clock.hpp"

#include "testing.hpp"

namespace clock_test {

TEST_CASE("the fields of a time are those of Python's strftime") {
  const std::time_t moment = 1234567890;
  std::string fields;
  for (const char letter : std::string_view("aAbBdHIjmMpSyY%"))
    fields += tokload::detail::time_field(*std::gmtime(&moment), letter) + '|';
  CHECK(fields == "Fri|Friday|Feb|February|13|23|11|044|02|31|PM|30|09|2009|%|");
}

}  // namespace clock_test
