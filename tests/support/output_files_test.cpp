#include "tokload/detail/support/output_files.hpp"

#include "testing.hpp"

namespace output_files_test {

using namespace testing;
using namespace tokload;
using detail::OutputFiles;

TEST_CASE("a name that exists is never taken, with hard links or without") {
  const auto rename = GENERATE(&detail::rename_if_absent, &detail::claim_and_rename);
  const TemporaryFolder folder;
  const fs::path from = folder.write("from", "new"), taken = folder.write("taken", "old");
  CHECK(rename(from, taken) == std::errc::file_exists);
  CHECK(read_file(taken) == "old");
  CHECK(rename(folder.path() / "absent", folder.path() / "free"));
  CHECK_FALSE(rename(from, folder.path() / "free"));
  CHECK(read_file(folder.path() / "free") == "new");
  CHECK(list_folder(folder.path()).size() == 2);
}

TEST_CASE("a file that appears meanwhile stays, and the others are taken back") {
  const TemporaryFolder folder;
  {
    OutputFiles files(false);
    for (const char* name : {"first", "second", "made/below/third"})
      REQUIRE(files.add(folder.path() / name, "ours"));
    folder.write("first", "theirs");
    const Status status = files.commit();
    REQUIRE_FALSE(status);
    CHECK(status.error().remedy() == Remedy::Force);
  }
  CHECK(read_file(folder.path() / "first") == "theirs");
  CHECK(list_folder(folder.path()).size() == 1);
}

TEST_CASE("replaced files come back if a later one fails") {
  const bool fails = GENERATE(false, true);
  const TemporaryFolder folder;
  const fs::path file = folder.write("file", "old"), blob = folder.write("blob", "linked");
  const fs::path link = folder.path() / "link";
  std::error_code cannot_link;  // Windows asks for a privilege.
  fs::create_symlink("blob", link, cannot_link);
  if (cannot_link) fs::copy_file(blob, link);
  {
    OutputFiles files(true);
    for (const char* name : {"first", "file", "link"})
      REQUIRE(files.add(folder.path() / name, "new"));
    if (fails) folder.write("first/in the way", "");
    CHECK(static_cast<bool>(files.commit()) == !fails);
  }
  CHECK(read_file(file) == (fails ? "old" : "new"));
  CHECK(read_file(link) == (fails ? "linked" : "new"));
  CHECK(fs::is_symlink(link) == (fails && !cannot_link));
  CHECK(read_file(blob) == "linked");
  CHECK(list_folder(folder.path()).size() == 4);
}

#if defined(_WIN32)  // There, streams run out long before descriptors do.
TEST_CASE("with no stream to spare, no file is left and the error says why") {
  const TemporaryFolder folder;
  const fs::path file = folder.write("file", "");
  std::vector<detail::Stream> streams;
  while (detail::Stream stream = detail::open_stream(file)) streams.push_back(std::move(stream));
  errno = EEXIST;
  const bool created = detail::create_stream(folder.path() / "new") != nullptr;
  const std::error_code error = detail::last_stream_error();
  streams.clear();
  CHECK_FALSE(created);
  CHECK(error == std::errc::too_many_files_open);
  CHECK(list_folder(folder.path()).size() == 1);
}
#endif

}  // namespace output_files_test
