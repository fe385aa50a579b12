// Which file is read.
#include "load/loading.hpp"

namespace choose_file_test {

using namespace testing;
using tokload::Format;

const std::string kPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

std::string json() { return files_of("untyped-wordpiece").at("tokenizer.json"); }
std::string pieces() { return files_of("spm-unigram-own-normalizer").at("spiece.model"); }
std::string gguf() { return files_of("gguf-wordpiece").at("model.gguf"); }

TEST_CASE("a file is what its bytes say, whatever its name") {
  const std::pair<std::string, Format> contents[] = {
      {json(), Format::TokenizerJson},
      {files_of("tekken-offset-and-cut").at("tekken.json"), Format::Tekken},
      {pieces(), Format::SentencePiece},
      {files_of("tiktoken-named-tokenizer-model").at("tokenizer.model"), Format::Tiktoken},
      {gguf(), Format::Gguf}};
  for (const auto& [bytes, format] : contents) {
    for (const char* name : {"sha256-0a1b", "tokenizer.json", "tokenizer.model", "vocab.txt"}) {
      CAPTURE(name);
      const auto options = with_pattern(format == Format::Tiktoken ? "gpt-2" : "");
      CHECK(load({{name, bytes}}, options).value().info().format == format);
      CHECK(load({{name, bytes}, {"README.md", "[UNK]\n"}}, options).value().info().format ==
            format);
    }
  }
  check_ids(load({{"words", files_of("vocab-txt-cased").at("vocab.txt")}}), "vocab-txt-cased");
}

TEST_CASE("a vocab.json alone, under another name, is told that it lacks its merges") {
  for (const char* vocabulary : {R"({"a":0,"b":1})", R"({"a":0,"model":1,"version":2})"})
    check_refusal(load({{"blob", vocabulary}}), {"blob", "is a vocab.json", "merges.txt"});
}

TEST_CASE("a vocab.json that is named tokenizer.json is told that it needs its own name") {
  const Files files = files_of("merges-txt-hash-lines");
  check_refusal(
      load({{"tokenizer.json", files.at("vocab.json")}, {"merges.txt", files.at("merges.txt")}}),
      {"tokenizer.json", "is a vocab.json", "needs that name"});
}

TEST_CASE("a folder's formats are preferred in order") {
  Files files = files_of("merges-txt-hash-lines");
  files.insert({{"tokenizer.json", json()},
                {"tekken.json", files_of("tekken-offset-and-cut").at("tekken.json")},
                {"a.model", pieces()},
                {"b.model", files_of("tiktoken-named-tokenizer-model").at("tokenizer.model")},
                {"vocab.txt", files_of("vocab-txt-cased").at("vocab.txt")},
                {"a.gguf", gguf()}});
  for (const char* name : {"tokenizer.json", "tekken.json", "a.model", "b.model", "vocab.json",
                           "vocab.txt", "a.gguf"}) {
    CHECK(load(files).value().info().files[0] == name);
    files.erase(name);
  }
  check_refusal(load(files), {"no tokenizer", "merges.txt"});
}

TEST_CASE("a pointer is passed over for a whole file, and other damage is not") {
  const auto loaded = load({{"tokenizer.json", kPointer}, {"spiece.model", pieces()}});
  check_ids(loaded, "spm-unigram-own-normalizer");
  CHECK(has_note(*loaded, "tokenizer.json is only a Git LFS pointer"));
  check_refusal(load({{"tokenizer.json", ""}, {"spiece.model", pieces()}}),
                {"tokenizer.json", "empty"});
  check_refusal(load({{"tokenizer.json", json()}, {"tokenizer_config.json", "{\"a\": 1"}}),
                {"tokenizer_config.json", "cut off"});
}

TEST_CASE("equal candidates must have the same tokens") {
  const std::string projector = Gguf(gguf()).erase("tokens").erase("model").bytes();
  check_ids(load({{"a.gguf", projector}, {"b.gguf", gguf()}, {"c.gguf", gguf()}}),
            "gguf-wordpiece");
  check_refusal(load({{"a.gguf", projector}}), {"holds no tokenizer"});
  check_refusal(
      load({{"a.gguf", gguf()}, {"b.gguf", Gguf::of_case("gguf-normalizer-lost").bytes()}}),
      {"a.gguf", "b.gguf", "different tokens"});
}

}  // namespace choose_file_test
