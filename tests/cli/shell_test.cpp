// Quoting for the commands that `check` prints.
#include "../../tools/cli/shell.hpp"
#include "testing.hpp"

namespace shell_test {

using tokload::cli::shell_path;
using tokload::cli::shell_word;

TEST_CASE("a word for the shell is printable, and a path is no option") {
  CHECK(shell_word("a/b-c.gguf") == "a/b-c.gguf");
  CHECK(shell_word("") == "''");
  CHECK(shell_word("it's $x\\") == R"('it'\''s $x'\\'')");
  CHECK(shell_word("a'\n\xFF") == R"($'a\047\012\377')");
  CHECK(shell_path("-o") == "./-o");
}

}  // namespace shell_test
