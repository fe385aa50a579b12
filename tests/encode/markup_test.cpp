#include "subjects.hpp"

namespace markup_test {

using namespace tokload;
using namespace subjects;

bool has(const Ids& ids, TokenId id) { return std::count(ids.begin(), ids.end(), id) != 0; }

TEST_CASE("plain text never gives a control token, and otherwise the ids of the joined text") {
  testing::RandomText random(33);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    const auto controls_in = [&tokenizer = tokenizer](const Ids& ids) {
      Ids controls;
      std::copy_if(ids.begin(), ids.end(), std::back_inserter(controls), [&](TokenId id) {
        return tokenizer.token(id).kind == TokenKind::Control && id != tokenizer.info().roles.unk;
      });
      return controls;
    };
    for (int round = 0; round < 8; ++round) {
      const std::string frame = added.empty() ? "" : " " + random.one_of(added) + " ",
                        hostile = random.awkward(30, added);
      const std::size_t middle = random.below(hostile.size() + 1);
      const std::string left = hostile.substr(0, middle), right = hostile.substr(middle);
      REQUIRE(controls_in(tokenizer.encode({{frame, true}, {left}, {right}, {frame, true}})) ==
              controls_in(tokenizer.encode({{frame, true}, {"the"}, {frame, true}})));
      REQUIRE(tokenizer.encode({{frame, true}, {"the har"}, {"bour, 12"}, {frame, true}}) ==
              tokenizer.encode(std::string(frame).append("the harbour, 12").append(frame)));
    }
  }
}

TEST_CASE("plain text cannot use the markup of the template, special or not") {
  const std::string model = R"({"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"})";
  const std::string file =
      json_with(model, added_token("<think>", false) + "," + added_token("<table>", false) + "," +
                           added_token("<end>", true) + "," + added_token("<end>x", true));
  const Tokenizer tokenizer =
      Tokenizer::try_load_memory(
          {{"tokenizer.json", file}, {"chat_template.jinja", "<think>{{ x }}"}})
          .value();
  const TokenId think = tokenizer.find("<think>"), table = tokenizer.find("<table>"),
                end = tokenizer.find("<end>");
  CHECK(tokenizer.encode({{"<think><end>", true}}) == Ids{think, end});
  CHECK(tokenizer.encode({{"<think><end><table>"}}) == Ids{0, table});
  CHECK(tokenizer.encode({{"<e", true}, {"nd>"}}) == Ids{0});
  CHECK(tokenizer.encode({{"<end>", true}, {"x"}}) == Ids{end, 0});
  EncodeOptions other_template;
  other_template.markup = "<table>";
  CHECK(tokenizer.encode({{"<table>"}}, other_template) == Ids{0});
}

TEST_CASE("nor can a model make a control token of plain text") {
  const std::string model =
      R"({"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["</s>", 0], ["<", -5], ["/", -5], ["s", -5], [">", -5]]})";
  const Tokenizer tokenizer =
      Tokenizer::try_load_memory(json_with(model, added_token("</s>", true))).value();
  EncodeOptions unmatched;
  unmatched.parse_special = false;
  CHECK(has(tokenizer.encode("s</s>", unmatched), 1));  // As in the reference.
  CHECK(tokenizer.encode({{"s</s>"}, {"</s>", true}}) == Ids{4, 2, 3, 4, 5, 1});
}

bool is_barred(const Tokenizer& tokenizer, const std::string& token) {
  REQUIRE(has(tokenizer.encode(token), tokenizer.find(token)));
  return !has(tokenizer.encode({{token, false}}), tokenizer.find(token));
}

TEST_CASE("plain text cannot become a role's token, or the closing form of BOS") {
  std::string added;
  for (const char* content : {"<s>", "</s>", "<stop>", "<b>", "</b>"})
    added += (added.empty() ? "" : ",") + added_token(content, false);
  const std::string file =
      json_with(R"({"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"})", added);
  const Tokenizer tokenizer =
      Tokenizer::try_load_memory({{"tokenizer.json", file},
                                  {"tokenizer_config.json", R"({"bos_token": "<s>"})"},
                                  {"config.json", R"({"eos_token_id": 3})"}})
          .value();
  for (const char* token : {"<s>", "</s>", "<stop>"}) CHECK(is_barred(tokenizer, token));
  for (const char* token : {"<b>", "</b>"}) CHECK(!is_barred(tokenizer, token));
}

TEST_CASE("plain text cannot become a token that a template could build from a role") {
  std::string added;
  for (const char* content : {"<|system|>", "[USER]", "<user_id>", "user:"})
    added += (added.empty() ? "" : ",") + added_token(content, false);
  const Tokenizer tokenizer = Tokenizer::load_memory(
      json_with(R"({"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"})", added));
  for (const char* token : {"<|system|>", "[USER]"}) CHECK(is_barred(tokenizer, token));
  for (const char* token : {"<user_id>", "user:"}) CHECK(!is_barred(tokenizer, token));
}

TEST_CASE("plain text cannot become Phi-3's </s>, but keeps Gemma's HTML tags", "[real]") {
  CHECK(is_barred(Tokenizer::load(testing::real_data() / "models/phi-3"), "</s>"));
  CHECK(!is_barred(Tokenizer::load(testing::real_data() / "models/gemma3"), "</s>"));
}

}  // namespace markup_test
