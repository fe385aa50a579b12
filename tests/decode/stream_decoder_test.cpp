#include "tokload/detail/decode/stream_decoder.hpp"

#include "stages/decoders/recorded_chains.hpp"
#include "testing.hpp"

namespace stream_decoder_test {

using namespace recorded_chains;
using Pieces = std::vector<std::string>;

const std::string kMark(utf8::kSpaceMark), kBad(utf8::kReplacement);

/// What each push gives, and then the flush.
Pieces pieces_of(const Detokenizer& detokenizer, StreamState& state, Span<const TokenId> ids) {
  StreamDecoder stream(detokenizer, state);
  Pieces pieces;
  for (const TokenId id : ids) pieces.emplace_back(stream.push(id).value());
  pieces.emplace_back(stream.flush().value());
  return pieces;
}

Pieces pieces_of(std::string_view name, const Ids& prompt, const Ids& ids, Pieces stops = {}) {
  const Decoding detokenizer = detokenizer_like(name);
  StreamState state(false, std::move(stops));
  REQUIRE(StreamDecoder(detokenizer, state).prime(prompt));
  return pieces_of(detokenizer, state, ids);
}

std::string join_whole_characters(const Pieces& pieces) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (!simdjson::validate_utf8(piece)) FAIL("a piece splits a character");
    text += piece;
  }
  return text;
}

TEST_CASE("a stream gives what one call gives") {
  std::mt19937 random(2);
  std::size_t index = 0;
  for (const DecoderList& stages : chains_to_try(random, 300)) {
    const Decoding detokenizer = detokenizer_of(stages);
    StreamState state(false, {});
    for (int round = ++index < 15 ? 500 : 50; round != 0; --round) {
      const Ids ids = random_ids(random);
      state.skip_special = random() % 2 == 0;
      const DecodeOptions options{state.skip_special};
      std::string whole = detokenizer.decode(ids, options).value();
      if (testing::contains(whole, kBad)) {
        whole = decode_plainly(detokenizer, ids, options, BadBytes::Replaced);
      }
      const std::string joined = join_whole_characters(pieces_of(detokenizer, state, ids));
      CAPTURE(index, ids, state.skip_special);
      REQUIRE(joined == whole);
    }
  }
}

TEST_CASE("a primed stream gives what follows the prompt's text") {
  std::mt19937 random(3);
  std::size_t compared = 0;
  for (const DecoderList& stages : chains_to_try(random, 100)) {
    const Decoding detokenizer = detokenizer_of(stages);
    StreamState state(false, {});
    for (int round = 0; round < 50; ++round) {
      const Ids ids = random_ids(random);
      const Span<const TokenId> prompt(ids.data(), random() % (ids.size() + 1));
      const std::string whole = detokenizer.decode(ids, {}).value();
      const std::string start = detokenizer.decode(prompt, {}).value();
      if (testing::contains(whole, kBad) || !starts_with(whole, start)) continue;

      CAPTURE(ids, prompt.size());
      REQUIRE(StreamDecoder(detokenizer, state).prime(prompt));
      StreamState copy = state;
      const Pieces pieces =
          pieces_of(detokenizer, copy, Span<const TokenId>(ids).from(prompt.size()));
      REQUIRE(start + join_whole_characters(pieces) == whole);
      ++compared;
    }
  }
  CHECK(compared > 1000);
}

TEST_CASE("a stream gives each character as soon as it is whole") {
  const Ids ids = ids_of({kMark + "a", "<0x0A>", "<0xC3>", "<0x96>", "<0xFF>", "<0x0A>", "<0xE2>"});
  for (const char* name : {"llama", "chatglm3", "llm-jp", "sentencepiece"}) {
    CHECK(pieces_of(name, {}, ids) == Pieces{"a", "\n", "", "\xC3\x96", kBad, "\n", "", kBad});
  }
}

TEST_CASE("a prompt may end inside a character") {
  CHECK(pieces_of("llama", ids_of({"a", "<0xC3>"}), ids_of({"<0x96>", kMark + "a"})) ==
        Pieces{"\xC3\x96", " a", ""});
  CHECK(pieces_of("gpt2", ids_of({"a\xC3\xA2\xC4\xB8"}), ids_of({"\xC4\xA3"})) ==
        Pieces{kMark, ""});
}

TEST_CASE("what may start a stop string is held back") {
  CHECK(pieces_of("gemma", {}, ids_of({"b", "a", ".", "aa", "b", "."}), {"ab"}) ==
        Pieces{"b", "", "a.", "a", "", "", ""});
  CHECK(pieces_of("gemma", ids_of({"a"}), ids_of({"b", "a"}), {"", "ab"}) == Pieces{"b", "", "a"});
}

TEST_CASE("a stream ends at the first stop string to be complete") {
  std::mt19937 random(4);
  const Decoding gemma = detokenizer_like("gemma");
  const Ids choices = ids_of({"a", "b", "ab", "aa"});
  for (int round = 0; round < 2000; ++round) {
    Pieces stops(3);
    for (std::string& stop : stops) {
      for (auto size = 2 + random() % 5; size != 0; --size) stop += "ab"[random() % 2];
    }
    Ids ids(random() % 12);
    for (TokenId& id : ids) id = choices[random() % choices.size()];

    const std::string whole = gemma.decode(ids, {}).value();
    std::optional<std::size_t> first;
    std::pair<std::size_t, std::size_t> end_and_begin{whole.size() + 1, whole.size()};
    for (std::size_t i = 0; i < stops.size(); ++i) {
      const std::size_t at = whole.find(stops[i]);
      if (at == whole.npos || std::pair(at + stops[i].size(), at) >= end_and_begin) continue;
      end_and_begin = {at + stops[i].size(), at};
      first = i;
    }

    StreamState state(false, stops);
    CAPTURE(whole, stops);
    REQUIRE(join_whole_characters(pieces_of(gemma, state, ids)) ==
            whole.substr(0, end_and_begin.second));
    REQUIRE((state.stopped_by == first));
  }
}

TEST_CASE("a stop string sees a skipped token that it holds, and no other") {
  const auto stream = [](std::string_view name, const Ids& ids, Pieces stops) {
    StreamState state(true, std::move(stops));
    const std::string text = join_whole_characters(pieces_of(detokenizer_like(name), state, ids));
    return text + (state.stopped_by ? "|" + std::to_string(*state.stopped_by) : "");
  };
  const Ids ids = ids_of({"b", "<s>", "a", "</s>", "b", "."});
  for (const char* name : {"gemma", "gpt2", "sentencepiece"}) {
    CHECK(stream(name, ids, {"x", "</s>"}) == "ba|1");
    CHECK(stream(name, ids, {"a</s>"}) == "b|0");
    CHECK(stream(name, ids, {"<s>a</s>b"}) == "b|0");
    CHECK(stream(name, ids, {"</s>."}) == "bab.");
    CHECK(stream(name, ids, {"ab"}) == "b|0");
    CHECK(stream(name, ids, {"s", "<", "/s>"}) == "bab.");
  }
}

TEST_CASE("a stream cleans up spaces as one call does") {
  std::mt19937 random(6);
  for (const DecoderList& stages : chains_to_try(random, 30)) {
    const Decoding detokenizer = detokenizer_of(stages);
    StreamState state(false, {});
    state.tidier.emplace();
    for (int round = 0; round < 50; ++round) {
      const Ids ids = random_ids(random);
      const std::string whole = detokenizer.decode(ids, {false, true}).value();
      const std::string joined = join_whole_characters(pieces_of(detokenizer, state, ids));
      CAPTURE(ids);
      if (!testing::contains(whole, kBad)) REQUIRE(joined == whole);
    }
  }
}

TEST_CASE("stop strings see cleaned text, and a prompt's spaces are not given out") {
  const Decoding gemma = detokenizer_like("gemma");
  StreamState state(false, {"a."});
  state.tidier.emplace();
  CHECK(StreamDecoder(gemma, state).push(ids_of({kMark})[0]).value().empty());
  REQUIRE(StreamDecoder(gemma, state).prime(ids_of({"b", kMark})));
  CHECK(join_whole_characters(pieces_of(gemma, state, ids_of({"b", "a", kMark, ".", "b"}))) == "b");
  CHECK(state.stopped_by == 0U);
}

TEST_CASE("an id out of range leaves a stream as it was") {
  const Decoding llama = detokenizer_like("llama");
  StreamState state(false, {});
  StreamDecoder stream(llama, state);
  REQUIRE(stream.prime(ids_of({"<0xC3>"})));
  CHECK(!stream.push(-1));
  CHECK(!stream.prime({1, 1 << 20}));
  CHECK(stream.push(ids_of({"<0x96>"})[0]).value() == "\xC3\x96");
}

TEST_CASE("a skipped token that stops a stream leaves none of the text before it behind") {
  std::mt19937 random(5);
  const TokenId end = 2;
  for (const DecoderList& stages : chains_to_try(random, 100)) {
    const Decoding detokenizer = detokenizer_of(stages);
    for (int round = 0; round < 20; ++round) {
      Ids ids = random_ids(random);
      ids.erase(std::remove(ids.begin(), ids.end(), end), ids.end());
      const std::string whole = decode_plainly(detokenizer, ids, {true}, BadBytes::Replaced);
      const std::string stop(detokenizer.tokens().spelling(end));
      if (testing::contains(whole, stop)) continue;
      ids.push_back(end);
      StreamState state(true, {stop});
      CAPTURE(ids);
      REQUIRE(join_whole_characters(pieces_of(detokenizer, state, ids)) == whole);
      REQUIRE(state.stopped_by == 0U);
    }
  }
}

}  // namespace stream_decoder_test
