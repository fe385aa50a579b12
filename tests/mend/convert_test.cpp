#include "mend/mending.hpp"

namespace convert_test {

using namespace tokload;
using namespace testing;

ConvertOptions forced() {
  ConvertOptions options;
  options.force = true;
  return options;
}

TEST_CASE("a converted case gives the reference's ids, or is refused with the reason") {
  const Format target = GENERATE(Format::TokenizerJson, Format::Gguf);
  std::size_t converted = 0;
  for (const fs::path& source : list_folder(fixture("cases"))) {
    const auto about = read_json(source / "case.json");
    if (about["error"] || about["options"] || about["encode"].size() == 0) continue;
    const TemporaryFolder folder;
    const auto written =
        convert(source / about["load"].string(), target, folder.path() / "tokenizer.json");
    if (!written) {
      check_error(written, "cannot express");
      CHECK(fs::is_empty(folder.path()));
      continue;
    }
    ++converted;
    check_ids(Tokenizer::try_load(folder.path()), source.filename().string());
  }
  CHECK(converted >= (target == Format::Gguf ? 15U : 35U));
}

TEST_CASE("a loss is an error that names it, unless it is allowed") {
  const TemporaryFolder folder;
  const fs::path output = folder.path() / "out";
  check_error(convert(fixture("cases/spm-unigram-own-normalizer"), Format::TokenizerJson, output),
              "single precision");
  check_error(convert(fixture("cases/added-lstrip-rstrip"), Format::Gguf, output),
              "absorb the spaces");
  check_error(convert(fixture("cases/split-literal-and-no-regex"), Format::Gguf, output),
              "no name for");
  ConvertOptions options;
  options.allow_lossy = true;
  check_error(convert(fixture("pipelines/word-level"), Format::Gguf, output, options),
              "a model of whole words");
  CHECK(fs::is_empty(folder.path()));
  CHECK_FALSE(
      convert(fixture("cases/spm-unigram-own-normalizer"), Format::TokenizerJson, output, options)
          .value()
          .losses.empty());
  CHECK(Tokenizer::load(output).encode("the first train") ==
        Tokenizer::load(fixture("cases/spm-unigram-own-normalizer")).encode("the first train"));
}

TEST_CASE("an output replaces a file only by force, and never an input") {
  const TemporaryFolder folder;
  const std::string json = read_file(fixture("pipelines/gpt2/tokenizer.json"));
  const fs::path source = folder.write("tokenizer.json", json), output = folder.write("out", "old");
  const fs::path config = folder.write("tokenizer_config.json", "{}");
  check_remedy(convert(source, Format::Compiled, output), Remedy::Force);
  CHECK(read_file(output) == "old");
  fs::create_hard_link(source, folder.path() / "link");
  for (const fs::path& input :
       {source, config, folder.path() / "link", folder.path() / "." / "tokenizer.json",
        folder.path() / "new" / "." / ".." / "tokenizer.json"}) {
    check_error(convert(folder.path(), Format::Compiled, input, forced()), "is an input");
  }
  check_error(convert(source, Format::Compiled, folder.path(), forced()), "not a regular file");
  check_error(convert(source, Format::Compiled, output / "below"), "cannot be written");
  check_error(convert(source, Format::Tekken, output, forced()), "does not write");
  CHECK(read_file(source) == json);
  CHECK(list_folder(folder.path()).size() == 4);

  REQUIRE(convert(source, Format::Compiled, output, forced()));
  const Tokenizer mapped = Tokenizer::load(output);
  REQUIRE(convert(fixture("pipelines/bert"), Format::Compiled, output, forced()));
  CHECK(mapped.encode("still the old file") ==
        Tokenizer::load(source).encode("still the old file"));
  CHECK(Tokenizer::load(output).info().model == ModelKind::WordPiece);
}

/// Every file and folder below `folder`, with the files' bytes.
Files contents_of(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder).generic_string()] =
        entry.is_regular_file() ? read_file(entry.path()) : "(folder)";
  }
  return files;
}

/// A Llama-style tokenizer, with <unk>, <s> and </s> at 0 to 2.
std::string llama_json() {
  return files_of("prepend-normalizer-legacy-false").at("tokenizer.json");
}

/// A chat model in `source`, of which tokenizer.json holds only the ids, and an empty `target`.
struct ChatModel {
  ChatModel() {
    source.write("tokenizer.json", llama_json());
    source.write("tokenizer_config.json",
                 R"({"bos_token": "<s>", "eos_token": "</s>", "chat_template": "mine"})");
    source.write("generation_config.json", R"({"eos_token_id": [2, 7]})");
    source.write("config.json", R"({"model_type": "vision", "text_config": {"vocab_size": 2048}})");
  }

  [[nodiscard]] Result<Written> convert_to(const char* name,
                                           const ConvertOptions& options = {}) const {
    return convert(source.path(), Format::TokenizerJson, target.path() / name, options);
  }

  void check_loads_from(const char* name) const {
    const Tokenizer tokenizer = Tokenizer::load(target.path() / name);
    const Info& info = tokenizer.info();
    CHECK(info.roles.bos == 1);
    CHECK(info.roles.eos == 2);
    CHECK(info.stop_ids == Ids{2, 7});
    CHECK(info.model_vocab_size == 2048);
    CHECK(info.chat_templates.at(0).text == "mine");
  }

  TemporaryFolder source, target;
};

TEST_CASE("JSON loads as its source does, by the path that was given") {
  const char* const name = GENERATE("a.json", "tokenizer.json", "", "new/folder/", "new/a");
  const ChatModel model;
  CHECK(model.convert_to(name).value().files.size() == 3);
  model.check_loads_from(name);
  CHECK(model.convert_to(name, forced()));
  model.check_loads_from(name);
}

TEST_CASE("padding at the end of a GGUF's tokens becomes the model's size in JSON") {
  const ChatModel model;
  const fs::path padded = model.source.path() / "padded.gguf";
  REQUIRE(convert(model.source.path(), Format::Gguf, padded));
  REQUIRE(convert(padded, Format::TokenizerJson, model.target.path()));
  model.check_loads_from("");
}

TEST_CASE("a conversion names the damaged sidecars that it goes without") {
  const ChatModel model;
  model.source.write("generation_config.json", "{");
  CHECK(contains(model.convert_to("").value().notes.at(0), "generation_config.json"));
}

TEST_CASE("a file of another name gets only the sidecars that it needs") {
  const TemporaryFolder folder;
  for (const char* name : {"gpt2", "llama3"})
    REQUIRE(convert(fixture("pipelines") / name, Format::TokenizerJson, folder.path() / name));
  CHECK(list_folder(folder.path()).size() == 2);

  const ChatModel model;
  CHECK(convert(model.source.path(), Format::TokenizerJson, model.source.path() / "a.json")
            .value()
            .files.size() == 1);
  ConvertOptions renaming;
  renaming.tokenizer_class = "LlamaTokenizer";
  check_error(
      convert(model.source.path(), Format::TokenizerJson, model.source.path() / "b.json", renaming),
      "is an input");
  check_remedy(model.convert_to("config.json"), Remedy::OtherOutput);
}

TEST_CASE("an old file that would overrule the new ones is named, and the folder left as it was") {
  const auto [name, bytes, change] = GENERATE(table<std::string, std::string, std::string>({
      {"chat_template.jinja", "theirs", "the chat template"},
      {"additional_chat_templates/tools.jinja", "theirs", "the chat template"},
      {"config.json", R"({"vocab_size": 4096})", "the model's size (2048 rows against 4096)"},
      {"config.json", R"({"vocab_size": 2048, "eos_token_id": 9})", "[2 7] against [2 7 9]"},
  }));
  const ChatModel model;
  model.target.write(name, bytes);
  model.target.write("tokenizer_config.json", "{}");
  const Files before = contents_of(model.target.path());
  ConvertOptions options = forced();
  options.allow_lossy = true;
  for (const char* output : {"", "a.json"}) {
    const Result<Written> written = model.convert_to(output, options);
    check_error(written, name);
    check_error(written, change);
  }
  CHECK(contents_of(model.target.path()) == before);
}

TEST_CASE("old sidecars are replaced only by force, and those that agree are left") {
  const ChatModel model;
  const std::string config = R"({"vocab_size": 2048, "hidden_size": 8})";
  model.target.write("config.json", config);
  model.target.write("chat_template.jinja", "mine");
  model.target.write("special_tokens_map.json", R"({"eos_token": "<unk>"})");
  model.target.write("generation_config.json", R"({"eos_token_id": 9, "top_k": 3})");
  const Files before = contents_of(model.target.path());
  check_remedy(model.convert_to(""), Remedy::Force);
  CHECK(contents_of(model.target.path()) == before);
  REQUIRE(model.convert_to("", forced()));
  model.check_loads_from("");
  CHECK(read_file(model.target.path() / "config.json") == config);

  const TemporaryFolder plain;
  plain.write("generation_config.json", before.at("generation_config.json"));
  REQUIRE(convert(fixture("pipelines/gpt2"), Format::TokenizerJson, plain.path(), forced()));
  CHECK(Tokenizer::load(plain.path()).info().stop_ids.empty());
  CHECK(read_json(plain.path() / "generation_config.json")["top_k"].integer() == 3);
}

TEST_CASE("a repaired folder's files can be copied over the source's") {
  const ChatModel model;
  model.source.write("chat_template.jinja", "{{ bos_token }}<s>{{ messages[0].content }}");
  REQUIRE(repair(model.source.path(), model.target.path()));
  fs::copy(model.target.path(), model.source.path(),
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  CHECK(Tokenizer::load(model.source.path()).info().chat_templates.at(0).text ==
        "<s>{{ messages[0].content }}");
  CHECK(read_json(model.source.path() / "config.json")["model_type"].string() == "vision");
}

TEST_CASE("sidecars are not put where another tokenizer would read them") {
  const ChatModel model;
  model.target.write("tokenizer.json", read_file(fixture("pipelines/gpt2/tokenizer.json")));
  check_error(model.convert_to("a.json", forced()), "\"tokenizer.json\" would read too");
  CHECK(list_folder(model.target.path()).size() == 1);
}

TEST_CASE("a GGUF keeps the stop ids and roles, or says which it cannot") {
  const ChatModel model;
  const auto with_stops = [&](const std::string& ids) {
    model.source.write("generation_config.json", "{\"eos_token_id\": " + ids + "}");
    return convert(model.source.path(), Format::Gguf, model.target.path() / "a.gguf", forced());
  };
  REQUIRE(with_stops("[2, 7]"));
  model.check_loads_from("a.gguf");
  check_error(with_stops("[2, 7, 8, 9]"), "the stop ids ([2 7 8 9] against [2 7 8])");

  const fs::path source = fixture("cases/seed-gguf-flat-scores"), json = model.target.path() / "j/";
  REQUIRE(convert(source, Format::Gguf, model.target.path() / "b.gguf"));
  CHECK(Tokenizer::load(model.target.path() / "b.gguf").info().roles.eot ==
        Tokenizer::load(source).info().roles.eot);

  const fs::path named = model.source.write(
      "named.gguf",
      Gguf::of_case("seed-gguf-llama-scores-no-merges").set("eot_token_id", 1).bytes());
  REQUIRE(convert(named, Format::TokenizerJson, json));
  CHECK(Tokenizer::load(json).info().roles.eot == 1);
}

TEST_CASE("other decoded text is a loss, even with the same ids") {
  const TemporaryFolder folder;
  const fs::path source =
      folder.write("tokenizer.json", replaced(llama_json(), R"("ByteFallback")", R"("Fuse")"));
  check_error(convert(source, Format::Gguf, folder.path() / "a.gguf"), "the text of [");
}

}  // namespace convert_test
