// tools/record/families.py recorded the classes of transformers, and what they make of folders.
#include "tokload/detail/load/families/table.hpp"

#include <set>

#include "load/family_folders.hpp"
#include "tokload/api/decode_stream.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/write/compiled.hpp"

namespace table_test {

using namespace tokload;
using namespace testing;
using detail::Json;
namespace families = detail::families;

TEST_CASE("every class of transformers has a row, and its model types lead to one of its rows") {
  const auto recorded = read_json(fixture("families/classes.json"));
  REQUIRE(recorded.root().size() > 100);
  for (const Json& entry : recorded.root()) {
    const std::string_view name = entry["class"].string();
    const auto has_row = [](const auto& is_wanted) {
      return std::any_of(std::begin(families::kAll), std::end(families::kAll), is_wanted);
    };
    CAPTURE(name);
    CHECK(has_row([&](const detail::Family& row) { return row.classes.has(name); }));
    for (const Json& type : entry["types"]) {
      CAPTURE(type.string());
      CHECK(has_row([&](const detail::Family& row) {
        return row.classes.has(name) && row.model_types.has(type.string());
      }));
    }
  }
}

TEST_CASE("no two rows share a title or a model type") {
  std::set<std::string_view> titles, types;
  for (const detail::Family& row : families::kAll) {
    CAPTURE(row.title);
    CHECK(titles.insert(row.title).second);
    for (const std::string_view type : row.model_types.list()) CHECK(types.insert(type).second);
    CHECK((row.sort == families::Sort::Own) == (row.needs != nullptr));
    CHECK((row.sort == families::Sort::ByteLevel) == (row.pre != nullptr));
  }
}

void check_decoding(const Tokenizer& tokenizer, const Json& answer) {
  const Ids ids = ids_in(answer["decode"]);
  DecodeOptions options;
  options.skip_special = true;
  options.timestamps = answer["timestamps"].bool_or(false);
  CHECK(tokenizer.decode(ids, options) == answer["is"].string());
  if (ids[0] == tokenizer.find("<|startofprev|>")) return;  // A stream is primed with a prompt.
  DecodeStream stream(tokenizer, {true, {}, options.timestamps});
  std::string text;
  for (const TokenId id : ids) text += stream.push(id).value();
  CHECK(text.append(stream.flush().value()) == answer["is"].string());
}

void check_encoding(const Tokenizer& tokenizer, const Json& answer) {
  FullOptions options;
  options.language = answer["language"].string();
  options.task = answer["task"].string();
  options.target = answer["target"].bool_or(false);
  options.timestamps = answer["timestamps"].bool_or(false);
  const std::vector<std::string_view> texts{answer["encode"].string()};
  const Ids ids = ids_in(answer["is"]);
  CHECK(tokenizer.encode(texts[0], options) == ids);
  CHECK(tokenizer.encode_batch(texts, options).value()[0] == ids);  // Now from the cache.
  CHECK(tokenizer.encode_full(texts[0], options).value().ids == ids);
}

void check_answers(const Tokenizer& tokenizer, const Json& answers) {
  const Info& info = tokenizer.info();
  for (const Json& answer : answers) {
    INFO(detail::JsonText::copy_of(answer).text());
    const Json& wanted = answer["is"];
    if (answer["encode"]) check_encoding(tokenizer, answer);
    if (answer["decode"]) check_decoding(tokenizer, answer);
    if (const Json& pair = answer["pair"]) {
      CHECK(tokenizer.encode_full({pair.at(0).string(), pair.at(1).string()}).value().ids ==
            ids_in(wanted));
    }
    for (const RoleName& role : kRoleNames) {
      if (answer["role"].string() == role.name)
        CHECK(info.roles.*role.id == wanted.integer().value());
    }
    if (answer["fact"].string() == "max_length")
      CHECK(std::to_string(info.max_length) == wanted.text());
    if (answer["fact"].string() == "padding_side")
      CHECK((info.padding_side == Side::Left) == (wanted.string() == "left"));
  }
}

TEST_CASE("a folder of each class gives transformers' answers, also once it is compiled") {
  const auto recorded = read_json(fixture("families/answers.json"));
  for (const Json& row : recorded.root()) {
    const Files files = family_folder(row);
    INFO(files.at("tokenizer_config.json").substr(0, 120));
    const Result<Tokenizer> tokenizer = load(files);
    if (!tokenizer) {
      FAIL_CHECK(tokenizer.error().what());
      continue;
    }
    check_answers(*tokenizer, row["answers"]);
    if (tokenizer->info().vocab_size > 10000) continue;  // CANINE's would only be slow.

    std::vector<MemoryFile> views;
    for (const auto& [name, bytes] : files) views.push_back({name, bytes});
    const Tokenizer whole = detail::load_whole(views).value();
    const detail::Pipeline& built = detail::Access::pipeline(whole);
    check_answers(
        Tokenizer::load_memory(detail::write_compiled(built.spec(), built.tables().entries())),
        row["answers"]);
  }
}

TEST_CASE("compiled files of version 2 give their classes' answers") {
  std::size_t opened = 0;
  for (fs::path path : list_folder(fixture("compiled/families"))) {
    if (path.extension() != ".tokload") continue;
    CAPTURE(path);
    const Tokenizer tokenizer = Tokenizer::load(path);
    check_answers(tokenizer, read_json(path.replace_extension(".json")).root());
    ++opened;
  }
  CHECK(opened >= 8);
}

}  // namespace table_test
