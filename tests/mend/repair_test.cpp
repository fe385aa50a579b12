// GGUFs with a fault put in: `check` finds it, and `repair` gives back the reference's ids.
#include "mend/mending.hpp"
#include "tokload/detail/write/gguf_token_list.hpp"

namespace repair_test {

using namespace tokload;
using namespace testing;
namespace gguf = detail::gguf;

constexpr const char* kByteLevel = "gguf-end-of-turn-and-implied-bos";
constexpr const char* kScored = "seed-gguf-llama-scores-no-merges";

gguf::TokenList tokens_in(const std::string& bytes) {
  const gguf::Metadata metadata = gguf::parse_metadata(detail::FileBytes::borrow(bytes)).value();
  gguf::Keys keys(metadata);
  return gguf::stored_tokens(keys);
}

template <class Edit>
Gguf with_tokens(const std::string& case_name, const Edit& edit) {
  const std::string bytes = files_of(case_name).at("model.gguf");
  gguf::TokenList tokens = tokens_in(bytes);
  edit(tokens);
  gguf::Builder builder(gguf::parse_metadata(detail::FileBytes::borrow(bytes)).value());
  tokens.write(builder, true, true);
  builder.remove("llama.vocab_size");
  return Gguf(builder.write());
}

/// Checks that the faults are found, and are gone after the repair. Returns the new file.
std::string repaired(const std::string& bytes, const std::string& faults,
                     const RepairOptions& options = {}) {
  const TemporaryFolder folder;
  const fs::path model = folder.write("model.gguf", bytes), fixed = folder.path() / "fixed.gguf";
  CHECK(findings_in(model) == faults);
  const bool needs_help = !options.from.empty() || !options.load.pattern.empty();
  CHECK(check(model).value().at(0).fix.has_value() == !needs_help);
  if (needs_help) {
    check_remedy(repair(model, fixed),
                 options.from.empty() ? Remedy::GiveSourceOrPattern : Remedy::GiveSource);
  }
  CHECK_FALSE(repair(model, fixed, options).value().changes.empty());
  CHECK(findings_in(fixed) == "");
  CHECK((read_file(model) == bytes));
  return read_file(fixed);
}

RepairOptions from_case(const std::string& name) {
  RepairOptions options;
  options.from = fixture("cases") / name / "model.gguf";
  return options;
}

Result<Tokenizer> open(const std::string& bytes) { return load({{"model.gguf", bytes}}); }

TEST_CASE("lost merges come back from the order of the tokens, or from the file beside") {
  const char* alone = "seed-gguf-gpt2-no-merges-alone";
  check_ids(open(repaired(Gguf::of_case(alone).bytes(), "merges-missing")), alone);

  const char* beside = "seed-gguf-gpt2-no-merges-with-sidecar";
  const TemporaryFolder folder;
  const Written written =
      repair(fixture("cases") / beside / "model.gguf", folder.path() / "fixed.gguf").value();
  CHECK(contains(written.changes.at(0), "tokenizer.json"));
  CHECK(findings_in(folder.path()) == "");
  check_ids(Tokenizer::try_load(folder.path()), beside);
}

TEST_CASE("lost scores come back from merges, from the order of the tokens or from the source") {
  const char* flat = "seed-gguf-flat-scores";
  check_ids(open(repaired(Gguf::of_case(flat).bytes(), "vocab-size scores-flat")), flat);
  check_ids(open(repaired(Gguf::of_case(kScored).erase("scores").bytes(), "scores-missing")),
            kScored);
  const char* unigram = "gguf-unigram-charsmap";
  check_ids(open(repaired(Gguf::of_case(unigram).erase("scores").bytes(), "scores-missing",
                          from_case(unigram))),
            unigram);
}

TEST_CASE("what cannot be proven is refused") {
  const TemporaryFolder folder;
  const fs::path fixed = folder.path() / "fixed.gguf";
  check_error(repair(fixture("cases/seed-gguf-no-merges-no-scores"), fixed),
              "cannot be mended for certain");
  check_error(repair(fixture("cases/seed-gguf-no-merges-no-scores"), fixed, from_case(kScored)),
              "is not the model's tokenizer");
  const fs::path short_of_rows =
      folder.write("model.gguf", with_embeddings(Gguf::of_case(kScored), 300, "data"));
  check_error(repair(short_of_rows, fixed), "has no row");
  const fs::path cut = folder.write("model.gguf", with_embeddings(Gguf::of_case(kScored), 0, ""));
  check_error(repair(cut, fixed), "cut off");
  CHECK(findings_in(cut) == "unreadable");
  CHECK(list_folder(folder.path()).size() == 1);
}

TEST_CASE("the token list is fitted to the embeddings, whose bytes stay as they are") {
  const std::size_t alignment = GENERATE(32U, 4096U);
  const std::size_t count = tokens_in(files_of(kScored).at("model.gguf")).size();
  std::string data(1200001, '\0');
  std::generate(data.begin(), data.end(),
                [random = std::mt19937(1)]() mutable { return static_cast<char>(random()); });
  for (const std::size_t listed : {count, count + 20}) {
    Gguf pairs = with_tokens(kScored, [&](gguf::TokenList& tokens) { tokens.resize(listed); });
    pairs.set("general.alignment", detail::to_u32(alignment)).set("general.note", "kept");
    const std::string fixed =
        repaired(with_embeddings(pairs, count + 7, data, alignment), "vocab-size");
    CHECK(tokens_in(fixed).size() == count + 7);
    CHECK(contains(fixed, Gguf::string("kept")));
    CHECK(detail::ends_with(fixed, data));
    CHECK((fixed.size() - data.size()) % alignment == 0);
    check_ids(open(fixed), kScored);
  }
  const std::string declared =
      with_embeddings(Gguf::of_case(kScored).set("llama.vocab_size", 9000), count, "data");
  CHECK(open(repaired(declared, "vocab-size")).value().info().model_vocab_size == count);
}

TEST_CASE("a cut that took real tokens is filled only from the source") {
  const std::string whole = files_of(kByteLevel).at("model.gguf");
  const std::size_t count = tokens_in(whole).size();
  const auto eos = detail::to_u32(open(whole).value().info().roles.eos);
  const Gguf cut = with_tokens(kByteLevel, [&](gguf::TokenList& tokens) { tokens.resize(eos); });
  CHECK(
      tokens_in(repaired(with_embeddings(cut, count, "data"), "vocab-size", from_case(kByteLevel)))
          .texts == tokens_in(whole).texts);
}

TEST_CASE("the split pattern is named by the options or the source") {
  RepairOptions named;
  named.load.pattern = "llama-bpe";
  check_ids(
      open(repaired(Gguf::of_case(kByteLevel).set("pre", "harbour").bytes(), "pre-unknown", named)),
      kByteLevel);

  const TemporaryFolder folder;
  REQUIRE(convert(fixture("cases") / kByteLevel, Format::TokenizerJson, folder.path()));
  for (const auto& [name, fault] : {std::pair{"default", "pre-missing"}, {"falcon", "pre-wrong"}}) {
    const fs::path model =
        folder.write("model.gguf", Gguf::of_case(kByteLevel).set("pre", name).bytes());
    CHECK(findings_in(model) == fault);
    const TemporaryFolder other;
    REQUIRE(repair(model, other.path() / "fixed.gguf"));
    check_ids(Tokenizer::try_load(other.path()), kByteLevel);
  }
}

TEST_CASE("of duplicates, the token with the stronger claim stays") {
  const auto repeating = [](TokenKind kind) {
    return with_tokens(kScored,
                       [kind](gguf::TokenList& tokens) {
                         tokens.resize(tokens.size() + 1);
                         tokens.set(tokens.size() - 1, tokens.texts[300], kind, 0);
                       })
        .bytes();
  };
  check_ids(open(repaired(repeating(TokenKind::Unused), "duplicate-tokens")), kScored);
  check_ids(open(repaired(repeating(TokenKind::Normal), "duplicate-tokens", from_case(kScored))),
            kScored);
}

TEST_CASE("a role out of range is dropped, or taken from the source if it matters") {
  CHECK(open(repaired(Gguf::of_case(kScored).set("padding_token_id", 70000).bytes(),
                      "role-out-of-range"))
            .value()
            .info()
            .roles.pad == kNoToken);
  check_ids(open(repaired(Gguf::of_case(kScored).set("bos_token_id", 70000).bytes(),
                          "role-out-of-range", from_case(kScored))),
            kScored);
}

TEST_CASE("a template loses its second BOS, and its turn's end becomes a stop id") {
  Gguf model = with_tokens(kScored, [](gguf::TokenList& tokens) {
    tokens.resize(tokens.size() + 1);
    tokens.set(tokens.size() - 1, "<|over|>", TokenKind::Control, 0);
  });
  model.set("add_bos_token", Gguf::Type::Bool, std::string(1, '\0'));
  const std::string turns = "{% for m in messages %}{{ m.content }}<|over|>{% endfor %}";
  model.set("tokenizer.chat_template", "{{ bos_token }}<s>" + turns);
  const Tokenizer fixed = open(repaired(model.bytes(), "bos-doubled turn-end-not-stop")).value();
  CHECK(fixed.info().chat_templates.at(0).text == "<s>" + turns);
  CHECK(fixed.info().stop_ids.back() == fixed.find("<|over|>"));
}

TEST_CASE("a repair that stops leaves nothing, and the old output as it was") {
  const TemporaryFolder folder;
  const fs::path model = folder.write(
      "model.gguf", with_embeddings(Gguf::of_case(kScored), 1000, std::string(2000000, 'x')));
  const fs::path output = folder.write("fixed.gguf", "old");
  RepairOptions options;
  check_remedy(repair(model, output, options), Remedy::Force);
  options.force = true;
  check_error(repair(model, model, options), "is an input");
  options.progress = [&](std::uint64_t done, std::uint64_t total) {
    CHECK(read_file(output) == "old");
    return done < total / 2;
  };
  check_error(repair(model, output, options), "stopped");
  CHECK(read_file(output) == "old");
  CHECK(list_folder(folder.path()).size() == 2);
}

TEST_CASE("a GGUF with any byte of its keys changed is reviewed without harm") {
  const std::string bytes = with_embeddings(Gguf::of_case(kByteLevel).erase("merges"), 900, "data");
  const TemporaryFolder folder;
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string damaged = bytes;
    const std::size_t at = random() % 700;
    damaged[round % 2 == 0 ? at : damaged.size() - 1 - at % 120] = static_cast<char>(random());
    CHECK(findings_in(folder.write("model.gguf", damaged)) != "");
  }
}

TEST_CASE("a GGUF that is cut off before it can be known is refused as loading refuses it") {
  const TemporaryFolder folder;
  for (const char* start : {"", "GGU"}) {
    const std::filesystem::path path = folder.write("model.gguf", start);
    const Result<Written> written = repair(path, folder.path() / "fixed.gguf");
    REQUIRE_FALSE(written);
    CHECK(std::string(written.error().what()) == Tokenizer::try_load(path).error().what());
  }
}

TEST_CASE("published GGUFs get their own lost parts back", "[real]") {
  const auto original = [](const std::string& name) {
    return read_file(real_data() / "models" / ("gguf-" + name) / ("ggml-vocab-" + name + ".gguf"));
  };
  for (const char* name : {"llama-bpe", "qwen2"}) {
    const std::string bytes = original(name);
    CHECK((Gguf(repaired(Gguf(bytes).erase("merges").erase("pre").bytes(),
                         "merges-missing pre-missing"))
               .bytes() == Gguf(bytes).bytes()));
    CHECK((Gguf(repaired(Gguf(bytes).set("pre", "gpt-2").bytes(), "pre-wrong")).bytes() ==
           Gguf(bytes).bytes()));
  }
}

}  // namespace repair_test
