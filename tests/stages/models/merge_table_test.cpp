#include "tokload/detail/stages/models/merge_table.hpp"

#include <random>

#include "testing.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"

namespace merge_table_test {

using namespace tokload::detail;
using tokload::TokenId;

TEST_CASE("a table gives back its list, also where a tag holds only part of a pair") {
  std::mt19937 random(9);
  for (const std::uint32_t size : {3000U, 140000U}) {
    VocabularyBuilder builder(0, 0);
    REQUIRE(builder.close(size - 1));
    const spec::Vocabulary vocabulary = std::move(builder).finish().value();
    Buffer<spec::Merge> merges;
    for (TokenId right = 0; right < 3000; ++right)
      merges.push_back({static_cast<TokenId>(random() % size), right, right * 7 % 3000});
    spec::Bpe bpe;
    bpe.merges = std::move(merges);
    RankedMerges ranked(bpe, vocabulary);
    TableStore store;
    const Buffer<spec::Merge> listed =
        MergeTable(ranked, SurfaceVocabulary(vocabulary, Surface::Spelled, store)).list();
    REQUIRE(listed.size() == 3000);
    CHECK(std::memcmp(listed.data(), bpe.merges.data(), 3000 * sizeof(spec::Merge)) == 0);
  }
}

}  // namespace merge_table_test
