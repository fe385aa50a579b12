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

std::string cased(const std::string& ending, const std::string& unless = "") {
  const std::string upper = "[" + kUpper + unless + "]", lower = "[" + kLower + unless + "]";
  return kLead + upper + "*" + lower + "+" + ending + "|" + kLead + upper + "+" + lower + "*" +
         ending;
}

spec::Split split_on(const std::string& pattern, Syntax syntax = Syntax::Oniguruma) {
  return {{pattern, syntax}};
}

/// A text that earlier stages have cut into `ranges`. What follows it in memory must not count.
struct Sample {
  std::string text, beyond;
  std::vector<Range> ranges;
};

/// Half the samples are made of just a few fragments, so that rare ones meet in every order, and
/// of those half start near the end of a block.
Sample draw_sample(testing::RandomText& random) {
  // Han that is no plain letter, the edges of stretches of CharFlags, and what joins or leads.
  static const std::vector<std::string> kExtra = {
      "\u3007", "\u2E80", "\u3005", "\U00016FF0", "\u4DC0", "\u9FA6",
      "\uD7A3", "\u0416", "\u00FC", "\u0E01",     "\u2500", "\u00B2",
      "\u200C", "\r",     "A",      "b",          "'m",     "<|endoftext|>"};
  Sample sample{"", random.awkward(3), {}};
  const std::size_t most = random.below(2) == 0 ? 8 : random.below(10) != 0 ? 70 : 600;
  if (random.below(2) == 0) {
    sample.text = random.awkward(most, kExtra);
  } else {
    std::vector<std::string> few(2 + random.below(6));
    for (std::string& fragment : few)
      fragment = random.below(4) == 0 ? random.one_of(kExtra) : random.awkward(1);
    if (random.below(2) == 0) sample.text.assign(50 + random.below(14), '\n');
    for (std::size_t left = random.below(most); left > 0; --left) sample.text += random.one_of(few);
    // A run that is carried through whole blocks and registers.
    const std::string& repeated = random.one_of(few);
    for (std::size_t left = random.below(8) == 0 ? random.below(700) : 0;
         left > 0 && repeated.size() <= 4; --left)
      sample.text += repeated;
    for (std::size_t left = random.below(3); left > 0; --left) sample.text += random.one_of(few);
  }
  const bool is_cut = random.below(4) == 0;
  for (std::uint32_t begin = 0, at = 1; at <= sample.text.size(); ++at) {
    if (at < sample.text.size() &&
        (!is_cut || utf8::is_continuation(sample.text[at]) || random.below(9) != 0))
      continue;
    if (!is_cut || random.below(9) != 0) sample.ranges.push_back({begin, at});
    begin = at;
  }
  return sample;
}

std::vector<std::string> words_of(const Steps& steps, const Sample& sample) {
  Buffer<char> padded;
  append(padded, sample.text + sample.beyond);
  Pieces pieces;
  pieces.text = {view(padded).substr(0, sample.text.size())};
  pieces.ranges.append(sample.ranges.data(), sample.ranges.size());
  for (const auto& step : steps) {
    if (pieces.ranges.empty()) break;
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
                         const std::vector<spec::Split>& plain, int rounds = 1000) {
  const Steps fast = PreTokenizerMaker::make(stages, true).value().steps;
  REQUIRE(fast.size() == step_count);
  Steps slow;
  for (const spec::Split& stage : plain) {
    slow.emplace_back(new Split(compile(stage.pattern).value(), stage.behavior, stage.invert));
  }
  testing::RandomText random(to_u32(plain.back().pattern.text.size()));
  for (int round = 0; round < rounds; ++round) {
    const Sample sample = draw_sample(random);
    // A piece at a time, so that the engine has no other pieces to pass over.
    std::vector<std::string> expected;
    for (const Range piece : sample.ranges) {
      const Sample alone{sample.text.substr(piece.begin, piece.size()), "", {{0, piece.size()}}};
      for (std::string& word : words_of(slow, alone)) expected.push_back(std::move(word));
    }
    testing::with_each_simd_path([&] {
      if (words_of(fast, sample) == expected) return;
      INFO(plain.back().pattern.text);
      REQUIRE(words_of(fast, sample) == expected);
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
      split_on(R"([\p{Han}]+|)" + cased(kEndings + "?", R"(&&[^\p{Han}])") + R"(|\p{N}{1,3}|)" +
               kSymbols + R"([\r\n]*|)" + kSpaces),
      split_on(kEndings + "|" + kLead + R"((?:\p{L}\p{M}*(?: \p{L}\p{M}*)*)+|\p{N}|)" + kSymbols +
               R"([\r\n/]?|\s*[\r\n]|\s+(?!\S)|\s+)"),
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

TEST_CASE("scanners split as any mix of the known patterns' parts does") {
  const std::string not_han = R"(&&[^\p{Han}])";
  const std::string words[] = {kEndings + R"(| ?\p{L}+)", kEndings + "|" + kLead + R"(\p{L}+)",
                               kEndings + "|" + kLead + R"((?:\p{L}\p{M}*(?: \p{L}\p{M}*)*)+)",
                               cased(kEndings + "?"),
                               R"(\p{Han}+|)" + cased(kEndings + "?", not_han)};
  const std::string numbers[] = {R"(|\p{N}|)", R"(|\p{N}{1,3}|)", R"(|\p{N}+|)", R"(| ?\p{N}+|)"};
  const std::string tails[] = {"|", R"([\r\n]*|)", R"([\r\n/]*|)", R"([\r\n/]?|)"};
  const std::string spaces[] = {kSpaces, R"(\s+(?!\S)|\s+)", R"(\s++$|)" + kSpaces};
  const spec::Split digit = split_on(R"(\p{N})");
  testing::RandomText random(12);
  for (int mix = 0; mix < 40; ++mix) {
    std::string pattern = random.one_of(words);
    (pattern += random.one_of(numbers)) += kSymbols;
    pattern += random.one_of(tails);
    pattern += random.one_of(spaces);
    const spec::Split stage = split_on(pattern, Syntax::Tiktoken);
    REQUIRE(FamilyRecognizer::recognize(parse(stage.pattern).value()));
    check_against_regex({stage}, 1, {stage}, 60);
    const bool takes_digits =
        !starts_with(pattern, R"(\p{Han})") && pattern.find('$') == pattern.npos;
    if (mix % 4 == 0) check_against_regex({digit, stage}, takes_digits ? 1 : 2, {digit, stage}, 60);
  }
}

TEST_CASE("a pattern that only resembles a family gets no scanner") {
  const std::string start = kEndings + "|" + kLead + R"(\p{L}+|)",
                    end = "|" + kSymbols + R"([\r\n]*|)" + kSpaces;
  for (const std::string& pattern : {start + R"(\p{N}{1,2})" + end, start + R"(\p{N}{1,3}+)" + end,
                                     "'s|" + kLead + R"(\p{L}+|\p{N})" + end,
                                     start + R"(\p{N}|)" + kSymbols + R"([\r\n]*|\s++$|)" + kSpaces,
                                     kEndings + "|" + kLead + R"([\p{L}\p{M}]+|\p{N})" + end,
                                     R"(\p{Han}+|)" + cased("") + R"(|\p{N})" + end,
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

TEST_CASE("a scanner keeps only the matches of CLIP's pattern") {
  const spec::Split clip{
      {R"(<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+)",
       Syntax::Oniguruma},
      spec::Behavior::Removed,
      true};
  REQUIRE(FamilyRecognizer::recognize(parse(clip.pattern).value()));
  check_against_regex({clip}, 1, {clip});
}

TEST_CASE("splitting by class agrees with the regex engine") {
  const spec::Split spaces{{R"(\s)", Syntax::Oniguruma}, spec::Behavior::Removed};
  check_against_regex({spec::WhitespaceSplit{}}, 1, {spaces});
  check_against_regex({spec::BertPreTokenizer{}}, 1, {spaces, split_on(R"([\p{P}!-/:-@\[-`{-~])")});
  check_against_regex({split_on(R"(\p{L}+)")}, 1, {split_on(R"(\p{L}+)")});
  for (const char* led : {R"(\s?\p{L}+)", R"( ?[^\s.,]+)", R"([ a]?[a-z]+)"})
    check_against_regex({split_on(led)}, 1, {split_on(led)});
  const spec::Split groups = split_on(R"([a-z]+|\p{Han}+|\p{N}+|\s+|[A-Z]+|\p{P}+)"),
                    overlapping = split_on(R"([a-h]+|[a-z]+)"),
                    kept{{R"(\S+)", Syntax::Oniguruma}, spec::Behavior::Removed, true};
  for (const spec::Split& stage : {groups, overlapping, kept})
    check_against_regex({stage}, 1, {stage});
}

TEST_CASE("a pattern passes over the pieces that it cannot match") {
  for (const char* pattern :
       {"[0-9][0-9][0-9]", R"(\A\d{1,2}(?=\d{3}+\z))", R"(\s+$)", "(?=x)|$"}) {
    for (const spec::Split& stage :
         {split_on(pattern),
          spec::Split{{pattern, Syntax::Oniguruma}, spec::Behavior::Removed, true}})
      check_against_regex({stage}, 1, {stage});
  }
}

}  // namespace scanner_test
