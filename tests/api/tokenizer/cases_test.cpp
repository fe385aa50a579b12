// Each folder in fixtures/cases shows one kind of fault. Its case.json has the reference's answers.
#include <cctype>

#include "testing.hpp"
#include "tokload/tokload.hpp"

namespace cases_test {

using namespace tokload;
using detail::Json;
namespace fs = std::filesystem;

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(letter & 0xFF));
  return lowered;
}

LoadOptions options_in(const Json& words) {
  LoadOptions options;
  if (!words) return options;
  REQUIRE(words.size() == 2);
  REQUIRE(words.at(0).string() == "--pattern");
  options.pattern = words.at(1).string();
  return options;
}

/// A fact about the tokenizer, as JSON spells it but for quotes.
std::string fact(const Info& info, std::string_view key) {
  if (key == "format") return name_of(info.format);
  if (key == "model") return name_of(info.model);
  if (key == "vocab_size") return std::to_string(info.vocab_size);
  if (key == "model_vocab_size") return std::to_string(info.model_vocab_size);
  if (key == "adds_bos") return info.adds_bos ? "true" : "false";
  if (key == "adds_eos") return info.adds_eos ? "true" : "false";
  for (const RoleName& role : kRoleNames) {
    const TokenId id = info.roles.*role.id;
    if (key == role.name + std::string("_id")) return id == kNoToken ? "null" : std::to_string(id);
  }
  return "no such fact";
}

void check_answers(const Tokenizer& tokenizer, const Json& about) {
  for (const Json& row : about["encode"]) {
    const std::string text(row["text"].string());
    CAPTURE(text);
    const std::vector<TokenId> ids = testing::ids_in(row["ids"]);
    EncodeOptions options;
    options.add_special = row["add_special"].bool_or(true);
    CHECK(tokenizer.encode(text, options) == ids);
    if (row["decoded"]) CHECK(tokenizer.decode(ids) == std::string(row["decoded"].string()));
  }
  for (const Json& wanted : about["info"]) {
    INFO(wanted.key());
    if (wanted.key() == "stop_ids") {
      CHECK(tokenizer.info().stop_ids == testing::ids_in(wanted));
    } else {
      CHECK(fact(tokenizer.info(), wanted.key()) == std::string(wanted.text()));
    }
  }
}

TEST_CASE("every case gives the reference's answers, or is refused with the cause") {
  for (const fs::path& folder : testing::list_folder(testing::fixture("cases"))) {
    INFO(folder.filename());
    const detail::JsonDocument about = testing::read_json(folder / "case.json");
    // A copy, so that neither case.json nor the folder's name can supply an answer.
    const testing::TemporaryFolder copy;
    fs::copy(folder, copy.path());
    fs::remove(copy.path() / "case.json");

    const Result<Tokenizer> tokenizer =
        Tokenizer::try_load(copy.path() / about["load"].string(), options_in(about["options"]));
    const std::string message = tokenizer ? "" : lower(tokenizer.error().what());
    CAPTURE(message);
    CHECK(message.empty() == !about["error"]);
    for (const Json& word : about["error"]) CHECK(testing::contains(message, lower(word.string())));
    if (tokenizer) check_answers(*tokenizer, about.root());
  }
}

}  // namespace cases_test
