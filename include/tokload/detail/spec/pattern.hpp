// From a stage's pattern to its tree, or to something that runs.
#pragma once

#include "tokload/detail/regex/parser.hpp"
#include "tokload/detail/regex/regex.hpp"
#include "tokload/detail/spec/stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What spec::ByteLevel cuts by, if it has `use_regex`.
inline constexpr std::string_view kGpt2Pattern =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

TOKLOAD_COLD inline Error in_pattern(const spec::Pattern& pattern, const Error& error) {
  return within(concat({"pattern ", quote(pattern.text)}), error);
}

/// A literal becomes a sequence of sets of one character.
TOKLOAD_COLD inline Result<regex::Tree> parse(const spec::Pattern& pattern) {
  using Syntax = spec::Pattern::Syntax;
  if (pattern.syntax == Syntax::Literal) {
    if (const Status fits = regex::check_size(pattern.text); !fits) {
      return in_pattern(pattern, fits.error());
    }
    return regex::literal_tree(pattern.text);
  }
  const regex::Syntax syntax = pattern.syntax == Syntax::Tiktoken ? regex::Syntax::Tiktoken
                               : pattern.syntax == Syntax::Oniguruma
                                   ? regex::Syntax::Oniguruma
                                   : regex::Syntax::FancyOniguruma;
  Result<regex::Tree> tree = regex::parse(pattern.text, syntax);
  if (!tree) return in_pattern(pattern, tree.error());
  return tree;
}

/// For a caller that has parsed `pattern` already.
TOKLOAD_COLD inline Result<Regex> compile(const spec::Pattern& pattern, const regex::Tree& tree) {
  Result<Regex> compiled = Regex::compile(tree);
  if (!compiled) return in_pattern(pattern, compiled.error());
  return compiled;
}

inline Result<Regex> compile(const spec::Pattern& pattern) {
  TOKLOAD_ASSIGN(const regex::Tree tree, parse(pattern));
  return compile(pattern, tree);
}

}  // namespace tokload::TOKLOAD_DETAIL
