#include <deque>

#include "subjects.hpp"

namespace encode_tensors_test {

using namespace tokload;
using namespace subjects;
using detail::Json;
using testing::contains;

/// A tiny pipeline, with the config that tools/record/tensors.py gave it.
Tokenizer load_configured(std::string_view pipeline, const std::string& more_config = "") {
  const std::string json =
      testing::read_file(testing::fixture("pipelines") / pipeline / "tokenizer.json");
  const std::string config = "{" + more_config + R"("model_max_length": 12, "pad_token": "</s>"})";
  const MemoryFile files[] = {{"tokenizer.json", json}, {"tokenizer_config.json", config}};
  return Tokenizer::load_memory(files);
}

/// A call that tools/record/tensors.py made to transformers.
struct RecordedCall {
  explicit RecordedCall(const Json& row) {
    const Json& given = row["options"];
    const auto number = [&](const char* name) {
      return static_cast<std::size_t>(given[name].integer().value_or(0));
    };
    options.max_length = number("max_length");
    options.pad_to_multiple_of = number("pad_to_multiple_of");
    options.pad_to_max_length = given["padding"].string() == "max_length";
    options.add_special = given["add_special_tokens"].bool_or(true);
    options.offset_unit = OffsetUnit::CodePoints;
    if (given["truncation"].string() == "only_second")
      options.truncation = Truncation::Strategy::OnlySecond;
    if (given["padding_side"].string() == "left")
      config = R"("padding_side": "left", "truncation_side": "left", )";

    for (const Json& texts : row["inputs"]) {
      TextPair& input = inputs.emplace_back(texts.at(0).string());
      input.first_words = words_in(texts.at(0));
      if (texts.size() == 1) continue;
      input.second = texts.at(1).string();
      input.second_words = words_in(texts.at(1));
    }
  }

  WordList words_in(const Json& text) {
    std::vector<std::string_view>& list = words.emplace_back();
    for (const Json& word : text) list.push_back(word.string());
    return WordList(list);
  }

  std::string config;
  TensorOptions options;
  std::deque<std::vector<std::string_view>> words;
  std::vector<TextPair> inputs;
};

TEST_CASE("tensors, word ids and offsets equal those of transformers") {
  const detail::JsonDocument recorded = testing::read_json(testing::fixture("tensors.json"));
  REQUIRE(recorded.root().size() > 0);
  for (std::size_t at = 0; at < recorded.root().size(); ++at) {
    INFO("tensors.json, line " << at + 2);
    const Json& row = recorded.root().at(at);
    const RecordedCall call(row);
    const Tokenizer tokenizer = load_configured(row["pipeline"].string(), call.config);

    Ids ids, mask, types, words, begins, ends;
    const auto encode = [&](const Tensors& tensors) {
      const TensorShape shape =
          tokenizer.encode_tensors(call.inputs, tensors, call.options).value();
      CHECK(shape.rows == call.inputs.size());
      CHECK(shape.size() == ids.size());
      CHECK(ids == testing::ids_in(row["input_ids"]));
      CHECK(mask == testing::ids_in(row["attention_mask"]));
      CHECK(types == testing::ids_in(row["token_type_ids"]));
    };
    encode({ids, mask, types});
    encode({ids, mask, types, words});
    CHECK(words == testing::ids_in(row["word_ids"]));
    encode({ids, mask, types, {}, begins, ends});
    CHECK(begins == testing::ids_in(row["offset_begins"]));
    CHECK(ends == testing::ids_in(row["offset_ends"]));
  }
}

TEST_CASE("stopping early gives the rows of whole texts") {
  testing::RandomText random(41);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    const bool takes_pairs = static_cast<bool>(tokenizer.encode_full({"", ""}));
    std::vector<std::string> texts;
    for (int count = 0; count < 16; ++count)
      texts.push_back(random.prose(random.below(3) * random.below(500), added));
    std::vector<TextPair> inputs;
    for (std::size_t at = 0; at < texts.size(); at += 2) {
      inputs.emplace_back(texts[at]);
      if (takes_pairs && random.below(2) == 0) inputs.back().second = texts[at + 1];
    }
    for (const Side side : {Side::Right, Side::Left}) {
      TensorOptions options;
      options.max_length = 16 + random.below(40);
      options.truncation_side = options.padding_side = side;
      options.pad_id = 0;
      // With its overflow wanted, all of each text is read.
      FullOptions whole;
      whole.keep_overflow = true;
      whole.truncation = {options.max_length, 0, options.truncation, side};
      whole.padding = {0, 0, side, 0};
      std::vector<std::int64_t> expected, ids;
      Ids expected_ends, ends;
      const std::vector<Encoding> batch = tokenizer.encode_full_batch(inputs, whole).value();
      for (const Encoding& row : batch) {
        expected.insert(expected.end(), row.ids.begin(), row.ids.end());
        for (const Offset offset : row.offsets)
          expected_ends.push_back(static_cast<std::int32_t>(offset.end));
      }
      REQUIRE(tokenizer.encode_tensors(inputs, {ids}, options));
      REQUIRE(ids == expected);
      REQUIRE(tokenizer.encode_tensors(inputs, {ids, {}, {}, {}, {}, ends}, options));
      REQUIRE(ids == expected);
      REQUIRE(ends == expected_ends);
    }
  }
}

TEST_CASE("what truncation would cut from a long text is not read") {
  // This fails on any word but "aa" and "bb".
  const Tokenizer tokenizer = Tokenizer::load_memory(
      R"({"pre_tokenizer": {"type": "WhitespaceSplit"},
          "model": {"type": "WordLevel", "unk_token": "?", "vocab": {"aa": 0, "bb": 1}}})");
  std::string sound;
  for (int count = 0; count < 200; ++count) sound += "aa ";
  const std::string bad_end = sound + sound + "cc", bad_start = "cc " + sound;
  REQUIRE_FALSE(tokenizer.try_encode(bad_end));

  TensorOptions options;
  options.max_length = GENERATE(4U, 5U);
  options.pad_id = 1;
  Ids ids;
  CHECK(tokenizer.encode_tensors({bad_end, {"aa", bad_end}, {bad_end, sound}}, {ids}, options));
  CHECK(ids == Ids(3 * options.max_length, 0));
  CHECK(tokenizer.encode_tensors({WordList{sound, "cc"}}, {ids}, options));
  options.truncation_side = Side::Left;
  CHECK(tokenizer.encode_tensors({bad_start, {"aa", bad_start}}, {ids}, options));

  const auto failed = tokenizer.encode_tensors({"aa", "bb", "cc", "aa"}, {ids}, options);
  REQUIRE_FALSE(failed);
  CHECK(failed.error().field() == "input 2");
}

TEST_CASE("threads keep the rows in order", "[threads]") {
  const Tokenizer tokenizer = load_configured("bert");
  testing::RandomText random(43);
  std::vector<std::string> texts;
  while (texts.size() < 2000) texts.push_back(random.prose(random.below(80)));
  Ids alone, shared;
  REQUIRE(tokenizer.encode_tensors(texts, {alone}));

  std::size_t tasks = 0;
  const Executor backwards = [&](std::size_t count, const std::function<void(std::size_t)>& task) {
    for (tasks = count; count != 0;) task(--count);
  };
  TensorOptions options;
  options.threads = 3;
  options.executor = GENERATE(true, false) ? &backwards : nullptr;
  REQUIRE(tokenizer.encode_tensors(texts, {shared}, options));
  CHECK(shared == alone);
  CHECK((tasks > 1) == (options.executor != nullptr));
}

TEST_CASE("a tensor goes to a vector, a buffer or a function, in either width") {
  const Tokenizer tokenizer = load_configured("bert");
  const std::vector<std::string> texts{"the water", ""};
  Ids expected;
  const TensorShape shape = tokenizer.encode_tensors(texts, {expected}).value();
  CHECK(shape.dimensions()[1] == static_cast<std::int64_t>(tokenizer.count(texts[0]).value()));

  std::int64_t array[24] = {};
  REQUIRE(tokenizer.encode_tensors(texts, {array}));
  CHECK(Ids(array, array + shape.size()) == expected);
  CHECK(array[shape.size()] == 0);

  Ids made;
  const auto allocate = [&](TensorShape asked) {
    CHECK(asked.dimensions() == shape.dimensions());
    made.resize(asked.size());
    return made.data();
  };
  REQUIRE(tokenizer.encode_tensors(texts, {allocate}));
  CHECK(made == expected);

  std::fill(made.begin(), made.end(), -7);
  const auto refused = tokenizer.encode_tensors(texts, {made, {array, shape.size() - 1}});
  REQUIRE_FALSE(refused);
  CHECK(contains(refused.error().what(), "attention_mask has no room for 2 rows"));
  CHECK(made == Ids(shape.size(), -7));

  CHECK(tokenizer.encode_tensors(std::vector<std::string>(), {made}).value().size() == 0);
  CHECK(made.empty());
}

TEST_CASE("an array of arrays is a batch of words") {
  const Tokenizer tokenizer = load_configured("bert");
  const std::vector<std::vector<std::string>> batch{{"the", "", "the the"}, {}};
  Ids words;
  REQUIRE(tokenizer.encode_tensors(batch, {{}, {}, {}, words}));
  CHECK(words == Ids{-1, 0, 2, 2, -1, -1, -1, -1, -1, -1});
  CHECK(tokenizer.encode_full_batch(batch).value()[0].word_ids == Ids{-1, 0, 2, 2, -1});
}

TEST_CASE("nothing is cut if no length is known, or none is wanted") {
  const std::string text(3000, '!');
  TensorOptions options;
  options.pad_id = 0;
  CHECK(load("pipelines/bert").encode_tensors({text}, {}, options).value().columns == 3002);
  options.max_length = kNoLimit;
  CHECK(load_configured("bert").encode_tensors({text}, {}, options).value().columns == 3002);
}

TEST_CASE("options that cannot give a model's input are refused") {
  const auto reason = [](const Tokenizer& tokenizer, void (*set)(TensorOptions&)) {
    TensorOptions options;
    set(options);
    const auto shape = tokenizer.encode_tensors(
        {"the", {"the water is in the world, and the other one", "the"}}, {}, options);
    return shape ? "" : std::string(shape.error().what());
  };
  const Tokenizer bare = load("pipelines/bert"), tokenizer = load_configured("bert");
  CHECK(contains(reason(bare, [](TensorOptions&) {}), "no pad token; set pad_id"));
  CHECK(contains(reason(tokenizer, [](TensorOptions& it) { it.pad_id = -100; }),
                 "the id -100 is negative"));
  CHECK(contains(reason(bare, [](TensorOptions& it) { it.pad_to_max_length = true; }),
                 "no length to pad to"));
  CHECK(
      contains(reason(tokenizer, [](TensorOptions& it) { it.max_tokens = 8; }), "set max_length"));
  CHECK(contains(reason(tokenizer, [](TensorOptions& it) { it.pad_to_multiple_of = 8; }),
                 "12 is not a multiple of 8"));
  CHECK(contains(reason(tokenizer, [](TensorOptions& it) { it.max_length = 2; }),
                 "input 1: truncation: max_length 2 leaves no room for 3"));
  CHECK(contains(reason(tokenizer,
                        [](TensorOptions& it) {
                          it.max_length = 5;
                          it.truncation = Truncation::Strategy::OnlySecond;
                        }),
                 "input 1: truncation: the text that may not be cut"));
}

}  // namespace encode_tensors_test
