// What is said of files that are no tokenizer.
#include "load/loading.hpp"

namespace explain_test {

using namespace testing;
using namespace tokload;

using namespace std::string_literals;

TEST_CASE("what downloads leave behind is named") {
  const std::pair<std::string, std::string_view> mistakes[] = {
      {"", "empty"},
      {"\xEF\xBB\xBF\r\n", "empty"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
      {"\n<!DOCTYPE html><html>", "HTML"},
      {"\xFF\xFE{\0"s, "UTF-16"},
      {"\x48\0\0\0\0\0\0\0{\"__metadata__\""s, "weights"},
      {"PK\3\4\x14", "weights"},
      {"\x1F\x8B\x08", "compressed"},
      {"Entry not found", "Entry not found"},
      {R"({"error":"Invalid username or password."})", "Invalid username"}};
  for (const auto& [bytes, reason] : mistakes) {
    for (const char* name : {"tokenizer.json", "tokenizer.model", "vocab.txt", "model.gguf"}) {
      check_refusal(load({{name, bytes}}), {name, reason});
      check_refusal(load({{name, bytes}, {"README.md", "A model."}}), {name, reason});
    }
  }
}

}  // namespace explain_test
