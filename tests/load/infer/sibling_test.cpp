// Facts that come from the tokenizer.json beside a file.
#include "load/loading.hpp"

namespace sibling_test {

using namespace testing;
using namespace tokload;

TEST_CASE("the tokenizer.json beside a file supplies its pattern") {
  const TemporaryFolder folder;
  folder.write("tokenizer.json", files_of("seed-merges-strings").at("tokenizer.json"));
  const auto loaded = Tokenizer::try_load(
      folder.write("m.gguf", Gguf::of_case("gguf-missing-pre-tokenizer").bytes()));
  check_ids(loaded, "seed-merges-strings");
  CHECK(has_note(*loaded, "supplies the split pattern"));
}

}  // namespace sibling_test
