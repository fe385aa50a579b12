// How a missing split pattern, normalizer or special token is supplied or recovered.
#include <set>

#include "load/loading.hpp"
#include "tokload/detail/load/families/byte_level.hpp"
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

TEST_CASE("every pre name is listed once, and builds") {
  std::set<std::string_view> seen;
  const Gguf gguf = Gguf::of_case("gguf-unknown-pre-tokenizer");
  for (const detail::pre::Row& row : detail::pre::kRows) {
    for (std::string_view names = row.names; !names.empty();)
      CHECK(seen.insert(detail::take_word(names)).second);
    CAPTURE(row.names);
    const Tokenizer tokenizer = gguf.load(with_pattern(std::string(row.name()))).value();
    if (row.has(detail::pre::kSpaceMarks | detail::pre::kPlainText | detail::pre::kEndSuffix))
      continue;
    const std::string text = "It's 1234567 \xE6\xB8\xAF  miles,\r\n  friend! ";
    DecodeOptions plain;
    plain.skip_special = true;
    CHECK(tokenizer.decode(tokenizer.encode(text), plain) == text);
  }
  for (const auto& known : detail::families::kKnown) CHECK(seen.count(known.family->pre) == 1);
  for (const auto* family : detail::families::kNamedByConfig) CHECK(seen.count(family->pre) == 1);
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
  check_refusal(load(vocabulary_of({" the"})), {"several patterns", "--pattern"});
  check_refusal(load(vocabulary_of({"of the"})), {"no usual pattern", "--pattern"});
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

TEST_CASE("the tokenizer.json beside a file supplies its pattern") {
  const TemporaryFolder folder;
  folder.write("tokenizer.json", files_of("seed-merges-strings").at("tokenizer.json"));
  const auto loaded = Tokenizer::try_load(
      folder.write("m.gguf", Gguf::of_case("gguf-missing-pre-tokenizer").bytes()));
  check_ids(loaded, "seed-merges-strings");
  CHECK(has_note(*loaded, "supplies the split pattern"));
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

}  // namespace split_pattern_test
