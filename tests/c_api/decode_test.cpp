#include "c_api/calling.hpp"

namespace c_decode_test {

using namespace calling;

TEST_CASE("a stream in C cleans up spaces if asked") {
  const auto source = testing::fixture("pipelines/gpt2");
  auto options = zeroed<tokload_stream_options>();
  options.clean_up_spaces = true;
  tokload_stream* stream = nullptr;
  REQUIRE(tokload_stream_new(load(source).get(), &options, &stream) == TOKLOAD_OK);
  std::string text;
  tokload_piece piece{};
  for (const TokenId id : tokload::Tokenizer::load(source).encode("do n't . ")) {
    CHECK(tokload_stream_push(stream, id, &piece) == TOKLOAD_OK);
    text += string_of(piece.text);
  }
  CHECK(tokload_stream_flush(stream, &piece) == TOKLOAD_OK);
  CHECK(text + string_of(piece.text) == "don't. ");
  tokload_stream_free(stream);
}

}  // namespace c_decode_test
