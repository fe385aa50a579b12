#include "c_api/calling.hpp"
#include "mend/mending.hpp"

namespace c_mend_test {

using namespace tokload;
using namespace testing;
using calling::zeroed;

using Findings = std::unique_ptr<const tokload_findings, decltype(&tokload_findings_free)>;

Findings check_in_c(const fs::path& source, const tokload_load_options* options = nullptr) {
  const tokload_findings* findings = nullptr;
  REQUIRE(tokload_check(source.string().c_str(), options, &findings) == TOKLOAD_OK);
  return {findings, tokload_findings_free};
}

std::vector<std::string> strings_of(tokload_strings list) {
  return {list.data, list.data + list.size};
}

TEST_CASE("findings in C are those of C++, and each fix can be passed on") {
  const std::string name = GENERATE("seed-gguf-flat-scores", "seed-unigram-generic-class",
                                    "seed-merges-pair-arrays", "seed-gguf-gpt2-no-merges-alone");
  const fs::path source = fixture("cases") / name;
  const std::vector<Finding> wanted = check(source).value();
  const Findings found = check_in_c(source);
  REQUIRE(found->size == wanted.size());
  std::size_t problems = 0, fixes = 0;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    const tokload_finding& finding = found->data[at];
    CHECK(std::tie(finding.id, finding.file, finding.what, finding.consequence, finding.remedy) ==
          std::tie(wanted[at].id, wanted[at].file, wanted[at].what, wanted[at].consequence,
                   wanted[at].remedy));
    problems += wanted[at].severity == Finding::Severity::Problem ? 1 : 0;
    const tokload_fix* fix = finding.fix;
    REQUIRE((fix != nullptr) == wanted[at].fix.has_value());
    if (fix == nullptr) continue;

    ++fixes;
    const TemporaryFolder folder;
    const std::string output =
        (folder.path() / (fix->target == TOKLOAD_TO_GGUF ? "fixed.gguf" : "")).string();
    CHECK((fix->converts != 0
               ? tokload_convert(fix->source, fix->target, output.c_str(), fix->options, nullptr)
               : tokload_repair(fix->source, output.c_str(), nullptr, nullptr)) == TOKLOAD_OK);
    CHECK_FALSE(contains(findings_in(output), finding.id));
    check_ids(Tokenizer::try_load(output), name);
  }
  CHECK(found->problem_count == problems);
  CHECK(fixes > 0);
}

TEST_CASE("a repair in C takes the option that a finding asks for") {
  const char* name = "gguf-end-of-turn-and-implied-bos";
  const TemporaryFolder folder;
  const std::string model =
      folder.write("model.gguf", Gguf::of_case(name).set("pre", "harbour").bytes()).string();
  const std::string fixed = (folder.path() / "fixed.gguf").string();
  const Findings found = check_in_c(model);
  CHECK((found->data[0].needs_pattern && found->data[0].needs_from && !found->data[0].fix));
  CHECK(tokload_repair(model.c_str(), fixed.c_str(), nullptr, nullptr) == TOKLOAD_MISSING_FACT);

  auto load = zeroed<tokload_load_options>();
  load.pattern = "llama-bpe";
  const Findings helped = check_in_c(model, &load);
  auto options = zeroed<tokload_repair_options>();
  options.load = helped->data[0].fix->options->load;
  const tokload_written* written = nullptr;
  REQUIRE(tokload_repair(model.c_str(), fixed.c_str(), &options, &written) == TOKLOAD_OK);
  CHECK(strings_of(written->files) == std::vector{fixed});
  CHECK(contains(strings_of(written->changes).at(0), "llama-bpe"));
  tokload_written_free(written);
  check_ids(Tokenizer::try_load(fixed), name);

  const std::string from = (fixture("cases") / name / "model.gguf").string();
  options.load = nullptr;
  options.from = from.c_str();
  CHECK(tokload_repair(model.c_str(), fixed.c_str(), &options, &written) == TOKLOAD_IO);
  CHECK(written == nullptr);
  options.force = true;
  CHECK(tokload_repair(model.c_str(), fixed.c_str(), &options, nullptr) == TOKLOAD_OK);
  check_ids(Tokenizer::try_load(fixed), name);
}

TEST_CASE("a repair in C reports its progress, and can be given up") {
  const Gguf pairs = Gguf::of_case("seed-gguf-llama-scores-no-merges");
  const std::string bytes =
      with_embeddings(pairs, pairs.load().value().info().vocab_size, std::string(64, 'x'));
  const TemporaryFolder folder;
  const std::string model = folder.write("model.gguf", bytes).string(), fixed = model + ".new";
  std::uint64_t total = 0;
  auto options = zeroed<tokload_repair_options>();
  options.progress_context = &total;
  options.progress = [](void* context, std::uint64_t, std::uint64_t total_bytes) {
    *static_cast<std::uint64_t*>(context) = total_bytes;
    return false;
  };
  CHECK(tokload_repair(model.c_str(), fixed.c_str(), &options, nullptr) == TOKLOAD_IO);
  CHECK(total == bytes.size());
  CHECK(list_folder(folder.path()).size() == 1);
}

TEST_CASE("a conversion in C writes each format, and names its losses") {
  const char* name = "gguf-end-of-turn-and-implied-bos";
  const std::string source = (fixture("cases") / name).string();
  for (const auto& [target, format] : {std::pair{TOKLOAD_TO_JSON, Format::TokenizerJson},
                                       {TOKLOAD_TO_GGUF, Format::Gguf},
                                       {TOKLOAD_TO_COMPILED, Format::Compiled}}) {
    const TemporaryFolder folder;
    const std::string output = (folder.path() / "out").string();
    REQUIRE(tokload_convert(source.c_str(), target, output.c_str(), nullptr, nullptr) ==
            TOKLOAD_OK);
    CHECK(Tokenizer::load(output).info().format == format);
    check_ids(Tokenizer::try_load(output), name);
  }

  const TemporaryFolder folder;
  const std::string lossy = fixture("cases/added-lstrip-rstrip").string();
  const std::string output = (folder.path() / "out.gguf").string();
  auto options = zeroed<tokload_convert_options>();
  const tokload_written* written = nullptr;
  const auto call = [&](std::size_t target) {
    return tokload_convert(lossy.c_str(), target, output.c_str(), &options, &written);
  };
  CHECK(call(TOKLOAD_TO_GGUF) == TOKLOAD_UNSUPPORTED);
  options.allow_lossy = true;
  REQUIRE(call(TOKLOAD_TO_GGUF) == TOKLOAD_OK);
  CHECK(written->losses.size > 0);
  tokload_written_free(written);
  CHECK(call(TOKLOAD_TO_GGUF) == TOKLOAD_IO);
  CHECK(call(0) == TOKLOAD_INVALID_ARGUMENT);
  options.merges = 3;
  CHECK(call(TOKLOAD_TO_JSON) == TOKLOAD_INVALID_ARGUMENT);
}

TEST_CASE("wrong calls to mend in C get a status") {
  const tokload_findings* findings = nullptr;
  CHECK(tokload_check("./no such file", nullptr, &findings) == TOKLOAD_IO);
  CHECK((findings == nullptr && contains(tokload_last_error(), "no such file")));
  CHECK(tokload_check(nullptr, nullptr, &findings) == TOKLOAD_INVALID_ARGUMENT);
  CHECK(tokload_check(".", nullptr, nullptr) == TOKLOAD_INVALID_ARGUMENT);
  CHECK(tokload_repair(".", nullptr, nullptr, nullptr) == TOKLOAD_INVALID_ARGUMENT);
  const tokload_repair_options unsized{};
  CHECK(tokload_repair("./a", "./b", &unsized, nullptr) == TOKLOAD_INVALID_ARGUMENT);
  tokload_findings_free(nullptr);
  tokload_written_free(nullptr);
}

}  // namespace c_mend_test
