// GGUFs that have lost their merges or scores.
#include "load/loading.hpp"

namespace lost_order_test {

using namespace testing;
using namespace tokload;

using Type = Gguf::Type;

const std::string kScored = "seed-gguf-llama-scores-no-merges";

TEST_CASE("a llama GGUF without scores goes by its merges, its order or the file beside it") {
  check_ids(Gguf::of_case(kScored).erase("scores").load(), kScored);

  const Files source = files_of("prepend-normalizer-legacy-false");
  const auto json = tokload::detail::parse_json(source.at("tokenizer.json")).value();
  std::vector<std::string> merges;
  for (const auto& pair : json["model"]["merges"]) {
    merges.push_back(pair.is_string()
                         ? std::string(pair.text())
                         : std::string(pair.at(0).text()) + " " + std::string(pair.at(1).text()));
  }
  const auto merged = Gguf::of_case(kScored).erase("scores").set_strings("merges", merges).load();
  check_ids(merged, kScored);
  CHECK(has_note(*merged, "its merges decide"));

  const TemporaryFolder folder;
  folder.write("tokenizer.json", source.at("tokenizer.json"));
  const auto helped =
      Tokenizer::try_load(folder.write("m.gguf", Gguf::of_case(kScored).erase("scores").bytes()));
  check_ids(helped, kScored);
  CHECK(has_note(*helped, "supplies the lost merges"));
}

TEST_CASE("lost merges are not guessed") {
  const Gguf shuffled = Gguf::of_case("seed-gguf-gpt2-no-merges-with-sidecar");
  check_refusal(shuffled.load(), {"merges", "scores", "tokenizer.json"});
  const TemporaryFolder folder;
  folder.write("tokenizer.json", files_of("seed-merges-strings").at("tokenizer.json"));
  check_refusal(Tokenizer::try_load(folder.write("m.gguf", shuffled.bytes())), {"merges"});
  Gguf flat = Gguf::of_case("seed-gguf-no-merges-no-scores");
  check_refusal(flat.set_array("scores", Type::F32, 542, std::string(542 * 4, '\0')).load(),
                {"merges", "flat scores"});
  check_refusal(Gguf::of_case("gguf-unigram-charsmap").erase("scores").load(), {"scores"});
}

}  // namespace lost_order_test
