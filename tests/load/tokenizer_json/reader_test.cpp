#include "load/loading.hpp"

namespace tokenizer_json_test {

using namespace testing;
using tokload::Tokenizer;

const std::string kModel =
    R"("model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]})";

tokload::Result<Tokenizer> load_members(const std::string& members, Files sidecars = {}) {
  sidecars["tokenizer.json"] = "{" + members + "}";
  return load(sidecars);
}

std::string added(const std::string& content) {
  return R"({"id": 0, "content": ")" + content +
         R"(", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": false})";
}

TEST_CASE("the keys of a model may come in any order, and be escaped") {
  std::vector<std::string> members = {R"("continuing_subword_prefix": "##")",
                                      R"("merges": [["\u0061", "##b"]])", R"("type": "BPE")",
                                      R"("voc\u0061b": {"ab": 2, "\u0061": 0, "##b": 1})"};
  do {
    const std::string model = members[0] + "," + members[1] + "," + members[2] + "," + members[3];
    CAPTURE(model);
    CHECK(load_members("\"model\": {" + model + "}").value().encode("ab") == Ids{2});
  } while (std::next_permutation(members.begin(), members.end()));
}

TEST_CASE("added tokens count up from the number of entries, as in tokenizers 0.23") {
  const Tokenizer tokenizer =
      load_members(
          R"("model": {"type": "WordLevel", "vocab": {"a": 0, "b": 1, "c": 9}, "unk_token": "a"}, "added_tokens": [)" +
          added("c") + "," + added("x") + "," + added("y") + "," + added("x") + "]")
          .value();
  CHECK(tokenizer.encode("cxy") == Ids{9, 3, 4});
}

TEST_CASE("a stated id goes with a named token that lies past the holes") {
  tokload::LoadOptions options;
  options.special_tokens = {{"<x>", 1}};
  const Files files = {
      {"tokenizer.json",
       R"({"model": {"type": "WordLevel", "vocab": {"a": 0, "</s>": 99999}, "unk_token": "a"}})"},
      {"tokenizer_config.json", R"({"eos_token": "</s>"})"}};
  CHECK(load(files, options).value().encode("a<x></s>") == Ids{0, 1, 99999});
}

TEST_CASE("a model that is only a vocabulary is a table of words, as Kokoro's is") {
  const std::string members = R"(
      "pre_tokenizer": {"type": "Split", "pattern": {"Regex": ""}, "behavior": "Isolated", "invert": false},
      "post_processor": {"type": "TemplateProcessing", "special_tokens": {"$": {"ids": [0]}}, "single": [
          {"SpecialToken": {"id": "$", "type_id": 0}}, {"Sequence": {"id": "A", "type_id": 0}},
          {"SpecialToken": {"id": "$", "type_id": 0}}]},
      "model": {"vocab": {"$": 0, " ": 16, "h": 50, "\u0259": 83}})";
  const std::string dropping =
      R"(, "normalizer": {"type": "Replace", "pattern": {"Regex": "[^$ h\u0259]"}, "content": ""})";
  // Kokoro looks each character up, leaves out those that it lacks, and puts 0 at both ends.
  CHECK(load_members(members + dropping).value().encode("h\xC9\x99 7h") ==
        Ids{0, 50, 83, 16, 50, 0});
  CHECK_FALSE(load_members(members).value().count("h7"));
}

TEST_CASE("faults in tokenizer.json name their field") {
  const std::pair<std::string, std::string_view> faults[] = {
      {replaced(kModel, "BPE", "Magic"), R"(model has the unknown type "Magic")"},
      {replaced(kModel, "\"b\": 1", "\"b\": -1"), R"(model.vocab: the id of "b")"},
      {replaced(kModel, "\"b\": 1", "\"b\": 1.5"), R"(model.vocab: the id of "b")"},
      {replaced(kModel, "\"b\": 1", "\"b\": [1]"), R"(model.vocab: the id of "b")"},
      {replaced(kModel, "\"b\": 1", "\"b\": 4000000000"), "past the limit"},
      {replaced(kModel, "\"b\": 1", "\"b\": 0"), "both have the id 0"},
      {replaced(kModel, "\"ab\"", "\"" + std::string(20000, 'a') + "\""), "the limit is 16384"},
      {replaced(kModel, "a b", "b a"), "model.merges: merge 1"},
      {replaced(kModel, "a b", "ab"), "is not two tokens"},
      {replaced(kModel, "\"a b\"", "[\"a\", 1]"), "neither a string nor a pair"},
      {replaced(kModel, "merges", "other"), "model.merges is missing"},
      {replaced(kModel, "vocab", "other"), "model.vocab is missing"},
      {R"("model": {"vocab": [["a", 0], ["b", 1e999]]})", "entry 1"},
      {R"("model": {"vocab": [["a", 0]], "unk_id": 1})", "model.unk_id"},
      {kModel + R"(, "version": "3.0")", "version"},
      {kModel + R"(, "added_tokens": [{"content": 1}])", "added_tokens[0].content"},
      {kModel +
           R"(, "normalizer": {"type": "Sequence", "normalizers": [{"type": "NFC"}, {"type": "X"}]})",
       R"(normalizer.normalizers[1] has the unknown type "X")"},
      {kModel + R"(, "pre_tokenizer": {"type": "Metaspace", "replacement": ""})",
       "pre_tokenizer.replacement"},
      {kModel + R"(, "post_processor": {"type": "BertProcessing", "cls": ["a", -1]})",
       "post_processor.cls"},
      {kModel + R"(, "decoder": [])", "decoder must be an object"}};
  for (const auto& [members, reason] : faults)
    check_refusal(load_members(members), {"tokenizer.json: ", reason});
}

}  // namespace tokenizer_json_test
