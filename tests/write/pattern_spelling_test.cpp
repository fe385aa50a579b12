// Patterns in another syntax.
#include "tokload/detail/write/pattern_spelling.hpp"
#include "testing.hpp"

namespace pattern_spelling_test {

namespace detail = tokload::detail;

TEST_CASE("tiktoken's patterns are respelled for Oniguruma") {
  CHECK(detail::respell_for_oniguruma(R"(\p{N}{1,3}+|\s++$|^a)") == R"((?>\p{N}{1,3})|\s++\z|\Aa)");
  CHECK(detail::respell_for_oniguruma(R"(x(a|[)$]){2}+[^\]{]{1,2}+\$)") ==
        R"(x(?>(a|[)$]){2})(?>[^\]{]{1,2})\$)");
}

}  // namespace pattern_spelling_test
