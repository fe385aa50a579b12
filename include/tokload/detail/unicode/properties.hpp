// Classes of characters. Each has the version of Unicode that the reference uses for it.
#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/unicode/char_set.hpp"
#include "tokload/detail/unicode/edition.hpp"
#include "tokload/detail/unicode/property_data.hpp"

namespace tokload::TOKLOAD_DETAIL::unicode {

/// Where membership changes, for the general categories that have their bit in `mask`.
inline std::vector<char32_t> edges_of_categories(std::uint32_t mask) {
  if (mask == 0) return {};
  std::vector<char32_t> edges(std::size(kCategoryRuns) + 1);
  std::size_t count = 0;
  char32_t code = 0;
  unsigned inside = 0;
  for (const unsigned run : kCategoryRuns) {
    const unsigned wanted = mask >> run % (1U << kCategoryBits) & 1;
    edges[count] = code;
    count += inside ^ wanted;
    inside = wanted;
    code += run >> kCategoryBits;
  }
  edges[count] = code;
  edges.resize(count + inside);
  return edges;
}

TOKLOAD_NOINLINE inline CharSet expand(SetRecipe recipe) {
  std::vector<char32_t> flips;
  char32_t code = 0;
  for (std::size_t at = recipe.begin; at < recipe.end; ++at) {
    code += kFlips[at];
    if (!flips.empty() && flips.back() == code) {
      flips.pop_back();
    } else {
      flips.push_back(code);
    }
  }
  const std::vector<char32_t> rough = edges_of_categories(recipe.categories);
  std::vector<char32_t> edges(rough.size() + flips.size());
  edges.erase(std::set_symmetric_difference(rough.begin(), rough.end(), flips.begin(), flips.end(),
                                            edges.begin()),
              edges.end());
  std::vector<CharRange> ranges(edges.size() / 2);
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    ranges[at] = {edges[2 * at], edges[2 * at + 1] - 1};
  }
  return CharSet::of(std::move(ranges));
}

inline CharSet script(unsigned number) {
  std::vector<CharRange> ranges;
  for (const std::uint32_t* run = kScriptRuns; run + 1 != std::end(kScriptRuns); ++run) {
    if ((*run & 0xFF) == number) ranges.push_back({run[0] >> 8, (run[1] >> 8) - 1});
  }
  return CharSet::of(std::move(ranges));
}

/// The number of the group that has `name`, in a list such as "l,letter;m,mark;".
inline std::optional<unsigned> find_name(std::string_view list, std::string_view name) {
  unsigned group = 0;
  for (std::size_t begin = 0, at = 0; at < list.size(); ++at) {
    if (list[at] != ',' && list[at] != ';') continue;
    if (list.substr(begin, at - begin) == name) return group;
    group += list[at] == ';' ? 1U : 0U;
    begin = at + 1;
  }
  return std::nullopt;
}

/// Oniguruma's \p{name}: a general category, a script, a binary property or a POSIX class, but not
/// a block. Case, spaces, hyphens and underscores in the name do not count.
TOKLOAD_NOINLINE inline std::optional<CharSet> property(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c == ' ' || c == '-' || c == '_') continue;
    key += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  if (const auto at = find_name(kPropertyNames, key)) return expand(kProperties[*at]);
  if (const auto at = find_name(kScriptNames, key)) return script(*at);
  return std::nullopt;
}

inline CharSet white_space() { return *property("space"); }

constexpr bool is_white_space(char32_t code) {
  if (code < 0x1680)
    return code == ' ' || (code >= 9 && code <= 13) || code == 0x85 || code == 0xA0;
  return code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 || code == 0x2029 ||
         code == 0x202F || code == 0x205F || code == 0x3000;
}

/// \w in Rust's regex crate: for the Whitespace pre-tokenizer and `single_word` tokens.
inline CharSet word_chars() { return expand(kWordChars); }

/// What an added token with `single_word` may not touch.
inline CharSet token_neighbours(Edition edition) {
  return expand(edition == Edition::Tokenizers0 ? kWordChars : kLaterTokenNeighbours);
}

/// What the Digits pre-tokenizer splits at.
inline CharSet numeric(Edition edition = Edition::Tokenizers0) {
  return expand(edition == Edition::Tokenizers0 ? kNumeric : kLaterNumeric);
}

/// What Punctuation and BertPreTokenizer split at.
inline CharSet bert_punctuation(Edition edition = Edition::Tokenizers0) {
  return expand(edition == Edition::Tokenizers0 ? kBertPunctuation : kLaterPunctuation);
}

/// A number shared by the characters that UnicodeScripts keeps together, or kAnyScript.
inline std::uint8_t script_of(char32_t code) {
  const std::uint32_t* after = std::upper_bound(
      std::begin(kScriptGroupRuns), std::end(kScriptGroupRuns), std::uint32_t{code} << 8 | 0xFF);
  return static_cast<std::uint8_t>(after[-1]);
}

}  // namespace tokload::TOKLOAD_DETAIL::unicode
