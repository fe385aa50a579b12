#include "load/family_folders.hpp"
#include "tokload/api/decode_stream.hpp"

namespace named_family_test {

using namespace tokload;
using namespace testing;

TEST_CASE("a class that needs more than its files is refused by name, with no advice") {
  const Files word_ends{{"vocab.json", "ends.json"}, {"merges.txt", "ends.merges"}};
  const Files pieces{{"vocab.txt", "pieces.txt"}};
  const auto [config, files, words] = GENERATE_COPY(table<std::string, Files, std::string>({
      {config_of("XLM"), word_ends, "XLMTokenizer needs the Moses"},
      {config_of("RoFormer"), pieces, "jieba"},
      {config_of("BertJapanese", R"(, "word_tokenizer_type": "mecab")"), pieces, "MeCab"},
      {config_of("Vits"), {{"vocab.json", "letters.json"}}, "phonemize is not set"},
      {config_of("MyT5"), {{"byte_maps.json", "letters.json"}}, "MyT5Tokenizer needs"},
  }));
  const Result<Tokenizer> result = load(family_folder(config, files));
  check_refusal(result, {words});
  check_remedy(result, Remedy::None);
  CHECK(result.error().code() == ErrorCode::Unsupported);
}

TEST_CASE("a file that only a class makes sense of says so") {
  check_refusal(
      load(family_folder("{}", {{"vocab.json", "ends.json"}, {"merges.txt", "ends.merges"}})),
      {"vocab.json", "no sidecar names the class"});
  check_refusal(
      load(family_folder("{}", {{"vocab.txt", "codes.counts"}, {"bpe.codes", "ends.codes"}})),
      {"vocab.txt", "no sidecar names the class"});
  check_refusal(load(family_folder(config_of("Marian"), {{"vocab.json", "numbers.json"}})),
                {"vocab.json", "ids of a SentencePiece model's pieces"});
  check_refusal(load(family_folder(config_of("M2M100"), {{"spm.model", "unigram.model"}})),
                {"spm.model", "no vocab.json beside it"});
  check_refusal(load(family_folder(config_of("Wav2Vec2CTC"), {{"vocab.json", "tongues.json"}})),
                {"vocab.json", "target_lang"});
}

TEST_CASE("fastBPE's files are refused if their lines end in a bare CR") {
  for (const char* name : {"vocab.txt", "bpe.codes"}) {
    Files files = files_of("vocab-txt-bpe-codes");
    files[name] = replaced(files[name], "\n", "\r");
    check_refusal(load(files), {name, "line 1"});
  }
}

TEST_CASE("a damaged config is named when it is all that there is") {
  const TemporaryFolder folder;
  folder.write("tokenizer_config.json", config_of("ByT5", ","));
  check_refusal(Tokenizer::try_load(folder.path()), {"tokenizer_config.json", "not valid JSON"});
}

TEST_CASE("a language or a task that the model lacks is refused") {
  const Tokenizer mbart =
      load(family_folder(config_of("MBart"), {{"spm.model", "unigram.model"}})).value();
  const auto refusal = [](const Tokenizer& tokenizer, const EncodeOptions& options) {
    const Result<Ids> ids = tokenizer.try_encode("a", options);
    return std::string(ids ? "" : ids.error().what());
  };
  EncodeOptions options;
  options.language = "fr";
  CHECK(contains(refusal(mbart, options), "no language \"fr\"; it has ar_AR"));
  CHECK(contains(refusal(Tokenizer::load(fixture("pipelines/gpt2")), options), "no language"));
  options = {};
  options.task = "translate";
  CHECK(contains(refusal(mbart, options), "no task"));
  options = {};
  options.target = true;
  const Files source_alone{{"source.spm", "unigram.model"}, {"vocab.json", "numbers.json"}};
  CHECK(contains(refusal(load(family_folder(config_of("Marian"), source_alone)).value(), options),
                 "target.spm"));
}

TEST_CASE("Whisper's timestamps are written even if the vocabulary ends before them") {
  const std::string config = config_of(
      "Whisper", R"(, "additional_special_tokens": ["<|startoftranscript|>", "<|notimestamps|>"])");
  const Files files{{"vocab.json", "whisper.json"}, {"merges.txt", "bytes.merges"}};
  const Tokenizer whisper = load(family_folder(config, files)).value();
  const TokenId first = whisper.find("<|notimestamps|>") + 1;
  const Ids ids{first, whisper.find("a"), first + 5, first + 1500};
  const std::string timed = "<|0.00|>a<|0.10|><|30.00|>";
  DecodeOptions options;
  CHECK(whisper.decode(ids, options) == "a");
  options.timestamps = true;
  CHECK(whisper.decode(ids, options) == timed);
  DecodeStream stream(whisper, {false, {}, true});
  std::string text;
  for (const TokenId id : ids) text += stream.push(id).value();
  CHECK(text == timed);
}

TEST_CASE("a config's language that has no token is noted") {
  const Files files =
      family_folder(config_of("MBart", R"(, "tgt_lang": "xx")"), {{"spm.model", "unigram.model"}});
  CHECK(has_note(load(files).value(), "tgt_lang is \"xx\""));
}

TEST_CASE("o200k_harmony has the special tokens of tiktoken's encoding of that name", "[real]") {
  const fs::path ranks = real_data() / "models" / "tiktoken-o200k";
  const Tokenizer tokenizer = Tokenizer::load(ranks, with_pattern("o200k_harmony"));
  CHECK(tokenizer.encode("<|start|>user<|message|>Hi<|end|>") ==
        Ids{200006, 1428, 200008, 12194, 200007});
  CHECK(tokenizer.info().vocab_size == 201088);
  CHECK(Tokenizer::load(ranks).find("<|start|>") == kNoToken);
}

}  // namespace named_family_test
