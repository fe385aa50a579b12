#include "c_api/calling.hpp"

namespace c_encode_tensors_test {

using namespace calling;
using namespace tokload;
using Values = std::vector<std::int64_t>;

void* resize(void* context, tokload_shape shape) {
  Values& values = *static_cast<Values*>(context);
  values.resize(shape.rows * shape.columns);
  return values.data();
}

TEST_CASE("tensors in C have every option and array, for texts and for words") {
  const auto source = testing::fixture("pipelines/bert");
  const tokload_text words[] = {text_of("Why"), text_of(kText)};
  const tokload_input texts[] = {{words[0], words[1], true}, {words[0], {}, false}};
  const tokload_word_input lists[] = {{{words, 1}, {words, 2}, true}, {{words, 1}, {}, false}};
  const std::string_view views[] = {"Why", kText};
  const WordList one(Span<const std::string_view>(views).first(1)), two{TextList(views)};
  const bool as_words = GENERATE(false, true);
  const std::vector<TextPair> inputs = as_words ? std::vector<TextPair>{{one, two}, one}
                                                : std::vector<TextPair>{{"Why", kText}, "Why"};
  TensorOptions options;
  options.max_length = 16;
  options.truncation = Truncation::Strategy::OnlySecond;
  options.pad_id = 0;
  options.truncation_side = options.padding_side = Side::Left;
  options.offset_unit = OffsetUnit::Utf16;
  std::array<Values, 6> expected, got;
  const Tensors into{expected[0], expected[1], expected[2], expected[3], expected[4], expected[5]};
  REQUIRE(Tokenizer::load(source).encode_tensors(inputs, into, options));

  auto given = zeroed<tokload_tensor_options>();
  given.max_length = 16;
  given.truncation = TOKLOAD_ONLY_SECOND;
  given.pad_id = &options.pad_id;
  given.truncation_side = given.padding_side = TOKLOAD_LEFT;
  given.offset_unit = TOKLOAD_UTF16;
  const auto to = [&](std::size_t at) { return tokload_tensor{nullptr, 0, resize, &got[at]}; };
  const tokload_tensors tensors{sizeof tensors, 8, to(0), to(1), to(2), to(3), to(4), to(5)};
  const Handle handle = load(source);
  tokload_shape shape{};
  REQUIRE((as_words ? tokload_encode_tensors_words(handle.get(), lists, 2, &given, &tensors, &shape)
                    : tokload_encode_tensors(handle.get(), texts, 2, &given, &tensors, &shape)) ==
          TOKLOAD_OK);
  CHECK((shape.rows == 2 && shape.columns == 16));
  CHECK(got == expected);
}

TEST_CASE("a tensor in C that has no room gives the shape, and is not written") {
  const Handle handle = load(testing::fixture("pipelines/bert"));
  const tokload_input input{text_of("the"), {}, false};
  const tokload_id pad = 7;
  auto options = zeroed<tokload_tensor_options>();
  options.pad_id = &pad;
  options.pad_to_multiple_of = 4;
  std::int32_t ids[4] = {};
  auto tensors = zeroed<tokload_tensors>();
  tensors.ids = {ids, sizeof ids, nullptr, nullptr};
  tokload_shape shape{};
  const auto encode = [&] {
    return tokload_encode_tensors(handle.get(), &input, 1, &options, &tensors, &shape);
  };

  CHECK(encode() == TOKLOAD_INVALID_ARGUMENT);
  CHECK(testing::contains(tokload_last_error(), "element_size"));
  tensors.element_size = sizeof(std::int64_t);
  CHECK(encode() == TOKLOAD_SHORT_BUFFER);
  CHECK((shape.rows == 1 && shape.columns == 4 && ids[0] == 0));
  tensors.element_size = sizeof(std::int32_t);
  CHECK(encode() == TOKLOAD_OK);
  CHECK(ids[3] == pad);

  options.max_length = 8;
  options.pad_to_max_length = true;
  tensors.ids.allocate = [](void*, tokload_shape) -> void* { return nullptr; };
  CHECK(encode() == TOKLOAD_OUT_OF_MEMORY);
  CHECK(shape.columns == 8);
  tensors.ids = {nullptr, 64, nullptr, nullptr};
  CHECK(encode() == TOKLOAD_INVALID_ARGUMENT);
  tensors.ids = {};
  for (std::size_t* choice : {&options.truncation, &options.padding_side, &options.offset_unit}) {
    *choice = 3;
    CHECK(encode() == TOKLOAD_INVALID_ARGUMENT);
    *choice = 0;
  }
  CHECK(encode() == TOKLOAD_OK);
}

}  // namespace c_encode_tensors_test
