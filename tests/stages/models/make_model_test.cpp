#include <map>

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/encode/word_encoder.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"

namespace fast_paths_test {

using namespace tokload::detail;
using tokload::TokenId;
using Ids = std::vector<TokenId>;

const std::vector<std::string> kLetters = {
    "a", "b", " ", ".", "\u00E9", "\u043C", "\u0438", "\u4E2D", "\u4E2A", "\u6587", "\U0001F600"};

std::string draw_word(testing::RandomText& random, std::size_t most) {
  std::string word;
  for (std::size_t left = 1 + random.below(most); left > 0; --left) word += random.one_of(kLetters);
  return word;
}

std::string spelled(const std::string& token, Surface surface) {
  Buffer<char> spelling;
  for (const char byte : token) {
    if (surface == Surface::Bytes)
      spell_bytes({&byte, 1}, spelling);
    else
      append(spelling, byte == ' ' ? utf8::kSpaceMark : std::string_view(&byte, 1));
  }
  return std::string(view(spelling));
}

/// BPE as it is defined, with merges that cross characters and need not follow those of their
/// parts.
struct PlainBpe {
  std::vector<std::string> tokens;
  std::map<std::string, TokenId> ids;
  std::vector<spec::Merge> merges;
  bool byte_level;

  PlainBpe(testing::RandomText& random, bool from_bytes, bool shuffled) : byte_level(from_bytes) {
    for (int byte = 0; byte < 256 && byte_level; ++byte)
      add(std::string(1, static_cast<char>(byte)));
    for (std::size_t at = 0; at < kLetters.size() && !byte_level; ++at) add(kLetters[at]);
    add("<unk>");
    for (int round = 0; round < 120; ++round) {
      const Ids symbols = encode(draw_word(random, round % 2 == 0 ? 1 : 4));
      if (symbols.size() < 2) continue;
      const std::size_t at = random.below(symbols.size() - 1);
      merges.push_back({symbols[at], symbols[at + 1],
                        add(tokens[to_u32(symbols[at])] + tokens[to_u32(symbols[at + 1])])});
    }
    for (int swaps = shuffled ? 15 : 0; swaps > 0; --swaps)
      std::swap(merges[random.below(merges.size())], merges[random.below(merges.size())]);
  }

  TokenId add(const std::string& token) {
    if (ids.emplace(token, static_cast<TokenId>(tokens.size())).second) tokens.push_back(token);
    return ids[token];
  }

  [[nodiscard]] Ids encode(const std::string& word) const {
    Ids symbols;
    for (std::size_t at = 0, size = 0; at < word.size(); at += size) {
      symbols.push_back(ids.at(word.substr(at, size = byte_level ? 1 : utf8::char_size(word[at]))));
    }
    for (auto merge = merges.begin(); merge != merges.end();) {
      const TokenId pair[] = {merge->left, merge->right};
      const auto found = std::search(symbols.begin(), symbols.end(), pair, pair + 2);
      if (found == symbols.end()) {
        ++merge;
      } else {
        *symbols.erase(found) = merge->result;
        merge = merges.begin();
      }
    }
    return symbols;
  }
};

Ids encode(const WordEncoder& encoder, const std::vector<std::string>& pieces) {
  Buffer<char> text;
  std::vector<Range> ranges;
  for (const std::string& piece : pieces) {
    ranges.push_back({to_u32(text.size()), to_u32(text.size() + piece.size())});
    append(text, piece);
  }
  Workspace space;
  encoder.start(space);
  REQUIRE(encoder.enqueue(text.data(), ranges, false, space));
  REQUIRE(encoder.flush(space));
  return {space.scratch.ids.begin(), space.scratch.ids.end()};
}

TEST_CASE("batches, whole characters, junctions and the cache leave BPE as it is defined") {
  testing::RandomText random(21);
  for (int round = 0; round < 40; ++round) {
    const Surface surface = round % 4 == 0 ? Surface::Spaces : Surface::Bytes;
    const PlainBpe plain(random, surface == Surface::Bytes, round % 3 == 0);
    VocabularyBuilder vocabulary(0, 0);
    for (const std::string& token : plain.tokens)
      REQUIRE(vocabulary.push_back(spelled(token, surface)));
    Buffer<spec::Merge> merges;
    merges.append(plain.merges.data(), plain.merges.size());
    spec::Bpe bpe;
    bpe.merges = std::move(merges);
    bpe.unk = plain.ids.at("<unk>");
    Spec spec;
    spec.vocabulary = std::move(vocabulary).finish().value();
    spec.model = bpe;

    std::vector<std::string> words;
    Ids expected;
    for (int count = 0; count < 200; ++count) {
      // Some are too long for a batch, and some come twice.
      const std::size_t most = count % 100 == 0 ? 400 : count % 20 == 0 ? 70 : 8;
      words.push_back(count % 7 == 6 ? random.one_of(words) : draw_word(random, most));
      for (const TokenId id : plain.encode(words.back())) expected.push_back(id);
    }
    testing::with_each_simd_path([&] {
      TableStore store;
      const WordEncoder encoder(ModelMaker::make(spec, surface, true, store).value());
      REQUIRE(encoder.built().junctions.has_value() == (surface == Surface::Spaces));
      REQUIRE(encode(encoder, words) == expected);
      REQUIRE(encode(encoder, words) == expected);  // Now from the cache.
    });
  }
}

TEST_CASE("a Unigram path that is cut into cached words rounds as the whole path does") {
  using Dialect = spec::Unigram::Dialect;
  testing::RandomText random(22);
  for (int round = 0; round < 16; ++round) {
    const Dialect dialect = round % 2 == 0 ? Dialect::Tokenizers : Dialect::SentencePiece;
    const bool byte_fallback = round % 4 < 2;
    VocabularyBuilder vocabulary(0, 0);
    const auto add = [&](const std::string& spelling, tokload::TokenKind kind) {
      REQUIRE(vocabulary.push_back(spelling, kind));
      const double score = -3 - static_cast<double>(random.below(100000)) / 9973;
      vocabulary.push_score(dialect == Dialect::SentencePiece ? double{static_cast<float>(score)}
                                                              : score);
    };
    add("<unk>", tokload::TokenKind::Unknown);
    for (unsigned byte = 0; byte < 256 && byte_fallback; ++byte)
      add(byte_token(static_cast<std::uint8_t>(byte)), tokload::TokenKind::Byte);
    // Runs of one letter have paths that differ only in their order, and so only by rounding.
    for (const char* token : {" ", "a", "aa", "aaa", "b", "bb", "\u4E2D", "\u4E2D\u4E2D"})
      add(spelled(token, Surface::Spaces), tokload::TokenKind::Normal);
    for (int count = 0; count < 30; ++count)
      add(spelled(draw_word(random, 3), Surface::Spaces), tokload::TokenKind::Normal);
    Spec spec;
    spec.vocabulary = std::move(vocabulary).finish().value();
    spec.model = spec::Unigram{dialect, 0, byte_fallback};

    std::string text;
    while (text.size() < 40000) {
      text += random.below(2) == 0 ? draw_word(random, 4)
                                   : " " + std::string(1 + random.below(9), "ab"[random.below(2)]);
      if (random.below(50) == 0) text += random.below(2) == 0 ? "<unk>" : "<0x61>";
    }
    TableStore store;
    const WordEncoder whole(ModelMaker::make(spec, Surface::Spaces, false, store).value());
    const WordEncoder in_words(ModelMaker::make(spec, Surface::Spaces, true, store).value());
    REQUIRE(in_words.built().path != nullptr);
    REQUIRE(encode(in_words, {text, "aaaaa"}) == encode(whole, {text, "aaaaa"}));
  }
}

}  // namespace fast_paths_test
