#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include "tokload/detail/encode/token_matcher.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Tells from the text before a cut whether an added token may end at it, or lie across it.
class TokenEnds {
 public:
  explicit TokenEnds(const TokenMatcher& matcher) {
    std::set<std::string> ends;
    for (std::size_t at = 0; at < matcher.tokens().size(); ++at) {
      const std::string_view content = matcher.contents()[at];
      const TokenMatcher::Token& token = matcher.tokens()[at];
      if (content.empty()) continue;
      if (token.single_word) look_left_.add(byte_of(content[0]));
      strips_ |= token.lstrip || token.rstrip;
      for (std::size_t size = 1; size <= content.size() && ends.size() < limits::kTokens; ++size) {
        if (size == content.size() || may_follow_cut(content[size]))
          ends.insert(key_of(content.substr(0, size)));
      }
    }
    are_everywhere_ = ends.size() == limits::kTokens;
    are_none_ = ends.empty();
    StringsBuilder keys;
    for (const std::string& end : ends) keys.push_back(end);
    ends_ = Trie(std::move(keys).finish(), [](std::size_t) { return true; });
  }

  [[nodiscard]] bool are_none() const { return are_none_; }

  /// Whether `may_end` tells all that the tokens do between these two characters.
  [[nodiscard]] bool can_judge(char32_t left, std::string_view right) const {
    return are_none_ ||
           (!are_everywhere_ && may_follow_cut(right[0]) &&
            !look_left_.contains(byte_of(right[0])) && !(strips_ && unicode::is_white_space(left)));
  }

  /// `before` is as much as is known of the text up to the cut.
  [[nodiscard]] bool may_end(std::string_view before) const {
    Trie::Node node = ends_.root();
    for (auto byte = before.rbegin(); byte != before.rend(); ++byte) {
      if (!ends_.step(node, *byte)) return false;
      if (node.ending != 0) return true;
    }
    return true;
  }

 private:
  /// Whether a separator may start with this byte, once it is normalized.
  static bool may_follow_cut(char byte) {
    return byte_of(byte) <= ' ' || byte == ',' || byte_of(byte) >= 0xC0;
  }

  /// The last few bytes, backwards. They stop short of a U+FFFD, which the input may spell as any
  /// bad bytes. They stop after a digit, so that thousands of numbered tokens share ten keys.
  static std::string key_of(std::string_view text) {
    constexpr std::size_t kMostBytes = 12;
    text.remove_prefix(text.size() - std::min(text.size(), kMostBytes));
    const std::size_t bad = text.substr(0, text.size() - 1).rfind(utf8::kReplacement);
    if (bad != text.npos) text.remove_prefix(bad + utf8::kReplacement.size());
    const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
    return {text.rbegin(), std::find_if(text.rbegin(), text.rend() - 1, is_digit) + 1};
  }

  Trie ends_;
  ByteSet look_left_;  ///< The first bytes of tokens that match only after some characters.
  bool strips_ = false, are_none_ = true, are_everywhere_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
