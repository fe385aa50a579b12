// The limits on files and texts. Those on patterns, charsmaps and chat are tested with their parts.
#include "tokload/api/limits.hpp"

#include "exercise.hpp"
#include "load/loading.hpp"

namespace limits_test {

using namespace tokload;
using namespace testing;
using std::to_string;

std::string list_of(const std::string& item, std::size_t count) {
  std::string list = "[" + item;
  while (--count > 0) (list += ",") += item;
  return list + "]";
}

Result<Tokenizer> with_members(const std::string& members, const std::string& tokens = "") {
  return load({{"tokenizer.json", "{" + members + (members.empty() ? "" : ",") +
                                      R"("model": {"type": "WordLevel", "unk_token": "a",
                                                   "vocab": {"a": 0)" +
                                      tokens + "}}}"}});
}

std::string sequence(const std::string& field, const std::string& list, const std::string& stage,
                     std::size_t count) {
  return "\"" + field + R"(": {"type": "Sequence", ")" + list + "\": " + list_of(stage, count) +
         "}";
}

std::string added_token(const std::string& content) {
  return R"("added_tokens": [{"id": 1, "special": true, "normalized": false, "single_word": false,
                              "lstrip": false, "rstrip": false, "content": ")" +
         content + "\"}]";
}

template <class T>
void check_limit(const Result<T>& result, const std::string& naming) {
  REQUIRE(!result);
  INFO(result.error().what());
  CHECK(result.error().code() == ErrorCode::LimitExceeded);
  CHECK(contains(result.error().what(), naming));
}

TEST_CASE("the size of a file") {
  const TemporaryFolder folder;
  for (const char* name : {"tokenizer.json", "vocab.txt"}) {
    const fs::path path = folder.write(name, name[0] == 't' ? R"({"model": {"vocab")" : "[UNK]\n");
    fs::resize_file(path, limits::kFileBytes + 1);
    check_limit(Tokenizer::try_load(path), to_string(limits::kFileBytes));
  }
  check_limit(load({{"m", "GGUF" + Gguf::raw(3) + Gguf::raw<std::uint64_t>(0) +
                              Gguf::raw<std::uint64_t>(limits::kGgufPairs + 1)}}),
              to_string(limits::kGgufPairs));
}

TEST_CASE("the id and the length of a token") {
  check_limit(with_members("", ", \"b\": " + to_string(limits::kTokens)),
              to_string(limits::kTokens));
  const std::string longest(limits::kTokenBytes, 'b');
  const Tokenizer tokenizer = with_members("", ", \"" + longest + "\": 1").value();
  CHECK(tokenizer.encode(longest) == Ids{1});
  CHECK(tokenizer.find(longest) == 1);
  CHECK(tokenizer.find(longest + "b") == kNoToken);
  check_limit(with_members("", ", \"b" + longest + "\": 1"), to_string(limits::kTokenBytes));
  check_limit(with_members(added_token("b" + longest)), to_string(limits::kTokenBytes));

  Files t5 = files_of("family-t5");
  t5["tokenizer_config.json"] = R"({"tokenizer_class": "T5Tokenizer", "extra_ids": 65537})";
  check_limit(load(t5), to_string(limits::kReservedIds));
}

TEST_CASE("long tokens whose merges must be found") {
  std::string ranks = files_of("tiktoken-named-tokenizer-model").at("tokenizer.model");
  for (std::size_t at = 0; at < 40; ++at) {  // Base64 of 8,001 bytes or more, spelled in ASCII.
    for (std::size_t count = 0; count < 2667 + at; ++count) ranks += "enp6";
    ranks += " " + to_string(1000 + at) + "\n";
  }
  check_limit(load({{"ranks", ranks}}, with_pattern("gpt-2")), to_string(limits::kSplitWork));
}

TEST_CASE("stages, template items and nesting") {
  const auto stages = [](std::size_t count) {
    return with_members(sequence("normalizer", "normalizers", R"({"type": "NFC"})", count));
  };
  CHECK(stages(limits::kStages));
  check_limit(stages(limits::kStages + 1), to_string(limits::kStages));

  const std::string token = R"({"SpecialToken": {"id": "a", "type_id": 0}})";
  check_limit(with_members(R"("post_processor": {"type": "TemplateProcessing", "pair": [],
      "special_tokens": {"a": {"id": "a", "ids": [0], "tokens": ["a"]}}, "single": )" +
                           list_of(token, limits::kTemplateItems + 1) + "}"),
              to_string(limits::kTemplateItems));
  check_limit(with_members("\"x\": " + std::string(100000, '[') + std::string(100000, ']')),
              to_string(limits::kNesting));
}

TEST_CASE("stages that multiply a text") {
  const std::string doubling =
      R"({"type": "Replace", "pattern": {"String": "a"}, "content": "aa"})";
  const auto normalizing = [&](std::size_t count) {
    return with_members(sequence("normalizer", "normalizers", doubling, count)).value();
  };
  CHECK(normalizing(6).encode(std::string(1000, 'a')) == Ids{0});
  check_limit(normalizing(7).try_encode(std::string(1000, 'a')), "normalized text");
  check_limit(normalizing(limits::kStages).try_encode("a"), "normalized text");

  const std::string spelling =
      R"({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false})";
  check_limit(with_members(sequence("pre_tokenizer", "pretokenizers", spelling, 40))
                  .value()
                  .try_encode("\xC3\xA9"),
              "pre-tokenized text");

  const Result<Tokenizer> decoding = with_members(sequence("decoder", "decoders", doubling, 200));
  check_limit(decoding ? decoding->try_decode({0}) : decoding.error(), "decoded text");
}

TEST_CASE("the length of a text, and of padding") {
  const Tokenizer tokenizer = with_members("").value();
  // Pages take no memory until they are touched, and the text is refused before any is.
  const std::unique_ptr<char[]> untouched(new char[limits::kTextBytes + 1]);
  check_limit(tokenizer.try_encode(std::string_view(untouched.get(), limits::kTextBytes + 1)),
              to_string(limits::kTextBytes));

  FullOptions options;
  options.padding.emplace().id = 0;
  options.padding->length = limits::kFillerIds + 1;
  check_limit(tokenizer.encode_full("a", options), to_string(limits::kFillerIds));
}

TEST_CASE("a post-processor may not add an id that the model lacks") {
  check_refusal(with_members(R"("post_processor": {"type": "BertProcessing", "cls": ["a", 0],
                                                   "sep": ["b", 9]})"),
                {"tokenizer.json: post_processor", "id 9"});
}

TEST_CASE("offsets stay inside a text whose bad bytes were replaced") {
  const Tokenizer tokenizer =
      with_members(
          added_token("<s>") +
          R"(, "normalizer": {"type": "Replace", "pattern": {"Regex": "^"}, "content": "a"})")
          .value();
  CHECK(tokenizer.encode_full("\xFF\xFF<s>b").value().offsets ==
        std::vector<Offset>{{0, 2}, {2, 5}, {5, 6}});
}

}  // namespace limits_test
