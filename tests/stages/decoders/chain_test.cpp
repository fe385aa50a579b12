#include "stages/decoders/recorded_chains.hpp"
#include "testing.hpp"

namespace chain_test {

using namespace recorded_chains;

TEST_CASE("decoders give what tokenizers and sentencepiece give") {
  std::size_t index = 0;
  for (const Chain& chain : fixture().chains) {
    const Decoding detokenizer = detokenizer_of(chain.stages);
    for (const Row& row : chain.rows) {
      CAPTURE(index, row.ids, row.skip_special);
      const DecodeOptions options{row.skip_special};
      REQUIRE(decode_plainly(detokenizer, row.ids, options, BadBytes::AsReference) == row.text);
      REQUIRE(detokenizer.decode(row.ids, options).value() == row.text);
    }
    ++index;
  }
  CHECK(index > 100);
}

TEST_CASE("Strip may use a token up, where the reference panics") {
  const Decoding detokenizer = detokenizer_of({spec::StripDecoder{" ", 1, 2}});
  CHECK(detokenizer.decode(ids_of({"a", " ", "b"}), {}).value() == "ab");
}

}  // namespace chain_test
