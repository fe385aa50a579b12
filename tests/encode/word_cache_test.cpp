#include <thread>

#include "exercise.hpp"
#include "subjects.hpp"

namespace word_cache_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("eight threads share tokenizers, more of them than a cache has tags", "[threads]") {
  std::vector<testing::fs::path> sources = testing::loadable_fixtures();
  sources.resize(20);
  const std::string text = testing::RandomText(36).prose(13000);
  const auto use = [&](const Subject& subject) {
    const Tokenizer& tokenizer = subject.tokenizer;
    const Ids ids = tokenizer.encode({{text}, {"x", true}});
    return std::tuple(ids, tokenizer.decode(ids),
                      tokenizer.encode_full("the harbour").value().offsets,
                      tokenizer.find_bytes("a"), tokenizer.token(ids.at(0)).kind);
  };
  const std::vector<Subject> shared = load_all(sources);  // Nothing lazy is built yet.
  std::vector<std::vector<decltype(use(shared[0]))>> results(9);
  const auto use_all = [&](std::size_t slot) {
    for (const Subject& subject : shared) results[slot].push_back(use(subject));
  };
  std::vector<std::thread> threads;
  for (std::size_t slot = 1; slot < results.size(); ++slot) threads.emplace_back(use_all, slot);
  for (std::thread& thread : threads) thread.join();
  use_all(0);
  CHECK(std::count(results.begin(), results.end(), results[0]) == 9);
}

TEST_CASE("a new tokenizer never gets the cached words of a dropped one", "[threads]") {
  const std::vector<testing::fs::path> sources =
      testing::list_folder(testing::fixture("pipelines"));
  const auto encode_with = [&](std::size_t number) {
    const auto ids =
        Tokenizer::load(sources[number % sources.size()]).try_encode(testing::kMixedText);
    return ids ? *ids : Ids();
  };
  std::vector<Ids> expected(sources.size());
  for (std::size_t at = 0; at < sources.size(); ++at) {
    std::thread([&] { expected[at] = encode_with(at); }).join();
  }
  std::vector<std::size_t> mistakes(4);
  std::vector<std::thread> threads;
  for (std::size_t& count : mistakes) {
    threads.emplace_back([&, step = 2 * threads.size() + 1] {
      for (std::size_t at = 0; at < 40 * step; at += step) {
        count += encode_with(at) != expected[at % sources.size()] ? 1U : 0U;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(mistakes == std::vector<std::size_t>(4));
}

}  // namespace word_cache_test
