#include "subjects.hpp"

namespace token_table_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("the vocabulary's look-ups agree with each other") {
  for (const auto& source : testing::loadable_fixtures()) {
    INFO(source);
    const Tokenizer tokenizer = Tokenizer::load(source);
    const ByteTable table = tokenizer.byte_table();
    REQUIRE(table.offsets.size() == tokenizer.info().vocab_size + 1);
    const std::string prefix = tokenizer.info().spelling == Spelling::ByteLevel ? " t" : " ";
    Ids with_prefix;
    for (std::size_t at = 0; at < tokenizer.info().vocab_size; ++at) {
      const Token token = tokenizer.token(static_cast<TokenId>(at));
      if (token.kind == TokenKind::Hole) continue;
      const bool agrees =
          token.bytes ==
              table.bytes.substr(table.offsets[at], table.offsets[at + 1] - table.offsets[at]) &&
          tokenizer.token(tokenizer.find(token.spelling)).spelling == token.spelling &&
          tokenizer.token(tokenizer.find_bytes(token.bytes)).bytes == token.bytes;
      if (!agrees) FAIL("id " << at);
      const bool special = token.kind == TokenKind::Control || token.kind == TokenKind::Unknown;
      if (!special && token.bytes.substr(0, prefix.size()) == prefix)
        with_prefix.push_back(static_cast<TokenId>(at));
    }
    const Span<const TokenId> found = tokenizer.tokens_starting_with(prefix);
    CHECK(std::is_permutation(found.begin(), found.end(), with_prefix.begin(), with_prefix.end()));
    CHECK(tokenizer.token(-1).kind == TokenKind::Hole);
    CHECK(tokenizer.find("no such token") == kNoToken);
  }
}

TEST_CASE("spelling and bytes name different ids in byte fallback") {
  const Tokenizer tokenizer = load("pipelines/llama2");
  const Token byte = tokenizer.token(tokenizer.find("<0x61>"));
  CHECK(byte.kind == TokenKind::Byte);
  CHECK(byte.bytes == "a");
  CHECK(tokenizer.find_bytes("a") == tokenizer.find("a"));
  CHECK(tokenizer.find_bytes(" ") == tokenizer.find("\u2581"));
}

TEST_CASE("an added token takes the spelling and the kind of its id") {
  const std::string model =
      R"({"type": "WordLevel", "vocab": {"?": 0, "a": 1, "<s>": 2, "b": 3}, "unk_token": "?"})";
  const Tokenizer tokenizer = Tokenizer::load_memory(
      json_with(model, added_token("?", true) + "," + added_token("<s>", true) + "," +
                           added_token("b", false) + "," + added_token("<late>", true)));
  std::vector<TokenKind> kinds;
  for (TokenId id = 0; id < 6; ++id) kinds.push_back(tokenizer.token(id).kind);
  CHECK(kinds == std::vector{TokenKind::Unknown, TokenKind::Normal, TokenKind::Control,
                             TokenKind::UserDefined, TokenKind::Control, TokenKind::Hole});
  CHECK(tokenizer.find("<late>") == 4);
  CHECK(tokenizer.decode({0, 1, 2, 3, 4}, {true}) == "a b");
}

}  // namespace token_table_test
