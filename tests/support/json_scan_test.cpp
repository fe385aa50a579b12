// Finding keys in JSON that is not parsed.
#include "tokload/detail/support/json_scan.hpp"
#include "testing.hpp"

namespace json_scan_test {

using tokload::detail::has_json_key;

TEST_CASE("a key is told from a value, and by how its own value starts") {
  CHECK(has_json_key(R"({"x": "a", "a" : 1})", "\"a\""));
  CHECK_FALSE(has_json_key(R"({"x": "a"})", "\"a\""));
  CHECK(has_json_key(R"({"a": 7, "b": {"a": [ [1]]}})", "\"a\"", "[["));
  CHECK_FALSE(has_json_key(R"({"a": ["[1]"]})", "\"a\"", "[["));
  CHECK_FALSE(has_json_key(R"({"a": [)", "\"a\"", "[["));
}

}  // namespace json_scan_test
