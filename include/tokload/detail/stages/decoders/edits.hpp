// Edits of text that several decoders make. They take any bytes.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/support/replace.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The size of the longest end of `text` that begins `pattern` without being all of it.
inline std::size_t partial_match_size(std::string_view text, std::string_view pattern) {
  if (pattern.empty()) return 0;
  for (std::size_t size = std::min(text.size(), pattern.size() - 1); size > 0; --size) {
    const std::string_view end = text.substr(text.size() - size);
    if (end[0] == pattern[0] && starts_with(pattern, end)) return size;
  }
  return 0;
}

/// Replaces each `pattern` in the bytes of `text` from `begin` on.
inline void replace_from(std::size_t begin, std::string_view pattern, std::string_view content,
                         Buffer<char>& text) {
  const std::size_t at = view(text).find(pattern, begin);
  if (at == std::string_view::npos) return;
  const std::string rest(view(text).substr(at));
  text.resize(at);
  append_replacing(rest, pattern, content, text);
}

/// Which library's tidying of the spaces before punctuation and contractions.
enum class Tidying : std::uint8_t { Tokenizers, Transformers };

struct TidyingRule {
  std::string_view pattern, content;
  bool only_in_tokenizers = false;

  [[nodiscard]] bool is_in(Tidying tidying) const {
    return !only_in_tokenizers || tidying == Tidying::Tokenizers;
  }
};

/// In the order in which they apply.
inline constexpr TidyingRule kTidyingRules[] = {
    {" .", "."},   {" ?", "?"},     {" !", "!"},    {" ,", ","},
    {" ' ", "'"},  {" n't", "n't"}, {" 'm", "'m"},  {" do not", " don't", true},
    {" 's", "'s"}, {" 've", "'ve"}, {" 're", "'re"}};

/// Tidies the bytes of `text` from `begin` on.
inline void tidy_spaces(Tidying tidying, std::size_t begin, Buffer<char>& text) {
  // Most tokens are a word, after at most one space.
  const std::string_view part = view(text).substr(begin);
  const auto is_mark = [](char byte) { return byte >= ' ' && byte <= '?'; };
  if (part.size() < 2 || std::none_of(part.begin() + 1, part.end(), is_mark)) return;

  for (const TidyingRule& rule : kTidyingRules) {
    if (rule.is_in(tidying)) replace_from(begin, rule.pattern, rule.content, text);
  }
}

/// The size of the longest start of `bytes` that is UTF-8.
inline std::size_t valid_prefix_size(std::string_view bytes) {
  std::size_t size = 0;
  while (size < bytes.size()) {
    const utf8::Char next = utf8::decode_checked(bytes.substr(size));
    if (next.code == utf8::kInvalid) break;
    size += next.size;
  }
  return size;
}

/// What one U+FFFD stands for.
enum class Repair : std::uint8_t { EachByte, EachSequence };

/// Moves the pending bytes to the output, repaired. Unless `all`, the start of a character stays.
inline void drain_bytes(Repair repair, bool all, DecodeStep& step) {
  std::string_view bytes = step.state.pending;
  while (!bytes.empty()) {
    const std::size_t valid = valid_prefix_size(bytes);
    append(step.out.bytes, bytes.substr(0, valid));
    bytes.remove_prefix(valid);
    if (bytes.empty()) break;

    std::size_t bad = utf8::decode_checked(bytes).size;
    const bool is_lead = byte_of(bytes[0]) >= 0xC2 && byte_of(bytes[0]) <= 0xF4;
    if (!all && is_lead && bad == bytes.size()) break;
    if (repair == Repair::EachByte) bad = 1;
    append(step.out.bytes,
           step.bad_bytes == BadBytes::Kept ? bytes.substr(0, bad) : utf8::kReplacement);
    bytes.remove_prefix(bad);
  }
  step.state.pending.erase(0, step.state.pending.size() - bytes.size());
}

}  // namespace tokload::TOKLOAD_DETAIL
