// Texts on which two tokenizers are compared.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Each includes those before it.
enum class Probes : std::uint8_t {
  Prose,  ///< Plain English, on which any two renderings of one tokenizer agree.
  Text,   ///< Other scripts, odd spacing, and every token of the vocabulary.
};

inline constexpr std::string_view kProseProbes[] = {
    "The tide turns twice a day, and the harbour master writes down each height.",
    "It's not what they'd planned: we'll leave at ten, and she'll follow if she can.",
    "In 1987 the river rose 2345 mm in 36 hours; Northumberland had seen nothing like it!",
    "Unbelievably, international standardization of tokenizers remains controversial?",
};

inline constexpr std::string_view kTextProbes[] = {
    "",
    " ",
    " leading",
    "trailing ",
    "two  spaces   and\ttabs\t\t",
    "\n",
    "a\nb\n\n c \r\nd\n\n\n",
    "end  \n ",
    "I'M SURE THEY'VE 'quoted' it",
    "1 12 123 1234 12345 3.14159 1,000,000 0x1F",
    "if (a[i] != b->c) {\n    return x_y / 2;  // ...\n}\n",
    "https://example.com/a?b=c&d=%20#e",
    "----- ===== ..... !!!!! aaaaaaa 11111",
    "camelCaseHTTPServer snake_case $100 +/- `x` ~|^",
    "caf\xC3\xA9 cafe\xCC\x81 \xC3\x89"
    "COLE Stra\xC3\x9F"
    "e \xC4\xB0stanbul",
    "\xD0\x9F\xD1\x80\xD0\xB8\xD0\xB2\xD0\xB5\xD1\x82, \xCE\xBA\xCF\x8C\xCF\x83\xCE\xBC\xCE\xB5",
    "\xE4\xBD\xA0\xE5\xA5\xBD\xEF\xBC\x8C\xE4\xB8\x96\xE7\x95\x8C\xE3\x80\x82\xE3\x81\x93\xE3\x82"
    "\x8C\xE3\x81\xAF"
    "abc \xED\x95\x9C\xEA\xB8\x80",
    "\xE0\xA4\xB9\xE0\xA4\xBF\xE0\xA4\x82\xE0\xA4\xA6\xE0\xA5\x80 "
    "\xD9\x85\xD8\xB1\xD8\xAD\xD8\xA8\xD8\xA7 \xD9\xA1\xD9\xA2",
    "\xEF\xAC\x81 \xEF\xBC\xA1\xEF\xBC\x91 \xC2\xBD\xC2\xA0\xE3\x80\x80x\xE2\x80\x8B\x01",
    "\xF0\x9F\x98\x80\xF0\x9F\x91\xA9\xE2\x80\x8D\xF0\x9F\x9A\x80 \xF0\x90\x8D\x88\xF0\x90\x8D\x88 "
    "\xF0\x90\x8D\x88",
};

inline std::string show_ids(const Result<std::vector<TokenId>>& ids) {
  constexpr std::size_t kMostShown = 24;
  if (!ids) return "an error";
  std::string shown;
  for (std::size_t at = 0; at < std::min(ids->size(), kMostShown); ++at) {
    shown += concat({at == 0 ? "" : " ", (*ids)[at]});
  }
  return concat({"[", shown, ids->size() > kMostShown ? " ...]" : "]"});
}

class Prober {
 public:
  /// The probes that come from a vocabulary come from that of `expected`.
  Prober(const Tokenizer& expected, const Tokenizer& actual)
      : expected_(expected), actual_(actual) {}

  /// The first text on which the ids differ, with the ids on both sides.
  std::optional<std::string> find_difference(Probes probes) && {
    for (const std::string_view text : kProseProbes) compare(text);
    if (probes >= Probes::Text) compare_texts();
    return std::move(difference_);
  }

  /// The same, among texts that hold one of `tokens`.
  std::optional<std::string> try_added_tokens(const std::vector<AddedToken>& tokens) && {
    for (const AddedToken& token : tokens) {
      compare(concat({"a", token.content, "b ", token.content, " c"}));
    }
    return std::move(difference_);
  }

 private:
  void compare_texts() {
    constexpr std::size_t kLongestRun = 70, kLineBytes = 48;
    for (const std::string_view text : kTextProbes) compare(text);
    for (std::size_t size = 2; size <= kLongestRun; ++size) {
      for (const char letter : {' ', '\n', '\t', '-'})
        compare(concat({"a", std::string(size, letter), "b"}));
    }
    std::string line;
    for (TokenId id = 0; to_u32(id) < expected_.info().vocab_size && !difference_; ++id) {
      const Token token = expected_.token(id);
      if (token.kind != TokenKind::Normal || !simdjson::validate_utf8(token.bytes)) continue;
      compare(token.bytes);
      if ((line += token.bytes).size() >= kLineBytes) compare(std::exchange(line, {}));
    }
  }

  void compare(std::string_view text) {
    if (difference_) return;
    EncodeOptions options;
    options.add_special = false;
    const auto wanted = expected_.try_encode(text, options),
               got = actual_.try_encode(text, options);
    if (wanted && got ? *wanted == *got : !wanted && !got) return;
    difference_ = concat({quote(text), " (", show_ids(wanted), " against ", show_ids(got), ")"});
  }

  const Tokenizer &expected_, &actual_;
  std::optional<std::string> difference_;
};

inline std::optional<std::string> find_difference(const Tokenizer& expected,
                                                  const Tokenizer& actual, Probes probes) {
  return Prober(expected, actual).find_difference(probes);
}

}  // namespace tokload::TOKLOAD_DETAIL
