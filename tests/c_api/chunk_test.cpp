#include "c_api/calling.hpp"

namespace c_chunk_test {

using namespace calling;
using namespace tokload;

TEST_CASE("chunks in C are those of C++") {
  const auto source = testing::fixture("pipelines/bert");
  const Handle handle = load(source);
  const std::string text = std::string(kText) + std::string(kText);
  ChunkOptions options;
  auto encode = zeroed<tokload_encode_options>();
  auto given = zeroed<tokload_chunk_options>();
  given.encode = &encode;
  encode.no_add_special = true;
  options.add_special = false;
  options.max_tokens = given.max_tokens = 10;
  options.overlap = given.overlap = 4;
  options.offset_unit = OffsetUnit::Utf16;
  given.offset_unit = TOKLOAD_UTF16;
  const std::vector<Chunk> wanted = Tokenizer::load(source).chunk(text, options).value();

  std::size_t count = 0;
  const auto call = [&](tokload_chunk* chunks, std::size_t capacity) {
    return tokload_chunk_text(handle.get(), text.data(), text.size(), &given, chunks, capacity,
                              &count);
  };
  CHECK(call(nullptr, 0) == TOKLOAD_SHORT_BUFFER);
  REQUIRE(count == wanted.size());
  std::vector<tokload_chunk> chunks(count);
  CHECK(call(chunks.data(), count) == TOKLOAD_OK);
  for (std::size_t at = 0; at < count; ++at) {
    CHECK(std::tie(chunks[at].begin, chunks[at].end, chunks[at].token_count) ==
          std::tie(wanted[at].begin, wanted[at].end, wanted[at].token_count));
  }
  CHECK(call(nullptr, 1) == TOKLOAD_INVALID_ARGUMENT);
  given.offset_unit = 3;
  CHECK(call(nullptr, 0) == TOKLOAD_INVALID_ARGUMENT);
}

}  // namespace c_chunk_test
