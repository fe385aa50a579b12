#include <tokenizers_cpp.h>

#include "recorded.hpp"

namespace tokenizers_cpp_test {

using calls::shown;
using testing::contains;
using testing::fixture;
using testing::read_file;
using tokenizers::HFTokenizer;
using tokenizers::Tokenizer;
using Ids = std::vector<std::int32_t>;

std::unique_ptr<Tokenizer> load(std::string_view kind, const std::vector<std::string>& paths) {
  if (kind == "RWKVWorld") return Tokenizer::FromBlobRWKVWorld(paths[0]);
  const std::string blob = read_file(paths[0]);
  if (kind == "JSON") return Tokenizer::FromBlobJSON(blob);
  if (kind == "SentencePiece") return Tokenizer::FromBlobSentencePiece(blob);
  if (paths.size() == 2) return Tokenizer::FromBlobByteLevelBPE(blob, read_file(paths[1]));
  return Tokenizer::FromBlobByteLevelBPE(blob, read_file(paths[1]), read_file(paths[2]));
}

std::string answer(Tokenizer& tokenizer, const calls::Call& call) {
  const Ids ids(call.numbers.begin(), call.numbers.end());
  const auto hugging_face = [&]() -> HFTokenizer& { return dynamic_cast<HFTokenizer&>(tokenizer); };
  if (call.name == "Encode") {
    return shown(ids.empty() ? tokenizer.Encode(call.texts[0])
                             : hugging_face().Encode(call.texts[0], ids[0] != 0));
  }
  if (call.name == "EncodeBatch") {
    return shown(ids.empty() ? tokenizer.EncodeBatch(call.texts)
                             : hugging_face().EncodeBatch(call.texts, ids[0] != 0));
  }
  if (call.name == "Decode") return shown(tokenizer.Decode(ids));
  if (call.name == "DecodeSkipping") return shown(hugging_face().Decode(ids, true));
  if (call.name == "IdToToken") return shown(tokenizer.IdToToken(ids[0]));
  if (call.name == "TokenToId") return shown(tokenizer.TokenToId(call.texts[0]));
  if (call.name == "GetVocabSize") return std::to_string(tokenizer.GetVocabSize());
  return "no such call";
}

template <class Load>
std::string refusal(const Load& loading) {
  try {
    loading();
  } catch (const tokload::Error& error) {
    CHECK(tokload::adapters::last_error() == error.what());
    return error.what();
  }
  return "it loads";
}

TEST_CASE("tokenizers_cpp.h answers as the libraries that the original wraps", "[adapters]") {
  calls::check_recorded("tokenizers_cpp.json", [](std::string_view kind, const auto& paths) {
    return [tokenizer = load(kind, paths)](const auto& call) { return answer(*tokenizer, call); };
  });
}

TEST_CASE("tokenizers_cpp.h names the blob that is wrong", "[adapters]") {
  const auto byte_level = [](const char* vocab, const char* merges, const char* added) {
    return refusal([&] { Tokenizer::FromBlobByteLevelBPE(vocab, merges, added); });
  };
  CHECK(contains(refusal([] { Tokenizer::FromBlobJSON("{\"model\":"); }), "tokenizer.json"));
  CHECK(contains(refusal([] { Tokenizer::FromBlobSentencePiece(""); }), "tokenizer.model"));
  CHECK(contains(byte_level("[]", "", ""), "vocab.json: is not a JSON object"));
  CHECK(contains(byte_level(R"({"a":0})", "", "{"), "added_tokens.json: is not a JSON object"));
  CHECK(contains(byte_level(R"({"a":0})", "a b", ""), "merges.txt"));
  CHECK(contains(refusal([] { Tokenizer::FromBlobRWKVWorld("absent"); }), "absent: is empty or"));
}

TEST_CASE("a long message is kept up to its last whole character", "[adapters]") {
  const std::string start(2045, 'a');
  tokload::adapters::common::keep_error(start + "\xE4\xB8\xAD");
  CHECK(tokload::adapters::last_error() == start);
  tokload::adapters::common::keep_error(start + "\xC3\xA9z");
  CHECK(tokload::adapters::last_error() == start + "\xC3\xA9");
}

TEST_CASE("merges may have quotes, backslashes and Windows' line ends", "[adapters]") {
  const auto tokenizer = Tokenizer::FromBlobByteLevelBPE(R"( {"\"":0,"\\":1,"\"\\":2} )",
                                                         "#version: 0.2\r\n\" \\\r\n", "{ }");
  CHECK(tokenizer->Encode("\\\"\\") == Ids{1, 2});
}

TEST_CASE("RWKV's map may be in any order and width, but must be whole", "[adapters]") {
  using namespace std::string_literals;
  const testing::TemporaryFolder folder;
  const std::string packed = "\x84\xCD\1\0\xD9\2ab\0\xA3<s>\2\xC5\0\1a\1\xC4\1\0"s;
  const auto tokenizer = Tokenizer::FromBlobRWKVWorld(folder.write("model", packed).string());
  CHECK(tokenizer->Encode("aab<s>") == Ids{2, 256, 0});
  CHECK(tokenizer->GetVocabSize() == 4);
  for (std::size_t size = 1; size < packed.size(); ++size) {
    const std::string path = folder.write("model", packed.substr(0, size)).string();
    CHECK(contains(refusal([&] { Tokenizer::FromBlobRWKVWorld(path); }), "model: is cut off"));
  }
  const std::string text = folder.write("model", "text").string();
  CHECK(contains(refusal([&] { Tokenizer::FromBlobRWKVWorld(text); }), "not a MessagePack map"));
}

TEST_CASE("a SentencePiece id that is out of range has no piece", "[adapters]") {
  const auto tokenizer = load("SentencePiece", {fixture("families/llama.model").string()});
  CHECK(tokenizer->IdToToken(-1).empty());
  CHECK(tokenizer->IdToToken(INT32_MAX).empty());
}

}  // namespace tokenizers_cpp_test
