#include "tokload/detail/support/input_file.hpp"

#include "testing.hpp"

namespace input_file_test {

using namespace testing;
using tokload::detail::InputFile;

TEST_CASE("a file is read as far as it is asked for, and padded") {
  const TemporaryFolder folder;
  InputFile input;
  REQUIRE(input.open(folder.write("a", "abcdef"), InputFile::Pipes::Refuse));
  input.read_to(2);
  input.read_to(4);
  const auto file = std::move(input).finish().value();
  CHECK(std::string(file.bytes) == "abcd");
  CHECK(file.file_size == 6);
  const std::string zeros(tokload::detail::kPadding, '\0');
  CHECK(std::string(file.bytes.data() + 4, zeros.size()) == zeros);
}

#if !defined(_WIN32)  // There, nothing can write to a file that is being read.
TEST_CASE("a file that is overwritten between two reads is refused") {
  const TemporaryFolder folder;
  for (const char* next : {"", "ab", "ABCDEF", "abcdefg"}) {
    CAPTURE(next);
    InputFile input;
    REQUIRE(input.open(folder.write("a", "abcdef"), InputFile::Pipes::Refuse));
    input.read_to(3);
    folder.write("a", next);
    input.read_to(UINT64_MAX);
    const auto file = std::move(input).finish();
    REQUIRE(!file);
    CHECK(contains(file.error().what(), "changed while it was read"));
  }
}

TEST_CASE("a file that is replaced by a rename is read as it was") {
  const TemporaryFolder folder;
  InputFile input;
  REQUIRE(input.open(folder.write("a", "abcdef"), InputFile::Pipes::Refuse));
  input.read_to(3);
  fs::rename(folder.write("b", "ABC"), folder.path() / "a");
  input.read_to(UINT64_MAX);
  const auto whole = std::move(input).finish().value();
  CHECK(std::string(whole.bytes) == "abcdef");
}
#endif

}  // namespace input_file_test
