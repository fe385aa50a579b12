// How a missing split pattern, normalizer or special token is supplied or recovered.
#include <set>

#include "load/loading.hpp"

#include "random_text.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/support/json_writer.hpp"

namespace split_pattern_test {

using namespace testing;
using namespace tokload;

/// vocab.json and merges.txt with every byte, and a token for each prefix of `words`.
Files vocabulary_of(const std::vector<std::string>& words) {
  const auto spell = [](const std::string& bytes) {
    detail::Buffer<char> spelling;
    detail::spell_bytes(bytes, spelling);
    return std::string(view(spelling));
  };
  std::string vocab, merges;
  std::set<std::string> seen;
  const auto add = [&](const std::string& token) {
    if (!seen.insert(token).second) return false;
    detail::append_json_string(vocab += vocab.empty() ? "{" : ",", spell(token));
    vocab += ":" + std::to_string(seen.size() - 1);
    return true;
  };
  for (int byte = 0; byte < 256; ++byte) add({static_cast<char>(byte)});
  for (const std::string& word : words) {
    for (std::size_t size = 1; size < word.size(); ++size) {
      if (add(word.substr(0, size + 1)))
        merges += spell(word.substr(0, size)) + " " + spell({word[size]}) + "\n";
    }
  }
  return {{"vocab.json", vocab + "}"}, {"merges.txt", merges}};
}

TEST_CASE("tokens decide a pattern only if they rule the others out") {
  const auto decides = [](const std::vector<std::string>& words, const std::string& name) {
    return has_note(load(vocabulary_of(words)).value(), "split pattern is " + name + ":");
  };
  CHECK(decides({" 2024"}, "gpt-2"));
  CHECK(decides({"\n  ", " ("}, "starcoder"));
  CHECK(decides({".getName", "12"}, "dbrx"));
  CHECK(decides({".getName"}, "stablelm2"));
  CHECK(decides({";\n/", "12"}, "minimax-m2"));
  CHECK(decides({";\n/"}, "tekken"));
  check_refusal(load(vocabulary_of({" the"})), {"several patterns", "LoadOptions::pattern"});
  check_remedy(load(vocabulary_of({" the"})), Remedy::GivePattern);
  check_refusal(load(vocabulary_of({"of the"})), {"no usual pattern", "LoadOptions::pattern"});
}

TEST_CASE("a config names the pattern unless many tokens contradict it") {
  std::vector<std::string> words = {".getName", "12"};
  const auto load_as_gpt2 = [&] {
    Files files = vocabulary_of(words);
    files["config.json"] = R"({"model_type": "gpt2"})";
    return load(files).value();
  };
  CHECK(has_note(load_as_gpt2(), "split pattern is gpt-2:"));
  for (int at = 0; at < 1300; ++at) {
    words.push_back(
        {".("[at % 2], static_cast<char>('a' + at / 2 % 26), static_cast<char>('a' + at / 52)});
  }
  CHECK(has_note(load_as_gpt2(), "split pattern is dbrx:"));
}

TEST_CASE("load options supply a pattern and a normalizer") {
  const Files files = vocabulary_of({"a b", "\xC3\xA9"});  // "a " is 256, "a b" 257, U+00E9 258.
  CHECK(load(files, with_pattern("gpt-2")).value().encode("a b") == Ids{'a', ' ', 'b'});
  CHECK(load(files, with_pattern("[^,]+")).value().encode("a b,a") == Ids{257, ',', 'a'});
  check_refusal(load(files, with_pattern("gpt2")), {"no split pattern is named \"gpt2\""});
  check_refusal(load(files, with_pattern("(a")), {"\"(a\""});

  LoadOptions options = with_pattern("qwen2");
  CHECK(load(files, options).value().encode("e\xCC\x81") == Ids{258});
  options.normalizer = "none";
  CHECK(load(files, options).value().encode("e\xCC\x81") == Ids{'e', 0xCC, 0x81});
  options.normalizer = "nfx";
  check_refusal(load(files, options), {"\"nfx\""});

  options.normalizer.clear();
  options.special_tokens = {{"<a>", 300}, {"<b>"}};
  options.model_vocab_size = 320;
  const Tokenizer tokenizer = load(files, options).value();
  CHECK(tokenizer.encode("<b><a>") == Ids{301, 300});
  CHECK(tokenizer.info().model_vocab_size == 320);
}

TEST_CASE("a bare vocab.json gets its own split pattern, or is refused", "[real]") {
  std::string refused;
  for (const char* name : {"clip", "deepseek-v3", "falcon", "gpt-oss", "gpt2", "granite-code",
                           "llama3", "mistral-nemo", "modernbert", "nougat", "olmo2",
                           "pleias-monad", "qwen3", "qwen3.5", "roberta", "trinity", "whisper"}) {
    CAPTURE(name);
    const std::string json = read_file(real_data() / "models" / name / "tokenizer.json");
    const detail::JsonDocument document = detail::parse_json(json).value();
    std::string vocab, merges = "#version: 0.2\n";
    for (const detail::Json& token : document["model"]["vocab"]) {
      detail::append_json_string(vocab += vocab.empty() ? "{" : ",", token.key());
      (vocab += ":") += token.text();
    }
    for (const detail::Json& merge : document["model"]["merges"]) {
      merges += merge.is_string()
                    ? detail::concat({merge.text(), "\n"})
                    : detail::concat({merge.at(0).text(), " ", merge.at(1).text(), "\n"});
    }
    const auto bare = load({{"vocab.json", vocab + "}"}, {"merges.txt", merges}});
    if (!bare) {
      check_remedy(bare, Remedy::GivePattern);
      (refused += " ") += name;
      continue;
    }
    const Tokenizer whole = Tokenizer::try_load_memory(json).value();
    RandomText random(5);
    int compared = 0;
    for (int round = 0; round < 2000; ++round) {
      const std::string text = random.awkward(8);
      CAPTURE(text);
      const Ids wanted = plain_ids(whole, text);
      // The bare files do not say what becomes of a byte that they lack.
      if (std::count(wanted.begin(), wanted.end(), whole.info().roles.unk) != 0) continue;
      REQUIRE(plain_ids(*bare, text) == wanted);
      ++compared;
    }
    CHECK(compared >= 500);
  }
  CHECK(refused == " modernbert nougat trinity");
}

}  // namespace split_pattern_test
