#include "subjects.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/encode/encode_ids.hpp"

namespace safe_cuts_test {

using namespace tokload;
using namespace subjects;

/// Ids and details, with the text cut after every `chunk_bytes` or so.
std::vector<std::uint32_t> in_chunks(const Tokenizer& tokenizer, std::string_view text,
                                     std::size_t chunk_bytes, bool details) {
  struct Sink final : detail::ChunkSink {
    std::vector<std::uint32_t> numbers;
    bool take(const detail::Workspace& space, std::size_t /*end*/) override {
      const auto& chunk = space.scratch;
      for (std::size_t at = 0; at < chunk.ids.size(); ++at) {
        numbers.push_back(detail::to_u32(chunk.ids[at]));
        if (!chunk.offsets.empty())
          numbers.insert(numbers.end(),
                         {chunk.offsets[at].begin, chunk.offsets[at].end, chunk.word_ids[at]});
      }
      return true;
    }
  } sink;
  REQUIRE(detail::encode_chunks(detail::Access::pipeline(tokenizer).encoder(),
                                {text, nullptr, true, details},
                                {0, text.size(), false, 0, chunk_bytes}, sink));
  return sink.numbers;
}

/// Returns how many of the tokenizers have any.
std::size_t check_safe_cuts(const std::vector<Subject>& subjects, std::size_t bytes) {
  testing::RandomText random(31);
  std::size_t with_cuts = 0;
  for (const auto& [name, tokenizer, added] : subjects) {
    INFO(name);
    const std::string text = random.prose(bytes, added);
    const std::vector<std::uint32_t> whole = in_chunks(tokenizer, text, text.size(), false);
    REQUIRE(in_chunks(tokenizer, text, 1, false) == whole);
    const std::vector<std::uint32_t> detailed = in_chunks(tokenizer, text, 1, true);
    REQUIRE(detailed.size() == 4 * whole.size());
    for (std::size_t at = 0; at < whole.size(); ++at) {
      if (detailed[4 * at] != whole[at]) FAIL("asking for offsets changed id " << at);
    }

    EncodeOptions bare;
    bare.add_special = false;
    const std::size_t cut = tokenizer.last_safe_cut(text.substr(0, text.size() / 2));
    Ids parts = tokenizer.encode(text.substr(0, cut), bare);
    bare.continues = cut != 0;
    for (const TokenId id : tokenizer.encode(text.substr(cut), bare)) parts.push_back(id);
    REQUIRE(parts == Ids(whole.begin(), whole.end()));
    with_cuts += cut != 0 ? 1 : 0;

    const std::string sentences =
        "the train of the world left the harbour this morning\nand came back";
    REQUIRE(in_chunks(tokenizer, sentences, 1, true) == in_chunks(tokenizer, sentences, 999, true));
  }
  return with_cuts;
}

TEST_CASE("cutting at every safe cut changes nothing") {
  CHECK(check_safe_cuts(fixtures(), 6000) > fixtures().size() / 2);
}

TEST_CASE("nor does it for published tokenizers", "[real]") {
  std::size_t with_cuts = 0;
  for (const auto& source : testing::list_folder(testing::real_data() / "models")) {
    if (testing::fs::exists(source / "tokenizer.json"))
      with_cuts += check_safe_cuts(load_all({source}), 60000);
  }
  CHECK(with_cuts > 0);
}

}  // namespace safe_cuts_test
