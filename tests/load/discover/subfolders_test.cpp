// A tokenizer in a subfolder, on disk and in memory.
#include <array>

#include "load/loading.hpp"
#include "tokload/mend.hpp"

namespace subfolders_test {

using namespace testing;
using namespace tokload;

constexpr const char* kCase = "added-only-in-config";  // Its ids need its sidecar.

Files with(Files tree, const std::string& subfolder, const Files& files) {
  for (const auto& [name, bytes] : files) tree[subfolder + name] = bytes;
  return tree;
}

/// Loads `tree` from memory, and from `folder` once it is written there.
std::array<Result<Tokenizer>, 2> load_both(const Files& tree, const TemporaryFolder& folder = {}) {
  for (const auto& [name, bytes] : tree) folder.write(name, bytes);
  return {load(tree), Tokenizer::try_load(folder.path())};
}

TEST_CASE("a folder with no tokenizer loads the one in its subfolder, with its sidecars") {
  const Files pipeline = {{"model_index.json", "{}"},
                          {"text_encoder/config.json", R"({"model_type": "canine"})"},
                          {".cache/tokenizer.json", "hidden"},
                          {"runs/old/tokenizer.json", "too deep"}};
  for (const char* name : {kCase, "gguf-wordpiece", "spm-unigram-own-normalizer"}) {
    const TemporaryFolder folder;
    for (const auto& loaded : load_both(with(pipeline, "tokenizer/", files_of(name)), folder)) {
      check_ids(loaded, name);
      CHECK(has_note(*loaded, "the one in tokenizer/."));
      CHECK(contains(loaded->info().files[0], "tokenizer/"));
    }
    for (const Finding& finding : check(folder.path()).value()) CHECK(finding.id != "unreadable");
  }
  for (const auto& loaded : load_both(pipeline)) check_refusal(loaded, {"no tokenizer"});
}

TEST_CASE("a folder's own tokenizer comes before a subfolder's, even if it is damaged") {
  const Files below = with({}, "original/", files_of(kCase));
  for (const auto& loaded : load_both(with(below, "", files_of("gguf-wordpiece"))))
    check_ids(loaded, "gguf-wordpiece");
  for (const auto& loaded : load_both(with(below, "", {{"tokenizer.json", ""}})))
    check_refusal(loaded, {"tokenizer.json: is empty"});
}

TEST_CASE("the folders of quantizations are alike, and a projector's does not count") {
  Gguf model = Gguf::of_case("gguf-wordpiece");
  const Files tree = {{"config.json", R"({"model_type": "bert"})"},
                      {"Q4_K_M/model.gguf", model.set("general.file_type", 15U).bytes()},
                      {"Q8_0/model.gguf", model.set("general.file_type", 7U).bytes()},
                      {"mmproj/f16.gguf", model.erase("tokens").bytes()}};
  const TemporaryFolder folder;
  for (const auto& loaded : load_both(tree, folder)) check_ids(loaded, "gguf-wordpiece");
  const auto findings = check(folder.path());
  check_remedy(findings, Remedy::OtherSource);
  CHECK(contains(findings.error().what(), "- Q4_K_M/\n  - Q8_0/\n"));
}

TEST_CASE("subfolders that differ are listed, even if they have the same tokens") {
  const Files bert = {{"tokenizer.json", read_file(fixture("pipelines/bert/tokenizer.json"))}};
  const Files other = GENERATE_COPY(
      files_of(kCase), Files{{"tokenizer.json", ""}},
      with(bert, "", {{"tokenizer_config.json", R"({"pad_token": "the"})"}}),
      Files{{"tokenizer.json", replaced(bert.begin()->second, "BertPreTokenizer", "Whitespace")}});
  for (const auto& loaded : load_both(with(with({}, "tokenizer/", bert), "tokenizer_2/", other))) {
    check_refusal(loaded, {"different tokenizers", "- tokenizer/\n  - tokenizer_2/\n"});
    check_remedy(loaded, Remedy::OtherSource);
  }
}

TEST_CASE("repair takes a subfolder, and a family that has no file, as check does") {
  const TemporaryFolder folder;
  folder.write("in/Q8_0/model.gguf", files_of("gguf-wordpiece").at("model.gguf"));
  REQUIRE(repair(folder.path() / "in", folder.path() / "fixed.gguf"));
  check_ids(Tokenizer::try_load(folder.path() / "fixed.gguf"), "gguf-wordpiece");
  folder.write("bytes/tokenizer_config.json", R"({"tokenizer_class": "ByT5Tokenizer"})");
  REQUIRE(repair(folder.path() / "bytes", folder.path() / "fixed"));
  CHECK(Tokenizer::load(folder.path() / "fixed").encode("a") == Ids{100, 1});
}

TEST_CASE("files in memory may all lie in one folder of any depth") {
  check_ids(load(with({}, "/models/a/", files_of(kCase))), kCase);
  check_refusal(load({{"a/tokenizer.json", ""}, {"a/README.md", "b"}}), {"a/tokenizer.json"});
}

}  // namespace subfolders_test
