// Lists that have lost their end, and whole ones that look as if they had.
#include "load/loading.hpp"

namespace whole_list_test {

using namespace testing;
using namespace tokload;

/// A vocab.txt of `count` lines.
std::string lines(std::size_t count) {
  std::string text = "[UNK]\n";
  for (std::size_t id = 1; id < count; ++id) text += "w" + std::to_string(id) + "\n";
  return text;
}

std::string first_lines(const std::string& text, std::size_t count) {
  std::size_t end = 0;
  while (count-- > 0) end = text.find('\n', end) + 1;
  return text.substr(0, end);
}

std::string with_rows(std::size_t rows) { return "{\"vocab_size\": " + std::to_string(rows) + "}"; }

TEST_CASE("padded embeddings load, and a size far beyond the last token does not") {
  const auto load_with = [](std::size_t count, std::size_t rows, const LoadOptions& options = {}) {
    return load({{"vocab.txt", lines(count)}, {"config.json", with_rows(rows)}}, options);
  };
  const std::pair<std::size_t, std::size_t> padded[] = {
      {10, 64},       {70, 128},      {130, 256},     {100, 1024},     {500, 400},
      {30522, 32768}, {28895, 30522}, {31102, 32102}, {151643, 152064}};
  for (const auto& [count, rows] : padded) {
    CHECK(load_with(count, rows).value().info().model_vocab_size == rows);
  }
  check_refusal(load_with(100, 170), {"vocab.txt: is cut off", "100 tokens", "170"});
  check_remedy(load_with(20000, 30522), Remedy::FetchAgain);
  LoadOptions options;
  options.model_vocab_size = 170;
  CHECK(load_with(100, 170, options));
}

TEST_CASE("a last line may lack its end, unless it stops short") {
  const std::string whole = lines(1000);
  CHECK(load({{"vocab.txt", whole + "word"}}).value().find("word") == 1000);
  CHECK(load({{"vocab.txt", whole + "word"}, {"config.json", with_rows(1024)}}));
  CHECK(load({{"vocab.txt", whole + "w1"}, {"config.json", with_rows(1001)}}));
  for (const char* last : {"w1", "##", "caf\xC3"}) {
    check_refusal(load({{"vocab.txt", whole + last}}), {"cut off"});
  }
  check_refusal(load({{"vocab.txt", whole + std::string(8192 - whole.size(), 'a')}}), {"cut off"});
  check_refusal(load({{"vocab.txt", whole + "word"}, {"config.json", with_rows(1100)}}), {"1100"});

  Files files = files_of("merges-txt-hash-lines");
  files["merges.txt"].erase(files["merges.txt"].find_last_not_of("\r\n") + 1);
  check_ids(load(files), "merges-txt-hash-lines");
}

TEST_CASE("no rows are spare between a vocab.txt and its first added token") {
  const auto load_with = [](std::size_t count) {
    return load({{"vocab.txt", lines(count)}, {"added_tokens.json", R"({"<mask>": 1001})"}});
  };
  CHECK(load_with(1001).value().find("<mask>") == 1001);
  check_refusal(load_with(950), {"cut off", "\"<mask>\" has the id 1001"});
}

TEST_CASE("the first added token shows where a rank file ends") {
  Files files = files_of("tiktoken-sparse-special-ids");
  const std::string whole = files["tiktoken.model"];
  files["tiktoken.model"] = first_lines(whole, 400);
  check_refusal(load(files, with_pattern("gpt-2")), {"cut off", "\"[BOS]\" has the id 516"});
  // Reserved special tokens that no file lists.
  CHECK(load({{"ranks", whole}, {"config.json", with_rows(516 + 256)}}, with_pattern("gpt-2")));
  check_refusal(load({{"ranks", whole}, {"config.json", with_rows(2000)}}, with_pattern("gpt-2")),
                {"cut off", "2000"});
}

TEST_CASE("the start of a published list is refused, unless a config agrees", "[real]") {
  const std::pair<const char*, const char*> lists[] = {
      {"bert-uncased", "vocab.txt"},
      {"bert-cased", "vocab.txt"},
      {"bert-chinese", "vocab.txt"},
      {"bert-multilingual", "vocab.txt"},
      {"tiktoken-p50k", "p50k_base.tiktoken"},
      {"tiktoken-whisper", "multilingual.tiktoken"},
      {"tiktoken-cl100k", "cl100k_base.tiktoken"},
      {"tiktoken-llama3", "tokenizer.model"},
      {"tiktoken-o200k", "o200k_base.tiktoken"},
      {"tiktoken-kimi-k2", "tiktoken.model"}};
  for (const auto& list : lists) {
    INFO(list.first);
    const std::string name = list.second,
                      whole = read_file(real_data() / "models" / list.first / name);
    const auto count = static_cast<std::size_t>(std::count(whole.begin(), whole.end(), '\n'));
    CHECK(load({{name, whole.substr(0, whole.size() - 1)}}));
    for (std::size_t kept = count - 10; kept > 400; kept /= 2) {
      check_refusal(load({{name, first_lines(whole, kept)}}), {"is cut off", "the first of the"});
    }
    const LoadOptions options = with_pattern(name == "vocab.txt" ? "" : "gpt-2");
    CHECK(load({{name, first_lines(whole, 5000)}, {"config.json", with_rows(5120)}}, options));
    CHECK(!load({{name, first_lines(whole, count - 30)}, {"config.json", with_rows(count)}}));
    if (name == "vocab.txt") CHECK(load({{name, whole + "tokload"}}));
  }
}

TEST_CASE("MPNet's vocab.txt cannot lose as few lines as padding would explain", "[real]") {
  const std::string bert = read_file(real_data() / "models" / "bert-uncased" / "vocab.txt");
  const std::string whole = "<s>\n<pad>\n</s>\n<unk>\n" + bert + "<mask>\n";
  CHECK(load({{"vocab.txt", whole}}));
  check_refusal(load({{"vocab.txt", first_lines(whole, 27000)}, {"config.json", with_rows(30527)}}),
                {"is cut off", "MPNet"});
}

TEST_CASE("RoBERTa's merges.txt cannot lose its last lines", "[real]") {
  const fs::path folder = real_data() / "models" / "roberta";
  const auto load_with = [&folder](const std::string& merges) {
    return load({{"vocab.json", read_file(folder / "vocab.json")}, {"merges.txt", merges}});
  };
  std::string merges = read_file(folder / "merges.txt");
  check_refusal(load_with(first_lines(merges, 49990)), {"merges.txt is cut off"});
  check_refusal(load_with(first_lines(merges, 50000)), {"merges.txt is cut off"});
  // A program that takes this line for a comment saves a file without it.
  CHECK(load_with(merges.erase(merges.find("\n# #\n"), 4)));
}

}  // namespace whole_list_test
