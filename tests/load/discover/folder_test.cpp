// Files on disk.
#include "load/loading.hpp"

namespace folder_test {

using namespace testing;
using namespace tokload;

TEST_CASE("on disk, sidecars are those beside the path that is given") {
  const TemporaryFolder root;
  const Files files = files_of("added-only-in-config");
  const fs::path folder =
      root.write("a b/tokenizer_config.json", files.at("tokenizer_config.json")).parent_path();
  std::error_code no_links;
  fs::create_symlink(root.write("blobs/0a", files.at("tokenizer.json")), folder / "tokenizer.json",
                     no_links);
  if (no_links) return;
  check_ids(Tokenizer::try_load(folder), "added-only-in-config");
  check_ids(Tokenizer::try_load(folder / "tokenizer.json"), "added-only-in-config");
  check_refusal(Tokenizer::try_load(folder / "tokenizer_config.json"), {"give its folder"});
  check_refusal(Tokenizer::try_load(folder / "absent"), {"absent", "cannot be read"});
  fs::remove(root.path() / "blobs/0a");
  check_refusal(Tokenizer::try_load(folder), {"tokenizer.json", "cannot be read"});
  check_refusal(Tokenizer::try_load(root.path() / "blobs"), {"no tokenizer"});
}

TEST_CASE("a mapped file may end anywhere in its last page") {
  const TemporaryFolder folder;
  for (const std::size_t spare : {0U, 1U, 127U, 128U, 4095U}) {
    std::string padded = files_of("untyped-wordpiece").at("tokenizer.json");
    padded.insert(1, 8192 - spare - padded.size() % 4096, ' ');
    check_ids(Tokenizer::try_load(folder.write("tokenizer.json", padded)), "untyped-wordpiece");
  }
}

}  // namespace folder_test
