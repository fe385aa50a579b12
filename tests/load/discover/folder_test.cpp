// Which file is read, and what is said of those that cannot be.
#include "load/loading.hpp"

namespace folder_test {

using namespace testing;
using tokload::Format;
using tokload::Tokenizer;
using namespace std::string_literals;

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
      CHECK(load({{name, bytes}}, with_pattern("gpt-2")).value().info().format == format);
      CHECK(load({{name, bytes}, {"README.md", "[UNK]\n"}}, with_pattern("gpt-2"))
                .value()
                .info()
                .format == format);
    }
  }
  check_ids(load({{"words", files_of("vocab-txt-cased").at("vocab.txt")}}), "vocab-txt-cased");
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

TEST_CASE("what downloads leave behind is named") {
  const std::pair<std::string, std::string_view> mistakes[] = {
      {"", "empty"},
      {"\xEF\xBB\xBF\r\n", "empty"},
      {kPointer, "Git LFS"},
      {"\n<!DOCTYPE html><html>", "HTML"},
      {"\xFF\xFE{\0"s, "UTF-16"},
      {"\x48\0\0\0\0\0\0\0{\"__metadata__\""s, "weights"},
      {"PK\3\4\x14", "weights"},
      {"\x1F\x8B\x08", "compressed"},
      {"Entry not found", "Entry not found"},
      {R"({"error":"Invalid username or password."})", "Invalid username"}};
  for (const auto& [bytes, reason] : mistakes) {
    for (const char* name : {"tokenizer.json", "tokenizer.model", "vocab.txt", "model.gguf"}) {
      check_refusal(load({{name, bytes}}), {name, reason});
      check_refusal(load({{name, bytes}, {"README.md", "A model."}}), {name, reason});
    }
  }
}

TEST_CASE("a pointer is passed over for a whole file, and other damage is not") {
  const auto loaded = load({{"tokenizer.json", kPointer}, {"spiece.model", pieces()}});
  check_ids(loaded, "spm-unigram-own-normalizer");
  CHECK(has_note(*loaded, "tokenizer.json is only a Git LFS pointer"));
  check_refusal(load({{"tokenizer.json", ""}, {"spiece.model", pieces()}}),
                {"tokenizer.json", "empty"});
  check_refusal(load({{"tokenizer.json", json()}, {"config.json", "{\"a\": 1"}}),
                {"config.json", "cut off"});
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

TEST_CASE("on disk, sidecars are those beside the path that is given") {
  const TemporaryFolder root;
  const Files files = files_of("added-only-in-config");
  const fs::path folder =
      root.write("a b/tokenizer_config.json", files.at("tokenizer_config.json")).parent_path();
  std::error_code no_links;
  fs::create_symlink(root.write("blobs/0a", files.at("tokenizer.json")), folder / "tokenizer.json",
                     no_links);
  if (no_links) return;
  check_ids(Tokenizer::try_load(folder), "added-only-in-config");
  check_ids(Tokenizer::try_load(folder / "tokenizer.json"), "added-only-in-config");
  check_refusal(Tokenizer::try_load(folder / "tokenizer_config.json"), {"give its folder"});
  check_refusal(Tokenizer::try_load(folder / "absent"), {"absent", "cannot be read"});
  fs::remove(root.path() / "blobs/0a");
  check_refusal(Tokenizer::try_load(folder), {"tokenizer.json", "cannot be read"});
  check_refusal(Tokenizer::try_load(root.path() / "blobs"), {"no tokenizer"});
}

TEST_CASE("a mapped file may end anywhere in its last page") {
  const TemporaryFolder folder;
  for (const std::size_t spare : {0U, 1U, 127U, 128U, 4095U}) {
    std::string padded = json();
    padded.insert(1, 8192 - spare - padded.size() % 4096, ' ');
    check_ids(Tokenizer::try_load(folder.write("tokenizer.json", padded)), "untyped-wordpiece");
  }
}

TEST_CASE("a byte order mark and CRLF change nothing") {
  for (const char* name :
       {"merges-txt-hash-lines", "vocab-txt-cased", "tiktoken-sparse-special-ids",
        "tekken-offset-and-cut", "stop-ids-list"}) {
    Files files = files_of(name);
    for (auto& [file, bytes] : files) bytes = "\xEF\xBB\xBF" + replaced(bytes + "\n", "\n", "\r\n");
    check_ids(load(files, with_pattern(contains(name, "tiktoken") ? "gpt-2" : "")), name);
  }
}

TEST_CASE("a file that is cut off is refused by name") {
  const std::pair<const char*, const char*> subjects[] = {
      {"seed-merges-strings", "tokenizer.json"},      {"tekken-offset-and-cut", "tekken.json"},
      {"spm-unigram-own-normalizer", "spiece.model"}, {"gguf-normalizer-lost", "model.gguf"},
      {"merges-txt-hash-lines", "vocab.json"},        {"merges-txt-hash-lines", "merges.txt"}};
  for (const auto& [name, file] : subjects) {
    Files files = files_of(name);
    const std::string whole = files.at(file);
    for (std::size_t size = 0; size + 40 < whole.size();
         size += size < 40 ? 1 : whole.size() / 61) {
      CAPTURE(name, size);
      files[file] = whole.substr(0, size);
      check_refusal(load(files), {file});
    }
  }
  Files files = files_of("merges-txt-hash-lines");
  std::string& merges = files["merges.txt"];
  merges.resize(merges.rfind('\n', merges.size() - 2) + 1);
  check_refusal(load(files), {"merges.txt is cut off"});

  const std::string ranks = files_of("tiktoken-named-tokenizer-model").at("tokenizer.model");
  for (std::size_t lost = 2; lost < 8; ++lost) {
    check_refusal(load({{"ranks", ranks.substr(0, ranks.size() - lost)}}), {"cut off"});
  }
}

}  // namespace folder_test
