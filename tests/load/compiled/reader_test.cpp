#include "load/loading.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/write/compiled.hpp"
#include "tokload/detail/write/merge_list.hpp"

namespace compiled_test {

using namespace tokload;
using namespace testing;
using detail::Access;
using detail::Spec;
using detail::TableStore;
namespace spec = detail::spec;

std::string compile(const Tokenizer& tokenizer) {
  return detail::write_compiled(Access::pipeline(tokenizer).spec()).value();
}

/// The file as if another release had written it, so that its tables are built again.
std::string with_other_layout(std::string file) {
  detail::store(&file[detail::compiled::kLayoutAt], std::uint32_t{0});
  detail::compiled::Writer::seal(file);
  return file;
}

Tokenizer whole(const fs::path& source) { return detail::load_whole(source).value(); }
Tokenizer pipeline(const char* name) { return whole(fixture("pipelines") / name); }
Result<Tokenizer> open(const std::string& bytes) {
  const MemoryFile file{"x", bytes};
  return detail::load_whole(Span<const MemoryFile>(&file, 1));
}

constexpr std::string_view kText =
    "The first train's 1234  carriages\n\tleft caf\xC3\xA9 \xE4\xBD\xA0\xE5\xA5\xBD [CLS]<s> "
    "unbelievably.";

TEST_CASE("files of version 1 give the reference's ids") {
  std::vector<ModelKind> models;
  for (fs::path path : list_folder(fixture("compiled"))) {
    if (path.extension() != ".tokload") continue;
    CAPTURE(path);
    const std::string bytes = read_file(path);
    const Tokenizer tokenizer = Tokenizer::load(path);
    models.push_back(tokenizer.info().model);
    const auto rows = read_json(path.replace_extension(".json"));
    for (const auto& row : rows.root()) {
      EncodeOptions options;
      options.add_special = row["add_special"].bool_or(true);
      CHECK(tokenizer.encode(row["text"].string(), options) == ids_in(row["ids"]));
      if (row["decoded"]) CHECK(tokenizer.decode(ids_in(row["ids"])) == row["decoded"].string());
    }
    const bool is_current = detail::load<std::uint32_t>(&bytes[12]) == TableStore::kLayout;
    CHECK(has_note(tokenizer, "built again") == !is_current);
  }
  for (const ModelKind model : {ModelKind::Bpe, ModelKind::Spm, ModelKind::Unigram,
                                ModelKind::WordPiece, ModelKind::WordLevel}) {
    CHECK(std::count(models.begin(), models.end(), model) > 0);
  }
}

std::string fnv1a(const detail::Table<char>& bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ detail::byte_of(byte)) * 0x100000001B3;
  return detail::hex_digits(hash, 16, detail::LetterCase::Lower);
}

TEST_CASE("the tables are those that were recorded for TableStore::kLayout") {
  INFO(
      "Tables that change need a new TableStore::kLayout, and a new number needs a run of "
      "tools/record/compiled.py. A record is never edited.");
  const auto record =
      read_json(fixture("table_layouts") / detail::concat({TableStore::kLayout, ".json"}));
  REQUIRE(record.root().size() > 0);
  for (const detail::Json& entry : record.root()) {
    CAPTURE(entry["file"].string());
    const std::string frozen = read_file(fixture("compiled") / entry["file"].string());
    const Tokenizer rebuilt = open(compile(open(frozen).value())).value();
    const detail::Pipeline& pipeline = Access::pipeline(rebuilt);
    std::vector<std::string> built, recorded;
    for (const auto& [name, bytes] : pipeline.tables().entries())
      built.push_back(name + " " + fnv1a(bytes));
    built.push_back(detail::concat({detail::compiled::kIndexTable, " ",
                                    fnv1a(pipeline.spec().vocabulary.index.slots().as<char>())}));
    for (const detail::Json& table : entry["tables"])
      recorded.push_back(detail::concat({table.key(), " ", table.string()}));
    std::sort(built.begin(), built.end());
    std::sort(recorded.begin(), recorded.end());
    CHECK(built == recorded);
  }
}

TEST_CASE("a compiled file is its source, and the same bytes each time") {
  for (const fs::path& source : loadable_fixtures()) {
    CAPTURE(source);
    const Tokenizer original = whole(source);
    const std::string bytes = compile(original);
    CHECK_FALSE(contains(bytes, "fixtures"));
    for (const std::string& file : {bytes, with_other_layout(bytes)}) {
      const Tokenizer copy = open(file).value();
      CHECK((compile(copy) == bytes));
      CHECK(copy.info().format == Format::Compiled);
      CHECK(copy.info().stop_ids == original.info().stop_ids);
      CHECK(copy.info().roles.bos == original.info().roles.bos);
      CHECK(copy.info().model_vocab_size == original.info().model_vocab_size);
      CHECK(copy.info().chat_templates.size() == original.info().chat_templates.size());
      const auto ids = original.try_encode(kText);
      if (!ids) continue;
      CHECK(copy.encode(kText) == *ids);
      CHECK(copy.decode(*ids) == original.decode(*ids));
    }
  }
}

TEST_CASE("a tokenizer that has dropped its list of merges can be written") {
  for (const fs::path& source : loadable_fixtures()) {
    CAPTURE(source);
    const Tokenizer original = Tokenizer::load(source);
    const std::string bytes = detail::write_compiled(Access::pipeline(original));
    const Tokenizer rebuilt = open(with_other_layout(bytes)).value();
    for (TokenId id = 0; detail::to_u32(id) < original.info().vocab_size; id += 5) {
      const std::string text = original.decode(std::vector<TokenId>{id}) + "ing";
      if (const auto ids = original.try_encode(text)) REQUIRE(rebuilt.encode(text) == *ids);
    }
  }
}

TEST_CASE("a list of every way to split each token is left out, and comes back") {
  const auto bpe_of = [](const Tokenizer& it) {
    return std::get<spec::Bpe>(Access::pipeline(it).spec().model);
  };
  Spec spec = Access::pipeline(pipeline("llama3")).spec();
  auto& bpe = std::get<spec::Bpe>(spec.model);
  detail::Buffer<spec::Merge> every = detail::derive_merges(spec.vocabulary, spec::Bpe::Order::Ids);
  for (const bool is_reordered : {false, true}) {
    if (is_reordered) std::swap(every[3], every.back());
    bpe.merges = {every.data(), every.size(), nullptr};
    const spec::Bpe stored = bpe_of(open(detail::write_compiled(spec).value()).value());
    CHECK(stored.merges.empty() == !is_reordered);
    const auto listed = detail::listed_merges(stored, spec.vocabulary);
    CHECK(fnv1a(listed.as<char>()) == fnv1a(bpe.merges.as<char>()));
  }
}

TEST_CASE("borrowed bytes are used in place, and others are copied") {
  const Tokenizer original = pipeline("gpt2");
  const detail::Table<char> aligned = detail::table_of(compile(original));
  const std::string_view bytes(aligned.data(), aligned.size());
  const auto is_inside = [&](const void* at) {
    return std::less_equal<const void*>()(aligned.begin(), at) &&
           std::less<const void*>()(at, aligned.end());
  };
  LoadOptions options;
  CHECK_FALSE(is_inside(Tokenizer::try_load_memory(bytes).value().token(70).spelling.data()));
  options.borrow_bytes = true;
  const Tokenizer borrowed = Tokenizer::try_load_memory(bytes, options).value();
  CHECK(is_inside(borrowed.token(70).spelling.data()));
  for (const auto& table : Access::pipeline(borrowed).tables().entries())
    CHECK(is_inside(table.bytes.data()));
  CHECK(borrowed.encode(kText) == original.encode(kText));

  const detail::Table<char> shifted = detail::table_of(" " + std::string(bytes));
  check_refusal(
      Tokenizer::try_load_memory(std::string_view(shifted.data() + 1, bytes.size()), options),
      {"aligned"});
}

TEST_CASE("a compiled file takes options and no sidecars, and never overrules its source") {
  const std::string bytes = compile(pipeline("bert"));
  LoadOptions options;
  options.special_tokens = {{"<extra>", 900}};
  options.model_vocab_size = 1024;
  const Tokenizer extended = load({{"a", bytes}, {"config.json", "damaged"}}, options).value();
  CHECK(extended.find("<extra>") == 900);
  CHECK(extended.info().model_vocab_size == 1024);
  const std::string json = read_file(fixture("pipelines/gpt2/tokenizer.json"));
  CHECK(load({{"a", bytes}, {"b", json}}).value().info().format == Format::TokenizerJson);
}

TEST_CASE("every cut and every changed byte is an error") {
  std::string bytes = read_file(fixture("compiled/v1-word-piece-short-words.tokload"));
  for (std::size_t at = 1; at < bytes.size(); ++at) {
    const Result<Tokenizer> cut = open(bytes.substr(0, at));
    if (cut || !contains(cut.error().what(), "cut off")) FAIL("cut at " << at);
    const auto bit = static_cast<char>(1 << at % 8);
    bytes[at] ^= bit;
    if (open(bytes)) FAIL("changed at " << at);
    bytes[at] ^= bit;
  }
  check_refusal(open(bytes + '\0'), {"damaged", "header says"});
  bytes[8] = 3;
  check_refusal(open(bytes), {"version 3", "update tokload"});
}

TEST_CASE("the checksum is the same on every path") {
  const std::string bytes = read_file(fixture("compiled/v1-gpt2.tokload"));
  const std::size_t body = bytes.size() - 8;
  CHECK(detail::simd::run_portable<detail::ChecksumKernel>(std::string_view(bytes.data(), body)) ==
        detail::load<std::uint64_t>(&bytes[body]));
}

template <class T>
void change(detail::Table<T>& table, std::size_t at, T value) {
  detail::Buffer<T> copy = table.copy();
  copy[at] = value;
  table = std::move(copy);
}

TEST_CASE("a Spec that breaks a rule is refused, whatever its checksum") {
  const auto refuses = [](const char* name, const char* fault,
                          void (*edit)(Spec&, detail::Strings&)) {
    Spec spec = Access::pipeline(pipeline(name)).spec();
    detail::Strings spellings = spec.vocabulary.spellings();
    edit(spec, spellings);
    spec.vocabulary.index = {spellings, spec.vocabulary.index.slots()};
    check_refusal(open(detail::write_compiled(spec, {})), {"no valid compiled file", fault});
  };
  using Strings = detail::Strings;
  refuses("gpt2", "offsets", [](Spec&, Strings& s) { change(s.offsets, s.size(), 1U << 30); });
  refuses("gpt2", "length", [](Spec&, Strings& s) { change(s.offsets, 9, 0U); });
  refuses("gpt2", "UTF-8", [](Spec&, Strings& s) { change(s.bytes, 20, '\xFF'); });
  refuses("gpt2", "UTF-8", [](Spec& spec, Strings& s) {
    const auto id = detail::to_u32(spec.vocabulary.find("\xC4\xA0"));
    change(s.offsets, id, s.offsets[id] + 1);
  });
  refuses("gpt2", "kind",
          [](Spec& spec, Strings&) { change(spec.vocabulary.kinds, 9, TokenKind{7}); });
  refuses("gpt2", "kind",
          [](Spec& spec, Strings&) { change(spec.vocabulary.kinds, 9, TokenKind::Hole); });
  refuses("gpt2", "merge", [](Spec& spec, Strings&) {
    change(std::get<spec::Bpe>(spec.model).merges, 3, {1, -1, 2});
  });
  refuses("gpt2", "unk", [](Spec& spec, Strings&) { std::get<spec::Bpe>(spec.model).unk = 99999; });
  refuses("gpt2", "scores", [](Spec& spec, Strings&) { spec.model = spec::Unigram{}; });
  refuses("unigram-template", "finite", [](Spec& spec, Strings&) {
    change(spec.vocabulary.scores, 5, std::numeric_limits<double>::quiet_NaN());
  });
  refuses("bert", "repeats", [](Spec& spec, Strings&) {
    spec.added_tokens[0].content = spec.added_tokens[1].content;
  });
  refuses("bert", "length", [](Spec& spec, Strings&) { spec.added_tokens[0].content.clear(); });
  refuses("bert", "UTF-8", [](Spec& spec, Strings&) { spec.added_tokens[0].content = "\xC3"; });
  refuses("bert", "range", [](Spec& spec, Strings&) { spec.roles.eos = -2; });
  refuses("bert", "stop id", [](Spec& spec, Strings&) { spec.stop_ids = {kNoToken}; });
  refuses("bert", "limit",
          [](Spec& spec, Strings&) { spec.model_vocab_size = limits::kTokens + 1; });
  refuses("bert", "limit", [](Spec& spec, Strings&) { spec.normalizers.resize(1000); });
  refuses("bert", "choice",
          [](Spec& spec, Strings&) { spec.normalizers = {spec::UnicodeForm{9}}; });
  refuses("bert", "one character",
          [](Spec& spec, Strings&) { spec.pre_tokenizers = {spec::Metaspace{"ab"}}; });
  refuses("bert", "is 0",
          [](Spec& spec, Strings&) { spec.pre_tokenizers = {spec::FixedLength{0}}; });
  refuses("bert", "no id",
          [](Spec& spec, Strings&) { spec.processors = {spec::Template{{{}}, {}}}; });
}

/// Overwrites a few words of one table or of the Spec, and makes the checksum right again.
std::string forge(const Tokenizer& original, std::mt19937& random) {
  const auto scribble = [&random](char* bytes, std::size_t size, std::size_t count) {
    for (; count > 0 && size >= 4; --count) {
      const auto value = static_cast<std::uint32_t>(random() % 2 == 0 ? random() % 300 : random());
      std::memcpy(bytes + random() % (size / 4) * 4, &value, 1 + random() % 4);
    }
  };
  const detail::Pipeline& pipeline = Access::pipeline(original);
  std::vector<TableStore::Entry> tables = pipeline.tables().entries();
  const bool in_table = random() % 2 == 0;
  if (in_table) {
    detail::Table<char>& table = tables[random() % tables.size()].bytes;
    detail::Buffer<std::uint32_t> words = table.as<std::uint32_t>().copy();
    // Words of the same table pass its checks, where random ones seldom do.
    for (std::size_t left = words.size() / 4; left > 0; --left)
      words[random() % words.size()] = words[random() % words.size()];
    scribble(reinterpret_cast<char*>(words.data()), words.size() * 4, random() % 3);
    table = detail::Table<std::uint32_t>(std::move(words)).as<char>();
  }
  std::string bytes = detail::write_compiled(pipeline.spec(), tables);
  if (!in_table)
    scribble(&bytes[24], detail::write_compiled(pipeline.spec(), {}).size() - 32, 1 + random() % 2);
  detail::compiled::Writer::seal(bytes);
  return bytes;
}

TEST_CASE("a forged file is refused or harmless") {
  const char* rounds = std::getenv("TOKLOAD_FORGERIES");
  std::mt19937 random(1);
  std::size_t loaded = 0;
  for (const char* name :
       {"pipelines/gpt2", "pipelines/llama3", "pipelines/llama2", "pipelines/bpe-suffix",
        "pipelines/bert", "pipelines/word-level", "pipelines/unigram-byte-fallback",
        "cases/spm-unigram-own-normalizer", "cases/seed-gguf-llama-scores-no-merges"}) {
    const Tokenizer original = whole(fixture(name));
    for (int left = rounds != nullptr ? std::stoi(rounds) : 40; left > 0; --left) {
      const Result<Tokenizer> forged = open(forge(original, random));
      if (!forged) continue;
      ++loaded;
      const std::string text = std::string(kText) + std::string(100, 'e');
      static_cast<void>(forged->encode_full({text, kText}));
      EncodeOptions options;
      options.add_special = false;
      for (const bool parse_special : {true, false}) {
        options.parse_special = parse_special;
        const auto ids = forged->try_encode(text, options);
        if (!ids) continue;
        const auto is_known = [&](TokenId id) {
          return detail::to_u32(id) < forged->info().vocab_size;
        };
        if (!std::all_of(ids->begin(), ids->end(), is_known))
          FAIL(name << " gave an id out of range");
        static_cast<void>(forged->try_decode(*ids));
      }
    }
  }
  CHECK(loaded > 100);
}

}  // namespace compiled_test
