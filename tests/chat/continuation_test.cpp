// Ending a prompt inside its last message.
#include "chat/rendering.hpp"

namespace continuation_test {

using namespace rendering;
using tokload::detail::Json;

TEST_CASE("the final message is continued as in transformers") {
  const auto recorded = testing::read_json(testing::fixture("chat/continuation.json"));
  REQUIRE(recorded.root().size() > 20);
  for (const Json& one : recorded.root()) {
    INFO(one["template"].string() << "\n" << one["request"].string());
    check_recorded(render_as_given(one["template"].string(), one["request"].string()), one["text"]);
  }
}

TEST_CASE("a continued message keeps its origin") {
  const char* request =
      R"({"continue_final_message": true, "messages": [{"role": "user", "content": "a "}]})";
  CHECK(marked(render("<{{ messages[0].content }}>", request).value()) == "<[a ]");
}

}  // namespace continuation_test
