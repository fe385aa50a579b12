#include "subjects.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/encode/encode_ids.hpp"

namespace safe_cuts_test {

using namespace tokload;
using namespace subjects;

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
                                {0, text.size(), false, nullptr, chunk_bytes}, sink));
  return sink.numbers;
}

constexpr std::string_view kSentence =
    "It was on that morning that the train of the world left, and it came back";

bool has_cuts(const Tokenizer& tokenizer) {
  Carry carry;
  EncodeOptions options;
  options.carry = &carry;
  return tokenizer.last_safe_cut(kSentence, options) != 0;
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

    Carry carry;
    EncodeOptions bare;
    bare.add_special = false;
    bare.carry = random.below(2) == 0 ? &carry : nullptr;
    const std::size_t cut = tokenizer.last_safe_cut(text.substr(0, text.size() / 2), bare);
    Ids parts = tokenizer.encode(text.substr(0, cut), bare);
    bare.continues = cut != 0;
    for (const TokenId id : tokenizer.encode(text.substr(cut), bare)) parts.push_back(id);
    REQUIRE(parts == Ids(whole.begin(), whole.end()));
    with_cuts += has_cuts(tokenizer) ? 1U : 0U;

    const std::string sentences =
        "the train of the world left the harbour this morning\nand came back";
    REQUIRE(in_chunks(tokenizer, sentences, 1, true) == in_chunks(tokenizer, sentences, 999, true));
  }
  return with_cuts;
}

TEST_CASE("cutting at every safe cut changes nothing") {
  CHECK(check_safe_cuts(fixtures(), 6000) > fixtures().size() / 2);
}

/// The same tokenizer with tokens added, as a fine-tune adds them.
detail::Spec with_tokens(detail::Spec spec, const std::vector<AddedToken>& tokens) {
  spec.tables.clear();
  for (AddedToken token : tokens) {
    if (detail::TokenTable(spec).is_added(detail::TokenTable(spec).find(token.content))) continue;
    token.id = static_cast<TokenId>(spec.vocab_size());
    spec.added_tokens.push_back(token);
  }
  return spec;
}

detail::Spec spec_of(const testing::fs::path& source) {
  const Tokenizer tokenizer = detail::load_whole(source).value();
  return detail::Access::pipeline(tokenizer).spec();
}

Tokenizer build(detail::Spec spec) {
  return detail::build_tokenizer(std::move(spec), detail::Keep::WhatRuns).value();
}

TEST_CASE("every published tokenizer has safe cuts, and they change nothing", "[real]") {
  std::size_t count = 0;
  for (const auto& folder : testing::list_folder(testing::real_data() / "models")) {
    if (!testing::fs::is_directory(folder)) continue;
    CAPTURE(folder);
    REQUIRE(has_cuts(Tokenizer::load(folder)));
    CHECK(check_safe_cuts(load_all({folder}), 60000) == 1);
    ++count;
  }
  CHECK(count > 0);
}

TEST_CASE("words that are added as tokens leave cuts between the others") {
  // Between them they start and end with every letter.
  std::vector<AddedToken> words = {{"harbour"}, {"of the"}, {"ing"}};
  for (char letter = 'a'; letter <= 'z'; ++letter) words.push_back({{letter, 'q', letter}});
  for (const char* name : {"llama3", "llama2", "bert", "unigram-template"}) {
    for (const bool normalized : {false, true}) {
      for (AddedToken& word : words) word.normalized = normalized;
      const Tokenizer tokenizer =
          build(with_tokens(spec_of(testing::fixture("pipelines") / name), words));
      CHECK(check_safe_cuts({{name, tokenizer, {"harbour", "of the", "aqa"}}}, 4000) == 1);
    }
  }
}

TEST_CASE("a run of characters that a Unigram model gives as bytes is not cut") {
  detail::Spec spec = spec_of(testing::fixture("pipelines/unigram-byte-fallback"));
  spec.normalizers.clear();
  spec.pre_tokenizers = {detail::spec::Metaspace{std::string(detail::utf8::kSpaceMark),
                                                 detail::spec::Metaspace::Prepend::First, false}};
  const Tokenizer tokenizer = build(with_tokens(spec, {}));
  REQUIRE(has_cuts(tokenizer));
  const std::string text = "the \uA66E\u3001\uA66E\uA66E\n\uA66E\uA66E and the train";
  CHECK(in_chunks(tokenizer, text, 1, true) == in_chunks(tokenizer, text, text.size(), true));
}

TEST_CASE("stages and added tokens that are combined at random are cut only where that is safe") {
  namespace spec = detail::spec;
  using Prepend = spec::Metaspace::Prepend;
  testing::RandomText random(52);
  const detail::JsonDocument patterns = testing::read_json(testing::fixture("patterns.json"));
  std::vector<spec::Pattern> recorded;
  for (const detail::Json& text : patterns["oniguruma"]) {
    for (const detail::Json& row : text) {
      recorded.push_back({std::string(row["pattern"].text()), spec::Pattern::Syntax::Oniguruma});
    }
  }
  const auto pattern = [&] { return random.one_of(recorded); };
  const auto flag = [&] { return random.below(2) == 0; };
  const auto behavior = [&] { return static_cast<spec::Behavior>(random.below(5)); };
  const std::string mark(detail::utf8::kSpaceMark);
  const auto normalizer = [&] {
    const spec::Normalizer choices[] = {
        static_cast<spec::UnicodeForm>(random.below(4)),
        spec::Lowercase{},
        spec::StripAccents{},
        spec::Nmt{},
        spec::Strip{flag(), flag()},
        spec::Prepend{mark},
        spec::Replace{{" "}, mark},
        spec::Replace{{"\n"}, ""},
        spec::Replace{{"\\s+", spec::Pattern::Syntax::Oniguruma}, " "},
        spec::Replace{pattern(), flag() ? " " : ""},
        spec::BertNormalizer{flag(), flag(), flag(), flag()},
        spec::ByteLevel{}};
    return random.one_of(choices);
  };
  const auto pre_tokenizer = [&] {
    const spec::PreTokenizer choices[] = {
        spec::Whitespace{},
        spec::WhitespaceSplit{},
        spec::BertPreTokenizer{},
        spec::UnicodeScripts{},
        spec::ByteLevel{flag(), false, flag()},
        spec::Metaspace{mark, static_cast<Prepend>(random.below(3)), flag()},
        spec::Punctuation{behavior()},
        spec::Digits{flag()},
        spec::CharDelimiterSplit{flag() ? " " : "e"},
        spec::FixedLength{3},
        spec::Split{{" "}, behavior(), flag()}};
    return flag() ? random.one_of(choices)
                  : spec::Split{pattern(), flag() ? spec::Behavior::Isolated : behavior(), flag()};
  };
  const std::vector<std::string> words = {"the", "ain",    "of world", " morning",    "\n",
                                          "d\n", "\u53E3", "\uFF0C",   "\u043C\u043E"};

  // With WordLevel, a token's offsets are those of its piece. The other is cut inside pieces.
  const detail::Spec models[] = {spec_of(testing::fixture("pipelines/word-level")),
                                 spec_of(testing::fixture("pipelines/llama2"))};
  std::size_t with_cuts = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<AddedToken> tokens(random.below(4));
    for (AddedToken& token : tokens)
      token = {random.one_of(words), 0, false, flag(), random.below(4) == 0, flag(), flag()};
    detail::Spec made = with_tokens(random.one_of(models), tokens);
    made.normalizers.resize(random.below(3));
    std::generate(made.normalizers.begin(), made.normalizers.end(), normalizer);
    made.pre_tokenizers.resize(random.below(4));
    std::generate(made.pre_tokenizers.begin(), made.pre_tokenizers.end(), pre_tokenizer);
    const Result<Tokenizer> tokenizer = detail::build_tokenizer(made, detail::Keep::WhatRuns);
    const std::string text = random.prose(600, words);
    if (!tokenizer || !tokenizer->try_encode(text)) continue;

    CAPTURE(round, text);
    REQUIRE(in_chunks(*tokenizer, text, 1, true) == in_chunks(*tokenizer, text, text.size(), true));
    with_cuts += tokenizer->last_safe_cut(text) != 0 ? 1U : 0U;
  }
  CHECK(with_cuts > 100);
}

}  // namespace safe_cuts_test
