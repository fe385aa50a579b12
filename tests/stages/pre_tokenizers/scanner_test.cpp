#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/detail/stages/pre_tokenizers/make_pre_tokenizers.hpp"

namespace scanner_test {

using namespace tokload::detail;
using Steps = std::vector<std::unique_ptr<const PreTokenizer>>;
using Syntax = spec::Pattern::Syntax;

const std::string kEndings = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
const std::string kSpaces = R"(\s*[\r\n]+|\s+(?!\S)|\s+)";
const std::string kLead = R"([^\r\n\p{L}\p{N}]?)";
const std::string kUpper = R"([\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}])",
                  kLower = R"([\p{Ll}\p{Lm}\p{Lo}\p{M}])";
const std::string kSymbols = R"( ?[^\s\p{L}\p{N}]+)";
const std::string kDeepSeek =
    R"([!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|)" +
    kSpaces;

std::string cased(const std::string& ending) {
  return kLead + kUpper + "*" + kLower + "+" + ending + "|" + kLead + kUpper + "+" + kLower + "*" +
         ending;
}

spec::Split split_on(const std::string& pattern, Syntax syntax = Syntax::Oniguruma) {
  return {{pattern, syntax}};
}

std::vector<std::string> words_of(const Steps& steps, const std::string& text) {
  Buffer<char> padded;
  append(padded, text);
  Pieces pieces;
  pieces.text = {view(padded)};
  if (!text.empty()) pieces.ranges.push_back({0, pieces.text.size()});
  for (const auto& step : steps) {
    Buffer<Range> out;
    if (const tokload::Status status = step->split(pieces, out); !status)
      FAIL(status.error().what());
    pieces.ranges.swap(out);
  }
  std::vector<std::string> words;
  for (const Range range : pieces.ranges) words.emplace_back(pieces.text[range]);
  return words;
}

/// The stages must become `step_count` steps that split as the regex engine does on `plain`.
void check_against_regex(const std::vector<spec::PreTokenizer>& stages, std::size_t step_count,
                         const std::vector<spec::Split>& plain) {
  const Steps fast = PreTokenizerMaker::make(stages, true).value().steps;
  REQUIRE(fast.size() == step_count);
  Steps slow;
  for (const spec::Split& stage : plain) {
    slow.emplace_back(new Split(compile(stage.pattern).value(), stage.behavior, stage.invert));
  }
  testing::RandomText random(11);
  for (int round = 0; round < 700; ++round) {
    const std::string text = random.awkward(round % 2 == 0 ? 6 : 70);
    const std::vector<std::string> expected = words_of(slow, text);
    testing::with_each_simd_path([&] {
      if (words_of(fast, text) == expected) return;
      INFO(plain.back().pattern.text);
      REQUIRE(words_of(fast, text) == expected);
    });
  }
}

TEST_CASE("scanners split as their patterns do") {
  const std::vector<spec::Split> families = {
      split_on(std::string(kGpt2Pattern)),
      split_on(kEndings + "|" + kLead + R"(\p{L}+|\p{N}{1,3}|)" + kSymbols + R"([\r\n]*|)" +
               kSpaces),
      split_on(kEndings + "|" + kLead + R"([\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*|)" +
               kSpaces),
      split_on("'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE])|" + kLead +
               R"(\p{L}+|\p{N}+| ?[^\s\p{L}\p{N}\r\n]+|)" + kSpaces),
      split_on(R"( ?\p{L}+|\p{N}|)" + kSymbols + R"([\r\n/]*|\s+(?!\S)|\s+)"),
      split_on(cased(kEndings + "?") + R"(|\p{N}{1,3}|)" + kSymbols + R"([\r\n/]*|)" + kSpaces),
      split_on(cased("") + R"(|\p{N}|)" + kSymbols + R"([\r\n/]*|)" + kSpaces),
      split_on(kDeepSeek),
      split_on(
          R"('(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s)",
          Syntax::Tiktoken),
      split_on(R"('(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s)",
               Syntax::Tiktoken)};
  for (const spec::Split& family : families) {
    INFO(family.pattern.text);
    REQUIRE(FamilyRecognizer::recognize(parse(family.pattern).value()));
    check_against_regex({family}, 1, {family});
  }
}

TEST_CASE("a pattern that only resembles a family gets no scanner") {
  const std::string start = kEndings + "|" + kLead + R"(\p{L}+|)",
                    end = "|" + kSymbols + R"([\r\n]*|)" + kSpaces;
  for (const std::string& pattern : {start + R"(\p{N}{1,2})" + end, start + R"(\p{N}{1,3}+)" + end,
                                     "'s|" + kLead + R"(\p{L}+|\p{N})" + end,
                                     start + R"(\p{N}|)" + kSymbols + R"([\r\n]*|\s++$|)" + kSpaces,
                                     kEndings + "|" + kLead + R"([\p{L}\p{M}]+|\p{N})" + end,
                                     kEndings + "|" + cased("") + R"(|\p{N})" + end}) {
    INFO(pattern);
    CHECK_FALSE(FamilyRecognizer::recognize(parse({pattern, Syntax::Oniguruma}).value()));
  }
}

TEST_CASE("a scanner takes over the stages that cut out digits and CJK before it") {
  const spec::Split three = split_on(R"(\p{N}{1,3})"),
                    cjk = split_on("[\u4E00-\u9FA5\u3040-\u30FF]+");
  check_against_regex({three, cjk, split_on(kDeepSeek)}, 1, {three, cjk, split_on(kDeepSeek)});
  check_against_regex({spec::Digits{true}, spec::ByteLevel{}}, 1,
                      {split_on("[\\p{N}\U00011DE0]"), split_on(std::string(kGpt2Pattern))});
}

TEST_CASE("splitting by class agrees with the regex engine") {
  const spec::Split spaces{{R"(\s)", Syntax::Oniguruma}, spec::Behavior::Removed};
  check_against_regex({spec::WhitespaceSplit{}}, 1, {spaces});
  check_against_regex({spec::BertPreTokenizer{}}, 1, {spaces, split_on(R"([\p{P}!-/:-@\[-`{-~])")});
  check_against_regex({split_on(R"(\p{L}+)")}, 1, {split_on(R"(\p{L}+)")});
}

}  // namespace scanner_test
