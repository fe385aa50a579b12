// Seeded texts made of the things that splitters and models disagree on.
#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/support/simd.hpp"

namespace testing {

class RandomText {
 public:
  explicit RandomText(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class List>
  const auto& one_of(const List& list) {
    return list[below(std::size(list))];
  }

  /// Up to `most` fragments, a few of them repeated, and some from `extra`.
  std::string awkward(std::size_t most, const std::vector<std::string>& extra = {}) {
    static constexpr std::string_view kFragments[] = {" ",
                                                      " ",
                                                      " ",
                                                      "  ",
                                                      "\t",
                                                      "\n",
                                                      "\n",
                                                      "\r\n",
                                                      " \n ",
                                                      "\u0085",
                                                      "\u00A0",
                                                      "\u3000",
                                                      "the",
                                                      " the",
                                                      "The",
                                                      "HTTP",
                                                      "camelCase",
                                                      "x",
                                                      "I",
                                                      " harbour",
                                                      "ing",
                                                      "a",
                                                      "e",
                                                      "'s",
                                                      "'S",
                                                      "'t",
                                                      "'re",
                                                      "'VE",
                                                      "'ll",
                                                      "'Ll",
                                                      "'d",
                                                      "'\u017F",
                                                      "'",
                                                      "\u2019s",
                                                      "1",
                                                      "12",
                                                      "1234",
                                                      "\u0663",
                                                      "\u00BD",
                                                      "\uFF11",
                                                      "\U00011DE0",
                                                      ".",
                                                      ",",
                                                      "...",
                                                      "(",
                                                      "/",
                                                      "//",
                                                      "--",
                                                      "$",
                                                      "<",
                                                      "|",
                                                      "\u2014",
                                                      "\u3002",
                                                      "\uFF0C",
                                                      "\u30FB",
                                                      "\u00E9",
                                                      "e\u0301",
                                                      "\u0301",
                                                      "\u3099",
                                                      "\u01C5",
                                                      "\u02B0",
                                                      "\u0130",
                                                      "\uFB01",
                                                      "\uFF21",
                                                      "\u4E2D\u6587",
                                                      "\u6E2F",
                                                      "\u30AB\u30BF",
                                                      "\uD55C",
                                                      "\u3040",
                                                      "\U00020000",
                                                      " \u043C\u0438\u0440",
                                                      "\u041C",
                                                      "\u0928\u092E\u0938\u094D\u0924\u0947",
                                                      "\U0001F600",
                                                      "\u2764\uFE0F",
                                                      "\x01",
                                                      "\u200B",
                                                      "\uFFFD",
                                                      "\u2581",
                                                      "<0x0A>"};
    static constexpr std::size_t kRepeats[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                               1, 1, 1, 1, 1, 1, 2, 3, 5, 33};
    std::string text;
    for (std::size_t left = below(most + 1); left > 0; --left) {
      const std::string_view fragment =
          !extra.empty() && below(8) == 0 ? one_of(extra) : one_of(kFragments);
      for (std::size_t times = one_of(kRepeats); times > 0; --times) text += fragment;
    }
    return text;
  }

  /// Words with awkward things between them, so that there are safe cuts.
  std::string prose(std::size_t bytes, const std::vector<std::string>& extra = {}) {
    static constexpr std::string_view kWords[] = {
        "the",         "train", "harbour", "world", "morning", "of", "\u043C\u043E\u0440\u0435",
        "\u6E2F\u53E3"};
    static constexpr std::string_view kGaps[] = {" ", " ", " ", "\n", "\uFF0C"};
    std::string text;
    while (text.size() < bytes) {
      (text += one_of(kWords)) += one_of(kGaps);
      if (below(3) == 0) text += awkward(2, extra);
    }
    return text;
  }

 private:
  std::mt19937 random_;
};

/// Runs `check` on each set of SIMD primitives that the CPU has, and on the portable ones.
template <class Check>
void with_each_simd_path(const Check& check) {
  namespace simd = tokload::detail::simd;
  struct Restore {
    ~Restore() { simd::force_portable = simd::forbid_avx512 = false; }
  } const restore;
  check();
#if defined(TOKLOAD_HAS_AVX2)
  simd::forbid_avx512 = true;
  if (simd::kHasAvx512) check();
#endif
  simd::force_portable = true;
  check();
}

}  // namespace testing
