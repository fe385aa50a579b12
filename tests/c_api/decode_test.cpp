#include "c_api/calling.hpp"

namespace c_decode_test {

using namespace calling;

std::string streamed(const Handle& tokenizer, const std::vector<TokenId>& ids,
                     const tokload_stream_options& options) {
  tokload_stream* stream = nullptr;
  REQUIRE(tokload_stream_new(tokenizer.get(), &options, &stream) == TOKLOAD_OK);
  std::string text;
  tokload_piece piece{};
  for (const TokenId id : ids) {
    CHECK(tokload_stream_push(stream, id, &piece) == TOKLOAD_OK);
    text += string_of(piece.text);
  }
  CHECK(tokload_stream_flush(stream, &piece) == TOKLOAD_OK);
  text += string_of(piece.text);
  tokload_stream_free(stream);
  return text;
}

TEST_CASE("a stream in C cleans up spaces if asked") {
  const auto source = testing::fixture("pipelines/gpt2");
  auto options = zeroed<tokload_stream_options>();
  options.clean_up_spaces = true;
  const std::vector<TokenId> ids = tokload::Tokenizer::load(source).encode("do n't . ");
  CHECK(streamed(load(source), ids, options) == "don't. ");
}

// The ids and texts are transformers', from v2-whisper.json.
TEST_CASE("a language, a task and timestamps can be chosen in C") {
  const Handle whisper = load(testing::fixture("compiled/families/v2-whisper.tokload"));
  auto choice = zeroed<tokload_encode_options>();
  choice.language = text_of("German");
  choice.task = text_of("translate");
  choice.timestamps = true;
  TokenId ids[8] = {};
  std::size_t count = 0;
  REQUIRE(tokload_encode(whisper.get(), "the", 3, &choice, ids, 8, &count) == TOKLOAD_OK);
  CHECK(vector_of(ids, count) == std::vector<TokenId>{301, 304, 402, 83, 257, 300});

  auto options = zeroed<tokload_stream_options>();
  options.skip_special = true;
  CHECK(streamed(whisper, {301, 406, 64, 408, 300}, options) == "a");
  options.timestamps = true;
  CHECK(streamed(whisper, {301, 406, 64, 408, 300}, options) == "<|0.00|>a<|0.04|>");
}

}  // namespace c_decode_test
