// Models by name, in caches laid out as huggingface_hub and Ollama lay them out.
#include "load/loading.hpp"
#include "tokload/detail/support/environment.hpp"
#include "tokload/mend.hpp"

namespace locate_test {

using namespace testing;
using namespace tokload;

constexpr const char *kJson = "added-only-in-config", *kGguf = "gguf-wordpiece";

/// Has the environment name an empty cache of each kind, and works in a folder beside them.
class Caches : public TemporaryFolder {
 public:
  Caches() {
    for (const auto& [variable, folder] :
         {std::pair{"HF_HUB_CACHE", "hub"}, {"OLLAMA_MODELS", "ollama"}}) {
      before_[variable] = detail::environment(variable);
      set(variable, (path() / folder).string());
    }
    fs::current_path(write("work/README.md", "").parent_path());
  }
  ~Caches() {
    fs::current_path(start_);
    for (const auto& [variable, value] : before_) set(variable, value);
  }

  /// Writes to the Hub's model owner/name.
  void hub(const std::string& folder, const Files& files) const {
    for (const auto& [name, bytes] : files)
      write("hub/models--owner--name/" + folder + name, bytes);
  }
  /// Writes a blob, and gives the JSON that refers to it.
  std::string layer(const std::string& type, const std::string& bytes,
                    const std::string& name = "") {
    const std::string digest = std::string(60, 'a') + std::to_string(++blobs_);
    write("ollama/blobs/sha256-" + digest, bytes);
    return R"({"mediaType": "application/vnd.ollama.image.)" + type + R"(", "name": ")" + name +
           R"(", "digest": "sha256:)" + digest + "\"}";
  }
  std::string gguf_manifest() {
    return R"({"layers": [)" + layer("template", "{{ .Prompt }}") + ", " +
           layer("model", files_of(kGguf).at("model.gguf")) + "]}";
  }

 private:
  static void set(const std::string& variable, const std::string& value) {
#if defined(_WIN32)
    ::_putenv_s(variable.c_str(), value.c_str());
#else
    value.empty() ? ::unsetenv(variable.c_str()) : ::setenv(variable.c_str(), value.c_str(), 1);
#endif
  }

  fs::path start_ = fs::current_path();
  Files before_;
  int blobs_ = 1000;
};

/// Empty if there is none.
std::string advice_for(const std::string& name) {
  const Result<Tokenizer> loaded = Tokenizer::try_load(name);
  REQUIRE_FALSE(loaded);
  return std::string(loaded.error().advice());
}

TEST_CASE("an id on the Hub may have a branch, a tag or a commit, and a path") {
  const Caches caches;
  const std::string old(40, 'b');
  caches.hub("refs/", {{"main", "0a"}, {"v1.0", old + "\n"}, {"refs/pr/7", old}});
  caches.hub("snapshots/0a/", files_of(kJson));
  caches.hub("snapshots/0a/Q8_0/", files_of(kGguf));
  caches.hub("snapshots/" + old + "/", files_of(kGguf));
  for (const char* name : {"owner/name", "owner/name@main", "owner/name/tokenizer.json"})
    check_ids(Tokenizer::try_load(name), kJson);
  for (const std::string& more :
       std::vector<std::string>{"@v1.0", "@refs/pr/7", "@" + old, "/Q8_0", "/model.gguf@v1.0"})
    check_ids(Tokenizer::try_load("owner/name" + more), kGguf);
  CHECK(detail::ends_with(advice_for("owner/name@v2"), " --revision v2"));

  for (const Finding& finding : check("owner/name").value()) CHECK(finding.id != "unreadable");
  REQUIRE(convert("owner/name", Format::Compiled, "a.tokload"));
  check_ids(Tokenizer::try_load("a.tokload"), kJson);
  REQUIRE(repair("owner/name@v1.0", "a.gguf"));
  check_ids(Tokenizer::try_load("a.gguf"), kGguf);
}

TEST_CASE("a path that exists comes before any name") {
  const Caches caches;
  caches.hub("refs/", {{"main", "0a"}});
  caches.hub("snapshots/0a/", files_of(kJson));
  check_refusal(Tokenizer::try_load("./owner/name"), {"cannot be read"});
  caches.write("work/owner/name/model.gguf", files_of(kGguf).at("model.gguf"));
  check_ids(Tokenizer::try_load("owner/name"), kGguf);
  check_refusal(Tokenizer::try_load("owner/name/tokenizer.json"), {"cannot be read"});
}

TEST_CASE("no name, ref or digest leads out of its cache") {
  Caches caches;
  const std::string gguf = files_of(kGguf).at("model.gguf");
  caches.write("outside/model.gguf", gguf);
  caches.write("outside/ref", "0a");
  caches.write("outside/manifest", caches.gguf_manifest());
  caches.hub("refs/", {{"main", "0a"}, {"bad", "../../../outside"}, {"empty", ""}});
  caches.hub("snapshots/0a/", files_of(kGguf));
  caches.write("ollama/manifests/registry.ollama.ai/library/bad/latest",
               R"({"layers": [{"mediaType": "application/vnd.ollama.image.model",
                               "digest": "../../outside/model.gguf"}]})");
  check_refusal(Tokenizer::try_load("bad"), {"latest", "is not a digest"});
  for (const char* name : {"owner/name@../../../outside/ref", "owner/name@..", "owner/name@",
                           "owner/name/../../../../outside", "owner/name@bad", "owner/name@empty",
                           "owner--name", "../../outside:manifest", "a:..", "a/b;c", "a@$(b)"}) {
    CAPTURE(name);
    CHECK_FALSE(Tokenizer::try_load(name));
  }
  for (const char* name : {"a/b;c", "a@$(b)", "-a", "a:b c"}) CHECK(advice_for(name).empty());
}

TEST_CASE("a download is advised only where it can help") {
  const Caches caches;
  const auto advises = [](const std::string& words) {
    return contains(advice_for("owner/name"), "\n  hf download owner/name " + words);
  };
  CHECK(advises("\"*.json\" \"*.txt\" "));
  CHECK(detail::ends_with(advice_for("llama3.2:3b"), "\n  ollama pull llama3.2:3b"));
  fs::create_directory("models");
  for (const char* path : {"absent.gguf", "models/absent", "a/b/c"})
    CHECK(advice_for(path).empty());

  caches.hub("", {{"refs/main", "0a"}, {"snapshots/0a/README.md", "a"}});
  CHECK(advises("\"*.json\""));
  caches.hub("trees/", {{"0a.json", R"({"files": {"a.gguf": {}, "tokenizer.json": {}}})"}});
  CHECK(advises("\"*.json\""));
  caches.hub("trees/",
             {{"0a.json", R"({"files": {"config.json": {}, "mmproj.gguf": {}, "q/a.gguf": {}}})"}});
  CHECK(advises("q/a.gguf"));
  check_remedy(check("owner/name/q/a.gguf"), Remedy::FetchAgain);
  caches.hub("trees/",
             {{"0a.json", R"({"files": {"adapter_config.json": {}, "a.safetensors": {}}})"}});
  CHECK_FALSE(advises(""));

  caches.hub("trees/", {{"0a.json", ""}});
  caches.hub("snapshots/0a/", {{"tokenizer.json", ""}});
  CHECK(detail::ends_with(advice_for("owner/name"), " --force-download"));
  const std::string json = read_file(fixture("pipelines/bert/tokenizer.json"));
  caches.hub("snapshots/0a/", {{"tokenizer.json", replaced(json, "BertPreTokenizer", "Later")}});
  CHECK_FALSE(advises(""));
  CHECK_FALSE(contains(check("owner/name").value().at(0).remedy, "ownload"));
}

TEST_CASE("no download is advised for a class that is refused, or a file that is no tokenizer") {
  const Caches caches;
  caches.hub("",
             {{"refs/main", "0a"},
              {"snapshots/0a/tokenizer_config.json",
               R"({"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"})"}});
  for (const Error& error : {check("owner/name").error(), repair("owner/name", "out").error()}) {
    CHECK(error.code() == ErrorCode::Unsupported);
    CHECK(error.advice().empty());
  }
  CHECK(contains(check("owner/name/tokenizer_config.json").value().at(0).remedy, "its folder"));
}

TEST_CASE("an Ollama name leads through its manifest to the GGUF") {
  const auto [name, manifest] = GENERATE(table<std::string, std::string>({
      {"llama3.2:3b", "manifests/registry.ollama.ai/library/llama3.2/3b"},
      {"llama3.2", "manifests/registry.ollama.ai/library/llama3.2/latest"},
      {"Me/mine:q4_k_m", "manifests/registry.ollama.ai/me/Mine/Q4_K_M"},
      {"hf.co/owner/name-GGUF:Q8_0", "manifests/hf.co/owner/name-GGUF/Q8_0"},
      {"llama3.2:3b", "manifests-v2/ollama.com/library/llama3.2/3b"},
      {"box:5000/me/mine", "manifests-v2/box%3A5000/me/mine/latest"},
  }));
  CAPTURE(name);
  Caches caches;
  caches.write("ollama/" + manifest, caches.gguf_manifest());
  check_ids(Tokenizer::try_load(name), kGguf);
  for (const Finding& finding : check(name).value()) CHECK(finding.id != "unreadable");
  check_refusal(Tokenizer::try_load("llama3.2:1b"), {"no such model in"});
}

TEST_CASE("an Ollama model may be a list of variants, the files of a folder, or in the cloud") {
  Caches caches;
  const std::string library = "ollama/manifests-v2/ollama.com/library/";
  caches.write(library + "list/latest", R"({"manifests": [{"digest": "sha256:)" +
                                            std::string(64, '0') + "\"}, " +
                                            caches.layer("", caches.gguf_manifest()) + "]}");
  caches.write("ollama/manifests/registry.ollama.ai/library/list/latest", "older");
  check_ids(Tokenizer::try_load("list"), kGguf);

  for (const std::string subfolder : {"", "tokenizer/"}) {
    std::string layers = caches.layer("tensor", "", "embed.weight");
    for (const auto& [name, bytes] : files_of(kJson))
      layers += ", " + caches.layer("json", bytes, subfolder + name);
    caches.write(library + "files/latest", R"({"layers": [)" + layers + "]}");
    check_ids(Tokenizer::try_load("files"), kJson);
  }
  check_remedy(check("files"), Remedy::OtherSource);
  REQUIRE(convert("files", Format::TokenizerJson, "out/"));
  check_ids(Tokenizer::try_load("out"), kJson);

  caches.write(library + "large/cloud", R"({"layers": null})");
  check_refusal(Tokenizer::try_load("large:cloud"), {"runs in the cloud"});
}

}  // namespace locate_test
