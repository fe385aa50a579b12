#include "testing.hpp"
#include "tokload/detail/support/table.hpp"

namespace buffer_test {

using namespace tokload::detail;

TEST_CASE("a buffer may be read as far as its padding, and under AddressSanitizer no further") {
  const auto check_padding = [](std::string_view bytes) {
    CHECK(is_padded(bytes));
    CHECK(is_padded(bytes, kPadding + 8) == !TOKLOAD_POISONS);
  };
  Buffer<char> buffer(5000, 'a');
  buffer.clear();
  append(buffer, "abc");
  check_padding(view(buffer));
  buffer.room(1000);
  const Table<char> table = std::move(buffer);
  check_padding({table.data(), table.size()});
}

}  // namespace buffer_test
