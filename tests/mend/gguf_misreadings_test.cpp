#include "mend/mending.hpp"
#include "tokload/detail/load/gguf/charsmap.hpp"

namespace gguf_misreadings_test {

using namespace testing;
using namespace tokload;
using Type = Gguf::Type;

/// Checks the findings, and that repair leaves none and keeps the ids of the case.
Gguf check_mends(const Gguf& broken, const std::string& name, const std::string& findings) {
  INFO(name);
  const TemporaryFolder folder;
  const fs::path file = folder.write("model.gguf", broken.bytes()), fixed = folder.path() / "fixed";
  check_ids(Tokenizer::try_load(file), name);
  CHECK(findings_in(file) == findings);
  repair(file, fixed).value();
  CHECK(findings_in(fixed) == "");
  check_ids(Tokenizer::try_load(fixed), name);
  return Gguf(read_file(fixed));
}

TEST_CASE("what Ollama's converter leaves out is written down for llama.cpp") {
  const std::pair<std::string, std::string> cases[] = {
      {"gguf-ollama-from-json", "model-wrong token-types"},
      {"gguf-ollama-no-prefix-key", "prefix-missing"},
      {"gguf-ollama-marks-as-gpt2", "model-wrong token-types scores-flat"},
      {"gguf-ollama-user-defined",
       "prefix-missing role-missing role-missing role-missing token-types"}};
  for (const auto& [name, findings] : cases) {
    Gguf fixed = check_mends(Gguf::of_case(name), name, findings);
    check_ids(fixed.set("general.architecture", "unheard-of").load(), name);
  }
}

TEST_CASE("a charsmap may be base64 or wide numbers") {
  const std::string name = "gguf-unigram-charsmap", bytes = files_of(name).at("model.gguf");
  const std::string_view charsmap = detail::gguf::parse_metadata(detail::FileBytes::borrow(bytes))
                                        .value()
                                        .find(detail::gguf::kCharsmapKey)
                                        ->items;
  std::vector<std::string> digits;
  for (const char digit : detail::encode_base64(charsmap)) digits.emplace_back(1, digit);
  std::string wide;
  for (const char byte : charsmap) wide += Gguf::raw<std::int32_t>(byte & 0xFF);
  const std::string key = "precompiled_charsmap";
  check_mends(Gguf(bytes).set_strings(key, digits), name, "charsmap-type");
  check_mends(Gguf(bytes).set_array(key, Type::I32, charsmap.size(), wide), name, "charsmap-type");
  check_refusal(Gguf(bytes).set_strings(key, {"?", "!"}).load(), {key, "base64"});
  check_refusal(Gguf(bytes).set_array(key, Type::I32, 1, Gguf::raw(256)).load(), {key, "bytes"});
}

TEST_CASE("Unigram that is named llama becomes t5, unless it falls back on bytes") {
  const std::string name = "gguf-unigram-charsmap";
  const TemporaryFolder folder;
  const fs::path fixed = folder.path() / "fixed";
  Gguf file = Gguf::of_case(name).set("model", "llama");
  file.set("add_bos_token", 0).set("add_eos_token", 1);
  check_mends(file, name, "model-wrong role-missing");
  const fs::path with_bytes = fixture("cases") / "gguf-llama-holds-unigram/model.gguf";
  CHECK(findings_in(with_bytes) == "model-wrong");
  check_error(repair(with_bytes, fixed), "byte fallback");
}

TEST_CASE("stop ids that only Ollama's list names go under llama.cpp's keys") {
  const std::string name = "seed-gguf-llama-scores-no-merges";
  const auto stopping_at = [&name](const Ids& ids) {
    std::string items;
    for (const TokenId id : ids) items += Gguf::raw(id);
    return Gguf::of_case(name).set_array("eos_token_ids", Type::I32, ids.size(), items);
  };
  Gguf fixed =
      check_mends(stopping_at({2, 7, 7, 9, -1, 99999}), name, "stop-id-unread stop-id-unread");
  CHECK(fixed.erase("eos_token_ids").load().value().info().stop_ids == Ids{2, 7, 9});
  const TemporaryFolder folder;
  check_error(
      repair(folder.write("model", stopping_at({7, 8, 9}).bytes()), folder.path() / "fixed"),
      "all taken");
}

}  // namespace gguf_misreadings_test
