#include "mend/mending.hpp"

namespace rwkv_test {

using namespace testing;
using namespace tokload;

std::string list() { return files_of("rwkv-vocab").at("vocabulary.txt"); }

TEST_CASE("RWKV's list gives back any bytes, and id 0 ends a text") {
  const Tokenizer tokenizer = load({{"list", list()}}).value();
  CHECK(tokenizer.info().format == Format::RwkvVocab);
  CHECK(tokenizer.info().stop_ids == Ids{0});
  CHECK(tokenizer.decode({0}).empty());
  // The list starts with the 256 bytes, from id 1.
  CHECK(tokenizer.encode("\xFF\xC3") == Ids{0x100, 0xC4});
  const std::string text = "the \xE6\xBD\xAE\\'\"\r\n";
  CHECK(tokenizer.decode(tokenizer.encode(text)) == text);
}

TEST_CASE("a sidecar names RWKV's id 0") {
  const Tokenizer tokenizer =
      load({{"rwkv_vocab.txt", list()}, {"added_tokens.json", R"({"<s>": 0})"}}).value();
  CHECK(tokenizer.encode("<s>") == Ids{0});
}

TEST_CASE("a bad line of RWKV's list is named") {
  for (const char* line : {"9 'a' 2", "9 a 1", "9 'a\" 1", "9 '\\q' 1", "9 '\\x4' 1", "9 '\\' 1",
                           "9 b'\\u0041' 1", "9 '\\U00110000' 4", "x 'a' 1", "9 '' 0", "9 b 1"}) {
    INFO(line);
    check_refusal(load({{"list", std::string("1 '\\x00' 1\n") + line + "\n2 'b' 1\n"}}),
                  {"line 2", "quoted token"});
  }
  check_refusal(load({{"list", list().substr(0, list().size() - 5)}}), {"cut off"});
  check_refusal(Gguf::of_case("gguf-rwkv").set_strings("tokens", {"<s>", "\\xg0"}).load(),
                {"tokens[1]", "bad escape"});
}

TEST_CASE("a GGUF's control token is not one of RWKV's matches") {
  const Tokenizer tokenizer = Gguf::of_case("gguf-rwkv").load().value();
  CHECK(tokenizer.encode("<s>") == Ids{0});
  CHECK(plain_ids(tokenizer, "<s>") == Ids{'<' + 1, 's' + 1, '>' + 1});
}

TEST_CASE("RWKV's list converts to a GGUF") {
  const TemporaryFolder folder;
  const fs::path gguf = folder.path() / "model.gguf";
  folder.write("added_tokens.json", R"({"<s>": 0})");
  REQUIRE(convert(folder.write("list", list()), Format::Gguf, gguf));
  check_ids(Tokenizer::try_load(gguf), "rwkv-vocab");
  CHECK(findings_in(gguf) == "");
}

}  // namespace rwkv_test
