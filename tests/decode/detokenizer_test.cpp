#include <atomic>
#include <numeric>
#include <thread>

#include "stages/decoders/recorded_chains.hpp"
#include "testing.hpp"

#if !defined(_WIN32)
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace detokenizer_test {

using namespace recorded_chains;

const std::string kMark(utf8::kSpaceMark);

TEST_CASE("every published chain decodes by table") {
  for (const Chain& chain : fixture().chains) {
    CAPTURE(chain.name);
    if (!chain.name.empty()) CHECK(detokenizer_of(chain.stages).table().is_usable());
  }
}

TEST_CASE("the table gives what the chain gives") {
  std::mt19937 random(1);
  std::size_t index = 0;
  for (const DecoderList& stages : chains_to_try(random, 300)) {
    const Decoding detokenizer = detokenizer_of(stages);
    for (int round = ++index < 15 ? 1000 : 100; round != 0; --round) {
      const Ids ids = random_ids(random);
      const DecodeOptions options{random() % 2 == 0, false, random() % 4 == 0, random() % 4 == 0};
      const BadBytes bad_bytes = options.raw_bytes ? BadBytes::Kept : BadBytes::AsReference;
      const std::string plain = decode_plainly(detokenizer, ids, options, bad_bytes);
      CAPTURE(index, ids, options.skip_special, options.raw_bytes, options.continues);
      REQUIRE(detokenizer.decode(ids, options).value() == plain);
    }
  }
}

TEST_CASE("a long text decodes as its parts do") {
  const Ids phrase = ids_of({kMark + "a", "<0xC3>", "<0x96>", kMark + "internationalization"});
  Ids ids;
  std::string text;
  for (int i = 0; i < 17000; ++i) {
    ids.insert(ids.end(), phrase.begin(), phrase.end());
    text += " a\xC3\x96 internationalization";
  }
  const Decoding llama = detokenizer_like("llama");
  CHECK(llama.decode(ids, {}).value() == text.substr(1));
  CHECK(decode_plainly(llama, ids, {}, BadBytes::AsReference) == text.substr(1));
}

TEST_CASE("decode_into writes the text that fits, and nothing else") {
  const Decoding t5 = detokenizer_like("t5");
  const Ids ids = ids_of({kMark + "a", kMark + "internationalization", "."});
  const std::string text = "a internationalization.";
  for (std::size_t size = 0; size < 40; ++size) {
    std::string buffer(60, '#');
    CHECK(t5.decode_into(ids, {buffer.data(), size}, {}).value() == text.size());
    CHECK(buffer == text.substr(0, size) + std::string(60 - std::min(size, text.size()), '#'));
  }
  CHECK(t5.decode_into(ids, {}, {}).value() == text.size());
}

TEST_CASE("holes and padding decode to nothing, and other ids are errors") {
  Spec spec = fixture().spec;
  const auto hole = static_cast<TokenId>(spec.vocab_size());
  spec.added_tokens.push_back({"late", hole + 1});
  const TokenId a = spec.vocabulary.find("a");
  for (const DecoderList& stages :
       {DecoderList{spec::JoinWithSpaces{}},
        DecoderList{spec::CtcDecoder{"<pad>", "|"}, spec::JoinWithSpaces{}}}) {
    spec.decoders = stages;
    const Decoding detokenizer = Decoding(spec, spec.added_tokens);
    CHECK(detokenizer.decode({hole, a, hole + 9, hole + 1, hole}, {}).value() == "a late");
    for (const TokenId bad : {hole + 10, -1}) {
      const Result<std::string> result = detokenizer.decode({a, bad, a}, {});
      REQUIRE(!result);
      CHECK(result.error().code() == ErrorCode::InvalidArgument);
      CHECK(testing::contains(result.error().what(), std::to_string(bad)));
    }
  }
}

TEST_CASE("decoding options") {
  const Decoding llama = detokenizer_like("llama");
  DecodeOptions options;
  SECTION("continues") {
    options.continues = true;
    CHECK(llama.decode(ids_of({kMark + "a"}), options).value() == " a");
  }
  SECTION("raw_bytes") {
    options.raw_bytes = true;
    CHECK(llama.decode(ids_of({"<0x61>", "<0xE2>", "b"}), options).value() == "a\xE2\x62");
  }
  SECTION("clean_up_spaces") {
    options.clean_up_spaces = true;
    const Ids ids = ids_of({"a", "do not", "n't", "'", "b", "'s", "."});
    CHECK(detokenizer_like("none").decode(ids, options).value() == "a do notn't'b's.");
  }
}

TEST_CASE("SentencePiece's control pieces are their text unless skipped") {
  const Ids ids = ids_of({"<s>", kMark + "a", "</s>"});
  CHECK(detokenizer_like("sentencepiece").decode(ids, {}).value() == "<s> a</s>");
}

TEST_CASE("token bytes are what a token adds in the middle of a text") {
  const auto bytes = [](std::string_view name, std::string_view spelling) {
    return std::string(detokenizer_like(name).token_bytes()[to_u32(ids_of({spelling})[0])]);
  };
  for (const char* name : {"llama", "gemma", "chatglm3", "llm-jp", "sentencepiece"}) {
    CHECK(bytes(name, kMark + "a") == " a");
    CHECK(bytes(name, "<0xE2>") == "\xE2");
  }
  CHECK(bytes("gpt2", "\xC3\xA2") == "\xE2");
  CHECK(bytes("bert", "a") == " a");
  CHECK(bytes("bert", "##a") == "a");
  CHECK(bytes("clip", "a</w>") == "a ");
}

TEST_CASE("an added token decodes as it is given, and not as the Spec spells it") {
  Spec spec = fixture().spec;
  spec.decoders = {spec::ByteLevel{}};
  std::vector<AddedToken> added = spec.added_tokens;
  added[0].content = "<S>";
  CHECK(Decoding(spec, added).decode({added[0].id}, {}).value() == "<S>");
}

TEST_CASE("which chains strip a prefix space") {
  for (const char* name : {"llama", "t5", "chatglm3", "llm-jp", "sentencepiece", "bert"}) {
    CHECK(detokenizer_like(name).strips_prefix_space());
  }
  for (const char* name : {"gpt2", "gemma", "gpt1"}) {
    CHECK(!detokenizer_like(name).strips_prefix_space());
  }
}

TEST_CASE("threads may race to the first decode", "[threads]") {
  const Decoding llama = detokenizer_like("llama");
  std::mt19937 random(2);
  std::vector<Ids> inputs(300);
  std::vector<std::string> expected;
  for (Ids& ids : inputs) {
    ids = random_ids(random);
    expected.push_back(decode_plainly(llama, ids, {}, BadBytes::AsReference));
  }
  std::vector<std::vector<std::string>> texts(8);
  std::vector<std::thread> threads;
  for (std::vector<std::string>& own : texts) {
    threads.emplace_back([&] {
      for (const Ids& ids : inputs) own.push_back(*llama.decode(ids, {}));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::vector<std::string>& own : texts) CHECK(own == expected);
}

#if !defined(_WIN32)
TEST_CASE("the child of a fork decodes, although a thread was filling the table", "[threads]") {
  constexpr std::size_t kTokens = 50000, kAtOnce = 500;
  Spec spec;
  StringsBuilder spellings;
  for (std::size_t id = 0; id < kTokens; ++id) spellings.push_back(std::to_string(id));
  spec.vocabulary.index = StringIndex(std::move(spellings).finish());
  spec.vocabulary.kinds = Buffer<TokenKind>(kTokens, TokenKind::Normal);
  spec.model_vocab_size = kTokens;
  spec.decoders = {spec::ByteLevel{}};
  Ids ids(kTokens);
  std::iota(ids.begin(), ids.end(), 0);

  for (int round = 0; round < 5; ++round) {
    const Decoding decoding(spec, {});
    std::atomic<std::size_t> done{0};
    std::atomic<bool> has_forked{false};
    // It allocates only at first, as a sanitizer's heap has locks of its own.
    std::thread filler([&] {
      for (; done < kTokens; done += kAtOnce)
        (void)decoding.decode_into({&ids[done], kAtOnce}, {}, {});
      while (!has_forked) std::this_thread::yield();
    });
    while (done < 10 * kAtOnce) std::this_thread::yield();
    const pid_t child = ::fork();
    if (child == 0) {
      ::alarm(600);
      ::_exit(*decoding.decode(Ids{7, 49999, 8}, {}) == "7499998" ? 0 : 1);
    }
    has_forked = true;
    filler.join();
    int status = -1;
    REQUIRE(::waitpid(child, &status, 0) == child);
    REQUIRE(status == 0);
  }
}
#endif

}  // namespace detokenizer_test
