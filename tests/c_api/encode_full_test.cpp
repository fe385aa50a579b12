// Offsets, truncation and padding in C.
#include "c_api/calling.hpp"

namespace c_encode_full_test {

using namespace calling;
using namespace tokload;

TEST_CASE("a full encoding in C has every array and window") {
  const auto source = testing::fixture("pipelines/bert");
  FullOptions options;
  options.truncation = {20, 2, Truncation::Strategy::OnlySecond, Side::Left};
  options.padding = {0, 8, Side::Left, 7, 3};
  options.keep_overflow = true;
  options.offset_unit = OffsetUnit::Utf16;
  const Encoding expected = Tokenizer::load(source).encode_full({"Why", kText}, options).value();
  REQUIRE(!expected.overflowing.empty());

  const tokload_truncation truncation{20, 2, TOKLOAD_ONLY_SECOND, true};
  const tokload_padding padding{0, 8, true, true, 7, 3};
  const tokload_full_options given{sizeof given, true,     nullptr,
                                   &truncation,  &padding, TOKLOAD_UTF16};
  const tokload_input input{text_of("Why"), text_of(kText), true};
  tokload_encodings* encodings = nullptr;
  REQUIRE(tokload_encode_full(load(source).get(), &input, 1, &given, &encodings) == TOKLOAD_OK);
  for (std::size_t at = 0; at <= expected.overflowing.size(); ++at) {
    const Encoding& window = at == 0 ? expected : expected.overflowing[at - 1];
    tokload_encoding got{};
    REQUIRE(tokload_encodings_get(encodings, 0, at, &got) == TOKLOAD_OK);
    CHECK(got.window_count == expected.overflowing.size() + 1);
    REQUIRE(vector_of(got.ids, got.length) == window.ids);
    CHECK(std::memcmp(got.offsets, window.offsets.data(), got.length * sizeof(Offset)) == 0);
    CHECK(vector_of(got.word_ids, got.length) == window.word_ids);
    CHECK(vector_of(got.sequence_ids, got.length) == window.sequence_ids);
    CHECK(vector_of(got.type_ids, got.length) == window.type_ids);
    CHECK(vector_of(got.attention_mask, got.length) == window.attention_mask);
    CHECK(vector_of(got.special_tokens_mask, got.length) == window.special_tokens_mask);
  }
  tokload_encodings_free(encodings);
}

TEST_CASE("a full encoding in C takes words") {
  const Handle handle = load(testing::fixture("pipelines/bert"));
  tokload_text words[] = {text_of("the the"), {}, text_of("the")};
  const tokload_word_input input{{words, 3}, {}, false};
  tokload_encodings* encodings = nullptr;
  REQUIRE(tokload_encode_full_words(handle.get(), &input, 1, nullptr, &encodings) == TOKLOAD_OK);
  tokload_encoding got{};
  REQUIRE(tokload_encodings_get(encodings, 0, 0, &got) == TOKLOAD_OK);
  CHECK(vector_of(got.word_ids, got.length) == std::vector<std::int32_t>{-1, 0, 0, 2, -1});
  tokload_encodings_free(encodings);

  words[1].size = 1;
  CHECK(tokload_encode_full_words(handle.get(), &input, 1, nullptr, &encodings) ==
        TOKLOAD_INVALID_ARGUMENT);
}

}  // namespace c_encode_full_test
