// GGUFs whose lists, embedded JSON and neighbour need not agree in kind or in size.
#include "mend/mending.hpp"
#include "tokload/detail/write/gguf_token_list.hpp"

namespace gguf_review_test {

using namespace tokload;
using namespace testing;

const std::vector<std::string> kTokens = {"<unk>", "a", "b", "c", "ab", "abc"};

/// A tokenizer.json with the first `size` of `tokens`.
std::string json_of(const std::string& kind, std::size_t size, std::vector<std::string> tokens) {
  tokens.push_back("cc");
  const bool is_list = kind == "Unigram";
  std::string entries;
  for (std::size_t id = 0; id < size; ++id) {
    const std::string token = '"' + tokens[id] + '"', number = std::to_string(id);
    entries += (id == 0 ? "" : ", ") +
               (is_list ? "[" + token + ", -" + number + "]" : token + ": " + number);
  }
  const std::string merges = size < 6 ? "" : "\"" + tokens[1] + R"( b", ")" + tokens[4] + " c\"";
  return R"({"model": {"type": ")" + kind + R"(", "unk_id": 0, "unk_token": "<unk>", "vocab": )" +
         (is_list ? "[" + entries + "]" : "{" + entries + "}") +
         (kind == "BPE" ? R"(, "merges": [)" + merges + "]" : "") +
         (kind == "WordPiece" ? R"(, "continuing_subword_prefix": "##")" : "") +
         R"(, "max_input_chars_per_word": 9}})";
}

/// With flat scores and no merges. `embedded` may be empty.
std::string gguf_of(const std::string& model, const std::string& embedded) {
  Gguf file(detail::gguf::Builder().write());
  file.set("model", model).set_strings("tokens", kTokens).set("unknown_token_id", 0);
  file.set_array("scores", Gguf::Type::F32, kTokens.size(), std::string(4 * kTokens.size(), '\0'));
  if (!embedded.empty()) file.set("tokenizer.huggingface.json", embedded);
  return file.bytes();
}

TEST_CASE("whatever kinds and sizes meet, repair does what check promises") {
  std::vector<std::string> jsons{""};
  for (const char* kind : {"BPE", "Unigram", "WordPiece", "WordLevel"}) {
    for (const std::size_t size : {3U, 6U, 7U}) jsons.push_back(json_of(kind, size, kTokens));
  }
  const auto is_whole = [](const std::string& json) {
    return json.empty() || (contains(json, "\"abc\"") && !contains(json, "\"cc\""));
  };
  const std::string model = GENERATE("llama", "gpt2", "bert", "t5", "gemma4");
  std::size_t repairs = 0;
  for (const std::string& embedded : jsons) {
    for (const std::string& beside : jsons) {
      if (!is_whole(embedded) && !is_whole(beside)) continue;
      CAPTURE(model, embedded, beside);
      const TemporaryFolder folder;
      const fs::path file = folder.write("model.gguf", gguf_of(model, embedded));
      if (!beside.empty()) folder.write("tokenizer.json", beside);
      if (is_whole(embedded) && is_whole(beside)) CHECK(check(folder.path()));
      const std::vector<Finding> findings = check(file).value();
      const TemporaryFolder fixed;
      const bool is_promised = findings.empty() || findings[0].fix;
      REQUIRE(static_cast<bool>(repair(file, fixed.path() / "model.gguf")) == is_promised);
      if (!is_promised) continue;
      ++repairs;
      CHECK(findings_in(fixed.path()) == "");
    }
  }
  CHECK((repairs > 0 || model == "gpt2"));  // Nothing here names a pattern.
}

TEST_CASE("the lists are mended from what has their kind and their tokens") {
  const TemporaryFolder folder;
  const fs::path fixed = folder.path() / "fixed.gguf";
  const fs::path foreign = folder.write(
      "foreign.gguf", gguf_of("gemma4", json_of("BPE", 6, {"<unk>", "x", "b", "c", "xb", "xbc"})));
  check_remedy(repair(foreign, fixed), Remedy::GiveSource);

  folder.write("tokenizer.json", json_of("Unigram", 6, kTokens));
  REQUIRE(repair(folder.write("model.gguf", gguf_of("t5", json_of("BPE", 6, kTokens))), fixed));
  const Tokenizer lists = Gguf(read_file(fixed)).erase("tokenizer.huggingface.json").load().value();
  CHECK(lists.token(5).score == -5);
}

TEST_CASE("a pattern goes only to the files that it applies to") {
  const TemporaryFolder folder;
  const std::string name = "seed-gguf-gpt2-no-merges-with-sidecar";
  for (const auto& [file, bytes] : files_of(name)) folder.write(file, bytes);
  const fs::path model = folder.path() / "model.gguf";
  RepairOptions options;
  options.load = with_pattern("gpt-2");
  options.load.normalizer = "none";
  CHECK(contains(findings_in(folder.path(), options.load), "merges-missing"));
  CHECK_FALSE(contains(findings_in(folder.path(), options.load), "unreadable"));
  for (const fs::path& from : {fs::path(), folder.path(), folder.path() / "tokenizer.json"}) {
    const TemporaryFolder fixed;
    options.from = from;
    const Written written = repair(model, fixed.path() / "model.gguf", options).value();
    CHECK(contains(written.changes.at(0), "tokenizer.json"));
  }
}

}  // namespace gguf_review_test
