// Every member of LoadOptions is applied or refused, in every format.
#include "load/loading.hpp"
#include "tokload/mend.hpp"

namespace check_options_test {

using namespace testing;
using namespace tokload;

struct Subject {
  Files files;
  bool takes_pattern, takes_normalizer;
};

std::vector<Subject> subjects() {
  const TemporaryFolder folder;
  const fs::path compiled = folder.path() / "a.tokload";
  REQUIRE(convert(fixture("cases") / "untyped-bpe", Format::Compiled, compiled));
  Gguf embedding = Gguf::of_case("gguf-normalizer-lost");
  embedding.set("tokenizer.huggingface.json", files_of("untyped-bpe").at("tokenizer.json"));
  Files ranks = files_of("tiktoken-named-tokenizer-model");
  ranks["config.json"] = R"({"model_type": "gpt2"})";
  return {{files_of("untyped-bpe"), false, false},
          {files_of("spm-unigram-own-normalizer"), false, false},
          {files_of("vocab-txt-cased"), false, false},
          {{{"a.tokload", read_file(compiled)}}, false, false},
          {files_of("gguf-wordpiece"), false, true},
          {files_of("seed-gguf-llama-scores-no-merges"), false, true},
          {{{"model.gguf", embedding.bytes()}}, false, true},
          {files_of("gguf-normalizer-lost"), true, true},
          {files_of("tekken-offset-and-cut"), true, true},
          {files_of("merges-txt-hash-lines"), true, true},
          {ranks, true, true}};
}

void check_invalid(const Result<Tokenizer>& result, std::string_view option) {
  check_refusal(result, {option});
  CHECK((!result && result.error().code() == ErrorCode::InvalidArgument));
}

TEST_CASE("a pattern or a normalizer changes the ids, or is refused") {
  for (const Subject& subject : subjects()) {
    CAPTURE(subject.files.rbegin()->first);
    for (const char* pattern : {"(((", "bogus", "[\xFF]"}) {
      check_invalid(load(subject.files, with_pattern(pattern)), "pattern");
    }
    const Result<Tokenizer> by_letter = load(subject.files, with_pattern("[a-z ]"));
    if (subject.takes_pattern) {
      CHECK(plain_ids(by_letter.value(), " the in").size() == 7);
    } else {
      check_invalid(by_letter, "pattern option");
    }

    LoadOptions options;
    options.normalizer = "bogus";
    check_invalid(load(subject.files, options), "normalizer \"bogus\"");
    options.normalizer = "nfkc";
    const Result<Tokenizer> folding = load(subject.files, options);
    if (subject.takes_normalizer) {
      CHECK(plain_ids(folding.value(), "\xEF\xBD\x81") == plain_ids(*folding, "a"));  // U+FF41
    } else {
      check_invalid(folding, "normalizer option");
    }
  }
}

TEST_CASE("special tokens and the model's size apply to every format") {
  for (const Subject& subject : subjects()) {
    CAPTURE(subject.files.rbegin()->first);
    LoadOptions options;
    options.special_tokens = {{"<one>", 5000}};
    options.model_vocab_size = 6000;
    const Tokenizer tokenizer = load(subject.files, options).value();
    CHECK(tokenizer.find("<one>") == 5000);
    CHECK(tokenizer.info().model_vocab_size == 6000);
    options.special_tokens.push_back({"<other>", 5000});
    check_invalid(load(subject.files, options), "special_tokens");
  }
}

TEST_CASE("a special token may move to the id of one that was added after it") {
  Files files = files_of("tiktoken-pattern-unknown");
  files["added_tokens.json"] = R"({"<first>": 516, "<second>": 517})";
  LoadOptions options;
  options.pattern = "gpt-2";
  options.special_tokens = {{"<first>", 517}};
  const Tokenizer tokenizer = load(files, options).value();
  CHECK(tokenizer.find("<first>") == 517);
  CHECK(tokenizer.find("<second>") == kNoToken);
}

TEST_CASE("bytes are borrowed only from a compiled file in memory, and mapped only from disk") {
  LoadOptions borrows, maps;
  borrows.borrow_bytes = maps.map_files = true;
  for (const Subject& subject : subjects()) {
    CAPTURE(subject.files.rbegin()->first);
    const TemporaryFolder folder;
    for (const auto& [name, bytes] : subject.files) folder.write(name, bytes);
    CHECK(Tokenizer::load(folder.path(), maps).encode("the tide") ==
          load(subject.files).value().encode("the tide"));
    check_invalid(load(subject.files, maps), "map_files");
    check_invalid(Tokenizer::try_load(folder.path(), borrows), "borrow_bytes");
    if (subject.files.count("a.tokload") == 0) {
      check_invalid(load(subject.files, borrows), "borrow_bytes");
    }
  }
}

}  // namespace check_options_test
