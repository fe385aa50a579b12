#include "tokload/detail/stages/models/live_merges.hpp"

#include <map>
#include <random>
#include <set>

#include "testing.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"

namespace live_merges_test {

using namespace tokload::detail;
using Pair = std::pair<std::string, std::string>;

/// Merges `text` as BPE is defined, and records each pair that it joins.
void merge(const std::string& text, const std::map<Pair, double>& ranks, std::set<Pair>& fired) {
  std::vector<std::string> symbols;
  for (const char letter : text) symbols.emplace_back(1, letter);
  for (;;) {
    auto best = ranks.end();
    std::size_t best_at = 0;
    for (std::size_t at = 0; at + 1 < symbols.size(); ++at) {
      const auto found = ranks.find({symbols[at], symbols[at + 1]});
      if (found == ranks.end() || (best != ranks.end() && found->second >= best->second)) continue;
      best = found;
      best_at = at;
    }
    if (best == ranks.end()) return;
    fired.insert(best->first);
    symbols[best_at] += symbols[best_at + 1];
    symbols.erase(symbols.begin() + static_cast<std::ptrdiff_t>(best_at) + 1);
  }
}

TEST_CASE("the live merges are those that fire in some text") {
  using Order = spec::Bpe::Order;
  std::vector<std::string> texts = {"a", "b"};
  for (std::size_t at = 0; texts[at].size() < 7; ++at) {
    for (const char* letter : {"a", "b"}) texts.push_back(texts[at] + letter);
  }
  std::mt19937 random(17);
  std::size_t dropped = 0;
  for (int round = 0; round < 24; ++round) {
    std::vector<std::string> tokens(texts.begin(), texts.begin() + 62);  // Up to five letters.
    std::shuffle(tokens.begin() + 2, tokens.end(), random);
    tokens.resize(40);
    VocabularyBuilder builder(0, 0);
    for (const std::string& token : tokens) {
      REQUIRE(builder.push_back(token));
      builder.push_score(-1 - static_cast<double>(random() % 12));  // Many are tied.
    }
    const spec::Vocabulary vocabulary = std::move(builder).finish().value();
    const auto pair_of = [&](spec::Merge it) {
      return Pair(tokens[to_u32(it.left)], tokens[to_u32(it.right)]);
    };

    spec::Bpe bpe;
    bpe.order = round % 3 == 0 ? Order::Merges : round % 3 == 1 ? Order::Ids : Order::Scores;
    Buffer<spec::Merge> every = derive_merges(vocabulary, Order::Ids);
    std::shuffle(every.begin(), every.end(), random);
    std::map<Pair, double> ranks;
    for (const spec::Merge it : every) {
      const auto place = static_cast<double>(ranks.size());
      ranks[pair_of(it)] = bpe.order == Order::Merges ? place
                           : bpe.order == Order::Ids  ? it.result
                                                      : -vocabulary.scores[to_u32(it.result)];
    }
    if (bpe.order == Order::Merges) bpe.merges = std::move(every);

    std::set<Pair> fired, live;
    for (const std::string& text : texts) merge(text, ranks, fired);
    RankedMerges merges(bpe, vocabulary);
    for (const spec::Merge it : LiveMerges::among(merges)) live.insert(pair_of(it));
    REQUIRE(live == fired);
    dropped += ranks.size() - live.size();
  }
  CHECK(dropped > 500);
}

}  // namespace live_merges_test
