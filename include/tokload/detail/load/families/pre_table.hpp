// What each name in a GGUF's tokenizer.ggml.pre stands for. The same names serve as values of
// LoadOptions::pattern. Where the tokenizer that a name was made for is known to differ from
// llama.cpp's rendering of it, the row follows the tokenizer.
#pragma once

#include <cstdint>
#include <string_view>

#include "tokload/detail/load/common/lists.hpp"
#include "tokload/detail/spec/pattern.hpp"

namespace tokload::TOKLOAD_DETAIL::pre {

enum class Op : std::uint8_t {
  End,
  // Normalizers.
  Nfc,
  Lowercase,
  Erase,    ///< Deletes each match.
  ToSpace,  ///< Replaces each match with a space.
  // Pre-tokenizers.
  Split,
  SplitAsTiktoken,  ///< Split, in tiktoken's syntax.
  KeepMatches,      ///< Split, dropping the text between matches.
  Digits,
  DigitRuns,
  Punctuation,
  PunctuationRuns,
  Gpt2,  ///< ByteLevel with its own pattern.
  Metaspace,
};

struct Step {
  Op op = Op::End;
  /// For a stage that takes no pattern, one that cuts a text in the same places.
  std::string_view pattern;

  constexpr Step() = default;
  constexpr Step(const char* split_pattern) : op(Op::Split), pattern(split_pattern) {}
  constexpr Step(Op step_op, std::string_view step_pattern = {})
      : op(step_op), pattern(step_pattern) {}
};

using Traits = std::uint8_t;
inline constexpr Traits kWholeWords = 1;  ///< BPE's ignore_merges.
inline constexpr Traits kAddsBos = 2;     ///< Unless the file says otherwise.
inline constexpr Traits kAddsSep = 4;     ///< Likewise.
inline constexpr Traits kSpaceMarks = 8;  ///< Tokens are text with U+2581 for a space, not bytes.
inline constexpr Traits kPlainText = 16;  ///< Tokens are text as it is.
inline constexpr Traits kEndSuffix = 32;  ///< The last token of a word ends in "</w>".
inline constexpr Traits kOwnName = 64;    ///< llama.cpp does not know the name.

struct Row {
  Words names;
  Traits traits;
  Step steps[6];

  [[nodiscard]] constexpr bool has(Traits trait) const { return (traits & trait) != 0; }
  [[nodiscard]] std::string_view name() const { return names.first(); }
};

// clang-format off
#define TOKLOAD_ENDINGS R"((?i:'s|'t|'re|'ve|'m|'ll|'d))"
#define TOKLOAD_LEAD    R"([^\r\n\p{L}\p{N}]?)"
#define TOKLOAD_OTHER   R"( ?[^\s\p{L}\p{N}]+)"
#define TOKLOAD_SPACES  R"(\s*[\r\n]+|\s+(?!\S)|\s+)"
#define TOKLOAD_CJK     R"(\x{4E00}-\x{9FA5}\x{3040}-\x{309F}\x{30A0}-\x{30FF})"
#define TOKLOAD_LLAMA3(letters, digits) \
  TOKLOAD_ENDINGS "|" TOKLOAD_LEAD letters "|" digits "|" TOKLOAD_OTHER R"([\r\n]*|)"
#define TOKLOAD_CASED_WORDS(unless, ending)                                                   \
  TOKLOAD_LEAD R"([\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M})" unless R"(]*[\p{Ll}\p{Lm}\p{Lo}\p{M})" unless \
  "]+" ending "|"                                                                             \
  TOKLOAD_LEAD R"([\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M})" unless R"(]+[\p{Ll}\p{Lm}\p{Lo}\p{M})" unless \
  "]*" ending "|"
#define TOKLOAD_O200K(ending, digits) \
  TOKLOAD_CASED_WORDS("", ending) digits "|" TOKLOAD_OTHER R"([\r\n/]*|)" TOKLOAD_SPACES
#define TOKLOAD_DEEPSEEK_WORDS                                                       \
  R"re([!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|)re"                          \
  R"([^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+)"
#define TOKLOAD_THOUSANDS R"(\p{N}{1,3}(?=(?:\p{N}{3})*(?!\p{N})))"

inline constexpr Step kGpt2{Op::Gpt2, kGpt2Pattern};
inline constexpr Step kDigits{Op::Digits, R"(\p{N})"};
inline constexpr Step kDigitRuns{Op::DigitRuns, R"(\p{N}+)"};
inline constexpr Step kPunctuation{Op::Punctuation, R"([\p{P}$+<=>^`|~])"};
inline constexpr Step kPunctuationRuns{Op::PunctuationRuns, R"([\p{P}$+<=>^`|~]+)"};
inline constexpr Step kSqueeze{Op::ToSpace, R"(\s+)"};
inline constexpr Step kThreeDigits = R"(\p{N}{1,3})";
inline constexpr Step kCjkRuns = "[" TOKLOAD_CJK "]+";
inline constexpr Step kLineBreaks = R"([\r\n])";
inline constexpr Step kLlama3 = TOKLOAD_LLAMA3(R"(\p{L}+)", R"(\p{N}{1,3})") TOKLOAD_SPACES;
inline constexpr Step kQwen2 = TOKLOAD_LLAMA3(R"(\p{L}+)", R"(\p{N})") TOKLOAD_SPACES;
inline constexpr Step kO200k = TOKLOAD_O200K(TOKLOAD_ENDINGS "?", R"(\p{N}{1,3})");
inline constexpr Step kTekken = TOKLOAD_O200K("", R"(\p{N})");
inline constexpr Step kDeepSeek3 = TOKLOAD_DEEPSEEK_WORDS R"([\r\n]*|)" TOKLOAD_SPACES;
inline constexpr Step kDeepSeekScripts = R"([\x{4E00}-\x{9FA5}\x{0800}-\x{4E00}\x{AC00}-\x{D7FF}]+)";
inline constexpr Step kBloom = R"( ?[^(\s|[.,!?\x{2026}\x{3002}\x{FF0C}\x{3001}\x{0964}\x{06D4}\x{060C}])]+)";
inline constexpr Step kDeepSeekLetters =
    R"(\s?[A-Za-z\x{B5}\x{C0}-\x{D6}\x{D8}-\x{F6}\x{F8}-\x{1BA}\x{1BC}-\x{1BF}\x{1C4}-\x{293})"
    R"(\x{295}-\x{2AF}\x{370}-\x{373}\x{376}\x{377}\x{37B}-\x{37D}\x{37F}\x{386}\x{388}-\x{38A})"
    R"(\x{38C}\x{38E}-\x{3A1}\x{3A3}-\x{3F5}\x{3F7}-\x{481}\x{48A}-\x{52F}\x{531}-\x{556})"
    R"(\x{10A0}-\x{10C5}\x{13A0}-\x{13F5}\x{13F8}-\x{13FD}\x{1C90}-\x{1CBA}\x{1CBD}-\x{1CBF})"
    R"(\x{1D00}-\x{1D2B}\x{1D6B}-\x{1D77}\x{1D79}-\x{1D9A}\x{1E00}-\x{1F15}\x{1F18}-\x{1F1D})"
    R"(\x{1F20}-\x{1F45}\x{1F48}-\x{1F4D}\x{1F50}-\x{1F57}\x{1F59}\x{1F5B}\x{1F5D}\x{1F5F}-)"
    R"(\x{1F7D}\x{1F80}-\x{1FB4}\x{1FB6}-\x{1FBC}\x{1FBE}\x{1FC2}-\x{1FC4}\x{1FC6}-\x{1FCC})"
    R"(\x{1FD0}-\x{1FD3}\x{1FD6}-\x{1FDB}\x{1FE0}-\x{1FEC}\x{1FF2}-\x{1FF4}\x{1FF6}-\x{1FFC})"
    R"(\x{2102}\x{2107}\x{210A}-\x{2113}\x{2115}\x{2119}-\x{211D}\x{2124}\x{2126}\x{2128})"
    R"(\x{212A}-\x{212D}\x{212F}-\x{2134}\x{2139}\x{213C}-\x{213F}\x{2145}-\x{2149}\x{214E})"
    R"(\x{2183}\x{2184}\x{2C00}-\x{2C7B}\x{2C7E}-\x{2CE4}\x{2CEB}-\x{2CEE}\x{2CF2}\x{2CF3})"
    R"(\x{A640}-\x{A66D}\x{A680}-\x{A69B}\x{A722}-\x{A76F}\x{A771}-\x{A787}\x{A78B}-\x{A78E})"
    R"(\x{AB70}-\x{ABBF}\x{FB00}-\x{FB06}\x{FB13}-\x{FB17}\x{FF21}-\x{FF3A}\x{FF41}-\x{FF5A})"
    R"(\x{10400}-\x{1044F}\x{104B0}-\x{104D3}\x{104D8}-\x{104FB}\x{10C80}-\x{10CB2}\x{10CC0}-)"
    R"(\x{10CF2}\x{118A0}-\x{118DF}\x{1E900}-\x{1E943}]+)";

inline constexpr Row kRows[] = {
    {"gpt-2 phi-2 jina-es jina-de jina-v2-es jina-v2-de a.x-4.0 mellum "
     "exaone4 jais trillion granite-docling", 0, {kGpt2}},
    {"roberta-bpe jina-v1-en jina-v2-code", kAddsBos | kAddsSep, {kGpt2}},
    {"mpt olmo modern-bert", 0, {Op::Nfc, kGpt2}},
    {"starcoder refact command-r smollm codeshell exaone minerva-7b "
     "mellum2", 0, {kDigits, kGpt2}},
    {"falcon", 0, {kPunctuationRuns, kGpt2, kDigitRuns, "[0-9][0-9][0-9]"}},
    {"default", 0, {R"([\p{P}$+<=>^~|]+)", {Op::Split, kGpt2Pattern}, kDigitRuns, "[0-9][0-9][0-9]"}},
    {"chameleon", kAddsBos,
     {"<sentinel:[0-9]+>", "(IMGIMG)((A|B|C|D|E|F|G|H|I){1,4})Z", R"(([\t\n]|    |  ))", kDigits,
      kPunctuation, kGpt2}},

    {"llama-bpe llama3 llama-v3 falcon3 falcon-h1 midm-2.0 lfm2 "
     "jina-v5-nano",
     kWholeWords | kAddsBos, {kLlama3}},
    {"glm4 glm5", kWholeWords, {kLlama3}},
    {"dbrx smaug-bpe chatglm-bpe", 0, {kLlama3}},
    {"qwen2 deepseek-r1-qwen f2llmv2", 0, {Op::Nfc, kQwen2}},
    {"stablelm2 megrez hunyuan grok-2 solar-open kormo domyn-edge",
     0, {kQwen2}},
    {"laguna", 0, {R"([^\n]+|[\n]+)", kQwen2}},
    {"qwen35", 0,
     {Op::Nfc, TOKLOAD_ENDINGS "|" TOKLOAD_LEAD
      R"([\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*|)" TOKLOAD_SPACES}},
    {"minicpm5", kWholeWords,
     {kThreeDigits, TOKLOAD_LLAMA3(R"(\p{L}+)", R"(\p{N}+)") TOKLOAD_SPACES}},
    {"k2-horizon", 0,
     {TOKLOAD_LLAMA3(R"([\p{L}\p{M}\x{200C}\x{200D}]+)", R"(\p{N}{1,3})") TOKLOAD_SPACES}},
    {"jais-2", 0,
     {TOKLOAD_LLAMA3(R"(\p{L}+)", R"(\p{N}{1,3})")
      R"(\s*[\r\n]+|\s{512}(?!\S)|\s{256}(?!\S)|\s{128}(?!\S)|\s{64}(?!\S)|\s{32}(?!\S)|)"
      R"(\s{16}(?!\S)|\s{8}(?!\S)|\s{4}(?!\S)|\s{1,2}(?!\S)|\s{1})"}},
    {"ufakzeka", 0, {TOKLOAD_LEAD R"(\p{L}+|\p{N}|)" TOKLOAD_OTHER R"([\r\n]*|)" TOKLOAD_SPACES}},
    {"seed-coder", 0,
     {TOKLOAD_ENDINGS "|" TOKLOAD_LEAD R"(\p{L}+|\p{N}{1}| ?[^\s\p{L}\p{N}\r\n]+|)" TOKLOAD_SPACES}},
    {"bailingmoe bailingmoe2 llada-moe", 0,
     {R"('(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]++[\r\n]*|)"
      R"(\s*[\r\n]|\s+(?!\S)|\s+)"}},
    {"exaone-moe", 0,
     {TOKLOAD_ENDINGS "|" TOKLOAD_LEAD R"((?:\p{L}\p{M}*(?: \p{L}\p{M}*)*)+|\p{N}|)" TOKLOAD_OTHER
      R"([\r\n/]?|\s*[\r\n]|\s+(?!\S)|\s+)"}},

    {"gpt-4o llama4 inkling2 granite-embed-multi-97m", kWholeWords, {kO200k}},
    {"minimax-m2 kanana2 talkie gigachat", 0, {kO200k}},
    {"tiny_aya cohere2moe", 0, {R"(\d{1,3}(?=(?:\d{3})*\b))", kO200k}},
    {"tekken pixtral", kWholeWords | kAddsBos, {kTekken}},
    {"nemotron-3.5-embed", kWholeWords | kAddsBos, {{Op::Erase, R"((?<=[\[<])\x{200C})"},
     kTekken}},
    {"tekken-num3",
     kWholeWords | kAddsBos, {TOKLOAD_O200K("", TOKLOAD_THOUSANDS R"(|\p{N}{1,2})")}},
    {"kimi-k2", kWholeWords,
     {R"([\p{Han}]+|)" TOKLOAD_CASED_WORDS(R"(&&[^\p{Han}])", TOKLOAD_ENDINGS "?")
      R"(\p{N}{1,3}|)" TOKLOAD_OTHER R"([\r\n]*|)" TOKLOAD_SPACES}},
    {"youtu", kWholeWords,
     {R"([\x{AC00}-\x{D7A3}\x{3131}-\x{318E}]+|[\x{FF01}\x{2026}\x{201C}\x{201D}\x{2018}\x{2019}\x{2014}\x{FF1A}\x{FF1B})"
      R"(\x{FF0C}\x{3001}-\x{303F}\x{FE30}-\x{FE4F}]+|[\x{3105}-\x{312F}]+|[)" TOKLOAD_CJK "]+",
      TOKLOAD_O200K(TOKLOAD_ENDINGS "?", R"(\p{N})")}},
    {"flint", 0,
     {kThreeDigits, kCjkRuns,
      TOKLOAD_CASED_WORDS("", TOKLOAD_ENDINGS "?") R"( ?[\p{P}\p{S}]+[\r\n]*|)" TOKLOAD_SPACES}},

    {"deepseek-v3 hunyuan-dense joyai-llm hy_v4",
     0, {kThreeDigits, kCjkRuns, kDeepSeek3}},
    {"spark2_5", 0,
     {kThreeDigits, kCjkRuns, TOKLOAD_DEEPSEEK_WORDS R"(|[\r\n]|\s+(?!\S)|\s+)", kDigits}},
    {"afmoe", 0,
     {kDigitRuns, R"(\p{Nd}{1,510}(?=(?>\p{Nd}{510})*(?:\P{Nd}|$))|\G\p{Nd}{510})",
      R"(\A\p{Nd}{1,2}(?=\p{Nd}{3}+\z))", R"(\A\p{Nd}{3}|\G\p{Nd}{3})",
      R"((?:[\x{4E00}-\x{9FFF}\x{3040}-\x{309F}\x{30A0}-\x{30FF}\x{3400}-\x{4DBF}\x{F900}-\x{FAFF}\x{FF65}-\x{FF9F})"
      R"(\x{2F00}-\x{2FDF}]+|[\x{0E00}-\x{0E7F}]+|[\x{0E80}-\x{0EFF}]+|[\x{1780}-\x{17FF}]+|)"
      R"([\x{1000}-\x{109F}\x{AA60}-\x{AA7F}\x{A9E0}-\x{A9FF}]+|[\x{AC00}-\x{D7AF}\x{1100}-\x{11FF}]+))",
      kDeepSeek3}},
    {"deepseek-llm", 0,
     {kLineBreaks, kDeepSeekLetters,
      R"(\s?[!-/:-~\x{FF01}-\x{FF0F}\x{FF1A}-\x{FF5E}\x{2018}-\x{201F}\x{3000}-\x{3002}]+)", R"(\s+$)",
      kDeepSeekScripts, kDigits}},
    {"deepseek-coder",
     0, {kLineBreaks, R"(\s?\p{L}+)", R"(\s?\p{P}+)", kDeepSeekScripts, kDigits}},

    {"bloom poro-chat gpt3-finnish", 0, {kBloom}},
    {"viking", 0, {kBloom, kDigits}},
    {"superbpe", 0, {kDigitRuns, R"((?=(\d{3})+(?!\d)))"}},
    {"zonos3", 0, {R"(\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S))"}},
    {"raon", 0,
     {Op::Nfc, " ?[" TOKLOAD_CJK R"(]+| ?(?:[\p{L}&&[^)" TOKLOAD_CJK R"(]]\p{M}*)+)"
      R"((?: (?:[\p{L}&&[^)" TOKLOAD_CJK R"(]]\p{M}*)+)*|)" TOKLOAD_THOUSANDS "|" TOKLOAD_OTHER
      R"([\r\n/]*|)" TOKLOAD_SPACES}},

    {"gemma4 granite-embed-multi-311m", kSpaceMarks | kAddsBos, {}},
    {"sarvam-moe domyn-small", kSpaceMarks, {}},
    {"mmbert", kSpaceMarks, {Op::Metaspace}},
    {"soprano", kPlainText,
     {Op::Lowercase, kSqueeze, kDigits, R"(\s+|[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+)"}},
    {"whitespace", kPlainText, {{Op::KeepMatches, R"(\S+)"}}},

    {"cl100k", kWholeWords | kOwnName,
     {{Op::SplitAsTiktoken,
       R"('(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|)"
       R"(\s++$|\s*[\r\n]|\s+(?!\S)|\s)"}}},
    {"clip", kEndSuffix | kOwnName,
     {Op::Nfc, kSqueeze, Op::Lowercase,
      {Op::KeepMatches, R"(<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|)"
                        R"([\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+)"},
      kGpt2}},
};
// clang-format on

#undef TOKLOAD_ENDINGS
#undef TOKLOAD_LEAD
#undef TOKLOAD_OTHER
#undef TOKLOAD_SPACES
#undef TOKLOAD_CJK
#undef TOKLOAD_LLAMA3
#undef TOKLOAD_CASED_WORDS
#undef TOKLOAD_O200K
#undef TOKLOAD_DEEPSEEK_WORDS
#undef TOKLOAD_THOUSANDS

/// Null for an unknown name.
inline const Row* find(std::string_view name) {
  for (const Row& row : kRows) {
    if (row.names.has(name)) return &row;
  }
  return nullptr;
}

}  // namespace tokload::TOKLOAD_DETAIL::pre
