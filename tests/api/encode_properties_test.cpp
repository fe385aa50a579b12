// What holds for every tokenizer: however a text is divided, the ids are those of the whole.
#include <thread>

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/build/pipeline.hpp"
#include "tokload/detail/encode/encode_ids.hpp"
#include "tokload/tokload.hpp"

namespace encode_properties_test {

using namespace tokload;
using Ids = std::vector<TokenId>;

struct Subject {
  std::string name;
  Tokenizer tokenizer;
  std::vector<std::string> added;
};

std::vector<Subject> load_all(const std::vector<testing::fs::path>& sources) {
  std::vector<Subject> subjects;
  for (const testing::fs::path& source : sources) {
    Subject subject{source.string(), Tokenizer::load(source), {}};
    const std::vector<AddedToken>& tokens = subject.tokenizer.info().added_tokens;
    for (std::size_t at = 0; at < tokens.size(); at += tokens.size() / 24 + 1)
      subject.added.push_back(tokens[at].content);
    // A few fixtures have no unknown token, to show the error.
    if (subject.tokenizer.try_encode(testing::RandomText(1).prose(4000)))
      subjects.push_back(std::move(subject));
  }
  return subjects;
}

const std::vector<Subject>& fixtures() {
  static const std::vector<Subject> subjects = load_all(testing::loadable_fixtures());
  return subjects;
}

/// Ids and details, with the text cut after every `chunk_bytes` or so.
std::vector<std::uint32_t> in_chunks(const Tokenizer& tokenizer, std::string_view text,
                                     std::size_t chunk_bytes, bool details) {
  struct Sink final : detail::ChunkSink {
    std::vector<std::uint32_t> numbers;
    bool take(const detail::Workspace& space, std::size_t /*end*/) override {
      const auto& chunk = space.scratch;
      for (std::size_t at = 0; at < chunk.ids.size(); ++at) {
        numbers.push_back(detail::to_u32(chunk.ids[at]));
        if (!chunk.offsets.empty())
          numbers.insert(numbers.end(),
                         {chunk.offsets[at].begin, chunk.offsets[at].end, chunk.word_ids[at]});
      }
      return true;
    }
  } sink;
  REQUIRE(detail::encode_chunks(detail::Access::pipeline(tokenizer).encoder(),
                                {text, nullptr, true, details},
                                {0, text.size(), false, 0, chunk_bytes}, sink));
  return sink.numbers;
}

/// Returns how many of the tokenizers have any.
std::size_t check_safe_cuts(const std::vector<Subject>& subjects, std::size_t bytes) {
  testing::RandomText random(31);
  std::size_t with_cuts = 0;
  for (const auto& [name, tokenizer, added] : subjects) {
    INFO(name);
    const std::string text = random.prose(bytes, added);
    const std::vector<std::uint32_t> whole = in_chunks(tokenizer, text, text.size(), false);
    REQUIRE(in_chunks(tokenizer, text, 1, false) == whole);
    const std::vector<std::uint32_t> detailed = in_chunks(tokenizer, text, 1, true);
    REQUIRE(detailed.size() == 4 * whole.size());
    for (std::size_t at = 0; at < whole.size(); ++at) {
      if (detailed[4 * at] != whole[at]) FAIL("asking for offsets changed id " << at);
    }

    EncodeOptions bare;
    bare.add_special = false;
    const std::size_t cut = tokenizer.last_safe_cut(text.substr(0, text.size() / 2));
    Ids parts = tokenizer.encode(text.substr(0, cut), bare);
    bare.continues = cut != 0;
    for (const TokenId id : tokenizer.encode(text.substr(cut), bare)) parts.push_back(id);
    REQUIRE(parts == Ids(whole.begin(), whole.end()));
    with_cuts += cut != 0 ? 1 : 0;

    const std::string sentences =
        "the train of the world left the harbour this morning\nand came back";
    REQUIRE(in_chunks(tokenizer, sentences, 1, true) == in_chunks(tokenizer, sentences, 999, true));
  }
  return with_cuts;
}

TEST_CASE("cutting at every safe cut changes nothing") {
  CHECK(check_safe_cuts(fixtures(), 6000) > fixtures().size() / 2);
}

TEST_CASE("nor does it for published tokenizers", "[real]") {
  std::size_t with_cuts = 0;
  for (const auto& source : testing::list_folder(testing::real_data() / "models")) {
    if (testing::fs::exists(source / "tokenizer.json"))
      with_cuts += check_safe_cuts(load_all({source}), 60000);
  }
  CHECK(with_cuts > 0);
}

TEST_CASE("any sequence of edits gives the ids of the last text") {
  testing::RandomText random(32);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    IncrementalEncoder encoder(tokenizer);
    std::vector<std::pair<std::string, bool>> parts;
    for (int edit = 0; edit < 14; ++edit) {
      if (const std::size_t kind = random.below(6); kind < 3 || parts.empty()) {
        parts.emplace_back(random.prose(random.below(2500), added), random.below(2) == 0);
      } else if (auto& part = parts[random.below(parts.size())]; kind == 3) {
        part.second = !part.second;
      } else {
        part.first.resize(random.below(part.first.size() + 1));  // Perhaps inside a character.
      }
      std::vector<Segment> segments;
      std::string joined;
      for (const auto& [text, trusted] : parts) {
        segments.push_back({text, trusted});
        joined += text;
      }
      const Input input = edit % 5 == 4 ? Input(joined) : Input(segments);
      const Ids before = encoder.ids(), expected = tokenizer.encode(input);
      const auto same =
          std::mismatch(before.begin(), before.end(), expected.begin(), expected.end()).first -
          before.begin();
      REQUIRE(encoder.update(input).value() == static_cast<std::size_t>(same));
      REQUIRE(encoder.ids() == expected);
    }
  }
}

TEST_CASE("plain text never gives a control token, and otherwise the ids of the joined text") {
  testing::RandomText random(33);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    const auto controls_in = [&tokenizer = tokenizer](const Ids& ids) {
      Ids controls;
      std::copy_if(ids.begin(), ids.end(), std::back_inserter(controls), [&](TokenId id) {
        return tokenizer.token(id).kind == TokenKind::Control && id != tokenizer.info().roles.unk;
      });
      return controls;
    };
    for (int round = 0; round < 8; ++round) {
      const std::string frame = added.empty() ? "" : " " + random.one_of(added) + " ",
                        hostile = random.awkward(30, added);
      const std::size_t middle = random.below(hostile.size() + 1);
      const std::string left = hostile.substr(0, middle), right = hostile.substr(middle);
      REQUIRE(controls_in(tokenizer.encode({{frame, true}, {left}, {right}, {frame, true}})) ==
              controls_in(tokenizer.encode({{frame, true}, {"the"}, {frame, true}})));
      REQUIRE(tokenizer.encode({{frame, true}, {"the har"}, {"bour, 12"}, {frame, true}}) ==
              tokenizer.encode(std::string(frame).append("the harbour, 12").append(frame)));
    }
  }
}

TEST_CASE("buffers, counts and limits give the start of the same ids") {
  testing::RandomText random(34);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    const std::string text = random.prose(random.below(2) == 0 ? 100 : 20000, added);
    const Ids all = tokenizer.encode(text);
    const Ids start(all.begin(),
                    all.begin() + static_cast<std::ptrdiff_t>(random.below(all.size() + 1)));
    Ids buffer(start.size());
    REQUIRE(tokenizer.count(text).value() == all.size());
    REQUIRE(tokenizer.encode_into(text, buffer).value() == all.size());
    REQUIRE(buffer == start);
    FullOptions limited;
    limited.max_tokens = start.size();
    REQUIRE(tokenizer.encode(text, limited) == start);
    REQUIRE(tokenizer.encode_full(text, limited).value().ids == start);
  }
}

TEST_CASE("a batch gives each text's own ids") {
  testing::RandomText random(37);
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    EncodeOptions options;
    options.add_special = random.below(2) == 0;
    options.max_tokens = random.below(2) == 0 ? kNoLimit : 5;
    std::vector<std::string> texts;
    std::vector<Ids> expected;
    Ids joined;
    std::vector<std::size_t> expected_ends;
    for (int count = 0; count < 150; ++count)
      texts.push_back(
          random.prose(count == 70 ? 9000 : random.below(4) * random.below(120), added));
    const std::vector<Ids> batch = tokenizer.encode_batch(texts, options).value();
    for (const std::string& text : texts) {
      for (const TokenId id : expected.emplace_back(tokenizer.encode(text, options)))
        joined.push_back(id);
      expected_ends.push_back(joined.size());
    }
    REQUIRE(batch == expected);

    Ids buffer(joined.size() - random.below(3));
    std::vector<std::size_t> ends(texts.size());
    REQUIRE(tokenizer.encode_batch_into(texts, buffer, ends, options).value() == joined.size());
    REQUIRE(std::equal(buffer.begin(), buffer.end(), joined.begin()));
    REQUIRE(ends == expected_ends);
  }
}

TEST_CASE("any number of threads gives the same ids", "[threads]") {
  testing::RandomText random(35);
  const Executor backwards = [](std::size_t count, const std::function<void(std::size_t)>& task) {
    while (count > 0) task(--count);
  };
  for (const auto& [name, tokenizer, added] : fixtures()) {
    INFO(name);
    std::string text = random.prose(5000, added);
    while (text.size() <= detail::kTaskBytes + 1000) text += text.substr(0, 4001);
    EncodeOptions options;
    options.threads = random.below(9);
    options.executor = options.threads == 1 ? &backwards : nullptr;
    REQUIRE(tokenizer.encode(text, options) == tokenizer.encode(text));

    const std::string_view long_one = std::string_view(text).substr(0, detail::kTaskBytes / 4);
    const std::vector<Ids> batch =
        tokenizer.encode_batch({long_one, "", "the end"}, options).value();
    REQUIRE(batch == std::vector<Ids>{tokenizer.encode(long_one), tokenizer.encode(""),
                                      tokenizer.encode("the end")});
  }
}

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

}  // namespace encode_properties_test
