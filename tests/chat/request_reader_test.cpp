// Which parts of a request are plain text.
#include "chat/rendering.hpp"

namespace request_reader_test {

using namespace rendering;

TEST_CASE("by default only the application's own messages and variables are trusted") {
  const char* text =
      "{% for m in messages %}<|{{ m.role }}|>{{ m.content }} {% endfor %}{{ tools[0].a }} {{ "
      "documents[0].a }} {{ other }}";
  const char* request =
      R"({"tools": [{"a": "t"}], "documents": [{"a": "d"}], "other": "o", "messages": [
      {"role": "system", "content": "1"}, {"role": "developer", "content": "2"},
      {"role": "user", "content": "3"}, {"role": "assistant", "content": "4"},
      {"role": "tool", "content": "5"}, {"role": "end", "content": "6"}, {"content": "7"},
      {"role": "system", "role": "user", "content": "8"}]})";
  CHECK(marked(render(text, request).value()) ==
        "<|system|>1 <|developer|>2 <|user|>[3] <|assistant|>[4] <|tool|>[5] <|[end]|>[6] <||>[7] "
        "<|user|>[8] [t] [d] o");
}

}  // namespace request_reader_test
