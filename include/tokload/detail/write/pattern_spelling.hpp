// Respells a pattern for another syntax, and tells whether two spellings mean the same.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/spec/pattern.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A tiktoken pattern in Oniguruma's syntax: `x{n,m}+` becomes `(?>x{n,m})`, and `^` and `$` become
/// `\A` and `\z`. The caller compares the two trees.
inline std::string respell_for_oniguruma(std::string_view pattern) {
  std::string out;
  std::vector<std::size_t> open;  // Where each group and class that is still open starts in `out`.
  std::size_t classes = 0, atom = 0;
  while (!pattern.empty()) {
    const char first = pattern[0];
    std::size_t size = utf8::char_size(first);
    if (first == '\\' && pattern.size() > 1) {
      const bool braced = pattern.find_first_of("pPxu") == 1 && pattern.find('{') == 2;
      size = braced ? std::min(pattern.find('}'), pattern.size()) + 1
                    : 1 + utf8::char_size(pattern[1]);
    } else if (first == '{' && classes == 0) {
      size = std::min(pattern.find('}'), pattern.size()) + 1;
    }
    const std::string_view part = pattern.substr(0, size);
    pattern.remove_prefix(part.size());

    if (first == '[' || (first == '(' && classes == 0)) {
      open.push_back(out.size());
      classes += first == '[' ? 1U : 0U;
    } else if (first == (classes > 0 ? ']' : ')') && !open.empty()) {
      atom = open.back();
      open.pop_back();
      classes -= first == ']' ? 1U : 0U;
    } else if (first == '{' && classes == 0 && starts_with(pattern, "+")) {
      pattern.remove_prefix(1);
      ((out.insert(atom, "(?>")) += part) += ')';
      continue;
    } else if (first != '{') {
      atom = out.size();
    }
    out += classes > 0 ? part : first == '^' ? "\\A" : first == '$' ? "\\z" : part;
  }
  return out;
}

/// Whether two patterns are the same once parsed, however they are spelled.
inline bool same_pattern(const spec::Pattern& a, const spec::Pattern& b) {
  const Result<regex::Tree> first = parse(a), second = parse(b);
  return first && second && *first == *second;
}

}  // namespace tokload::TOKLOAD_DETAIL
