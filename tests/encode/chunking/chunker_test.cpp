#include "subjects.hpp"

namespace chunker_test {

using namespace subjects;
using Texts = std::vector<std::string>;

ChunkOptions budget(std::size_t max_tokens, std::size_t overlap = 0) {
  ChunkOptions options;
  options.max_tokens = max_tokens;
  options.overlap = overlap;
  return options;
}

/// What holds for any tokenizer and text.
void check_chunks(const Tokenizer& tokenizer, std::string_view text, const ChunkOptions& options) {
  CAPTURE(options.max_tokens, options.overlap);
  const std::vector<Chunk> chunks = tokenizer.chunk(text, options).value();
  EncodeOptions framed = options;
  framed.max_tokens = kNoLimit;
  EncodeOptions bare = framed;
  bare.add_special = false;
  const auto count = [&](std::size_t begin, std::size_t end, const EncodeOptions& how) {
    return tokenizer.count(std::string(text.substr(begin, end - begin)), how).value();
  };
  std::vector<bool> starts_character(text.size() + 1, false);
  for (std::size_t at = 0; at < text.size();
       at += detail::utf8::decode_checked(text.substr(at)).size)
    starts_character[at] = true;
  starts_character.back() = true;

  Chunk last;
  for (const Chunk& chunk : chunks) {
    CAPTURE(chunk.begin, chunk.end);
    REQUIRE((last.end == 0 ? chunk.begin == 0 : chunk.begin > last.begin));
    REQUIRE((chunk.begin <= last.end && chunk.end > last.end));
    REQUIRE((starts_character.at(chunk.begin) && starts_character.at(chunk.end)));
    REQUIRE(chunk.token_count == count(chunk.begin, chunk.end, framed));
    REQUIRE(chunk.token_count <= options.max_tokens);
    REQUIRE(count(chunk.begin, last.end, bare) <= options.overlap);
    if (options.overlap == 0) REQUIRE(chunk.begin == last.end);
    last = chunk;
  }
  REQUIRE(last.end == text.size());
}

void check_random_texts(const Subject& subject, testing::RandomText& random, int rounds) {
  INFO(subject.name);
  std::vector<std::string> extra = subject.added;
  extra.insert(extra.end(), {". ", "\n\n", "\r\n\r\n", "\xFF", "\xE4\xB8"});
  for (int round = 0; round < rounds; ++round) {
    const std::string text =
        round % 2 == 0 ? random.prose(2500, extra) : random.awkward(250, extra);
    if (!subject.tokenizer.try_encode(text)) continue;
    ChunkOptions options = budget(24 + random.below(random.below(2) == 0 ? 30 : 400));
    options.overlap = random.below(2) * random.below(options.max_tokens - 8);
    options.add_special = random.below(4) != 0;
    options.parse_special = random.below(4) != 0;
    options.continues = random.below(8) == 0;
    CAPTURE(text);
    check_chunks(subject.tokenizer, text, options);
  }
}

TEST_CASE("chunks cover a text, move on, and are within the budget when encoded alone") {
  testing::RandomText random(1);
  for (const Subject& subject : fixtures()) check_random_texts(subject, random, 4);
}

TEST_CASE("so are those of published tokenizers", "[real]") {
  testing::RandomText random(2);
  std::vector<testing::fs::path> sources;
  for (const char* name : {"albert", "bert-uncased", "clip", "deepseek-v3", "gemma3", "llama2",
                           "llama3", "nmt-unigram", "roberta", "spm-nerdstash", "t5", "xlnet"})
    sources.push_back(testing::real_data() / "models" / name);
  for (const Subject& subject : load_all(sources)) {
    check_random_texts(subject, random, 20);
    for (const char* name : {"english.txt", "chinese.txt", "code.txt", "multilingual.txt"}) {
      CAPTURE(subject.name, name);
      const std::string text = testing::read_file(testing::real_data() / "text" / name);
      for (const ChunkOptions& options : {budget(128), budget(512, 64), budget(8192, 1000)})
        check_chunks(subject.tokenizer, text.substr(random.below(1000000), 60000), options);
    }
  }
}

/// Has a token for each byte and no other.
Tokenizer bytewise() {
  const testing::TemporaryFolder folder;
  folder.write("tokenizer_config.json",
               R"({"tokenizer_class": "ByT5Tokenizer", "model_max_length": 12})");
  return Tokenizer::load(folder.path());
}

Texts texts_of(std::string_view text, std::size_t max_tokens, std::size_t overlap = 0) {
  ChunkOptions options = budget(max_tokens, overlap);
  options.add_special = false;
  Texts texts;
  for (const Chunk& chunk : bytewise().chunk(text, options).value())
    texts.emplace_back(text.substr(chunk.begin, chunk.end - chunk.begin));
  return texts;
}

TEST_CASE("a chunk ends at the last boundary that fits, of the best kind") {
  CHECK(texts_of("We sail.\n\nIt is. So it is.", 20) == Texts{"We sail.\n\n", "It is. So it is."});
  CHECK(texts_of("Go.\r\n\r\nIt is.\r\nSo it is.", 20) ==
        Texts{"Go.\r\n\r\n", "It is.\r\nSo it is."});
  CHECK(texts_of("Go. We sail. It is so far", 20) == Texts{"Go. We sail. ", "It is so far"});
  CHECK(texts_of("f(a, b);\n  g(a, b);", 16) == Texts{"f(a, b);\n", "  g(a, b);"});
  CHECK(texts_of("one two three four", 15) == Texts{"one two three ", "four"});
  CHECK(texts_of("abcdefg", 3) == Texts{"abc", "def", "g"});
  CHECK(texts_of("\u6E2F\u53E3\u3002\u6E2F\uFF0C\u53E3\u6E2F\u53E3\u6E2F\u53E3", 16) ==
        Texts{"\u6E2F\u53E3\u3002", "\u6E2F\uFF0C", "\u53E3\u6E2F\u53E3\u6E2F\u53E3"});
  CHECK(texts_of("abe\u0301", 4) == Texts{"ab", "e\u0301"});
  CHECK(texts_of("We sail.\n\nSo.", 13) == Texts{"We sail.\n\nSo."});
  CHECK(texts_of("", 5).empty());
}

TEST_CASE("a heading stays with a paragraph that has to be cut anyway") {
  std::string text = "Title\n\n";
  for (int count = 0; count < 40; ++count) text += "We sail. ";
  CHECK(texts_of(text, 30).at(0) == "Title\n\nWe sail. We sail. ");
}

TEST_CASE("an overlap starts at a sentence or a word, and gives way to a whole word") {
  CHECK(texts_of("We sail far. So it is. Go on now.", 24, 15) ==
        Texts{"We sail far. So it is. ", "So it is. Go on now."});
  CHECK(texts_of("one two three four five", 15, 8) == Texts{"one two three ", "three four five"});
  CHECK(texts_of("one seventeen four", 15, 4) == Texts{"one seventeen ", "four"});
  CHECK(texts_of("one two seventeen", 10, 5) == Texts{"one two ", "seventeen"});
  CHECK(texts_of("\u4E00\u4E8C\u4E09\u56DB", 9, 3) == Texts{"\u4E00\u4E8C\u4E09", "\u4E09\u56DB"});
}

TEST_CASE("ranges are in the caller's unit") {
  ChunkOptions options = budget(12);
  std::vector<std::size_t> ends;
  for (const OffsetUnit unit : {OffsetUnit::Bytes, OffsetUnit::CodePoints, OffsetUnit::Utf16}) {
    options.offset_unit = unit;
    const auto chunks = bytewise().chunk("Jos\u00E9 \U0001F600 Z\u00FCrich", options).value();
    ends.insert(ends.end(), {chunks.at(1).begin, chunks.at(1).end});
  }
  CHECK(ends == std::vector<std::size_t>{11, 18, 7, 13, 8, 14});
}

TEST_CASE("the budget is the model's own, and must leave room") {
  CHECK(bytewise().chunk(std::string(30, 'x')).value().at(0).token_count == 12);
  const Tokenizer unsized =
      Tokenizer::load(testing::fixture("cases/seed-merges-strings/tokenizer.json"));
  CHECK(unsized.chunk("a").error().code() == ErrorCode::MissingFact);
  for (const ChunkOptions& options : {budget(0), budget(1), budget(9, 8), budget(9, kNoLimit)})
    CHECK(testing::contains(bytewise().chunk("a", options).error().what(), "no room"));
  CHECK(testing::contains(bytewise().chunk("ab\u6E2F", budget(3)).error().what(), "at byte 2"));
}

TEST_CASE("long runs with no boundary, or with no tokens, are chunked too") {
  for (const char* name : {"pipelines/bert", "pipelines/gpt2", "pipelines/unigram-template"}) {
    for (const char* unit : {" ", "\n", "x", "\u0301", "\x80", "\u6E2F", ")", "\x01"}) {
      std::string text = "the sea. ";
      while (text.size() < 20000) text += unit;
      CAPTURE(name, unit);
      check_chunks(load(name), text + " the end", budget(100, 20));
    }
  }
}

TEST_CASE("an overlap is found after words that have no tokens") {
  const Tokenizer tokenizer = load("pipelines/bert");
  std::string text;
  for (int count = 0; count < 5000; ++count) text += "\x01 ";
  for (int count = 1; count <= 600; ++count) text += count == 201 ? "the\n\n" : "the ";
  check_chunks(tokenizer, text, budget(500, 200));
  const std::vector<Chunk> chunks = tokenizer.chunk(text, budget(500, 200)).value();
  CHECK(chunks.at(0).token_count == 203);
  CHECK(chunks.at(0).end - chunks.at(1).begin > 100 * std::string_view("the ").size());
}

}  // namespace chunker_test
