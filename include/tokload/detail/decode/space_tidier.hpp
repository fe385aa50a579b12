#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// transformers' tidying of spaces, for a text that comes in pieces. Each rule works on what the
/// one before it gave, so each holds back the start of a match of its own.
class SpaceTidier {
 public:
  /// What `more` settles. The view lasts until the next call.
  std::string_view feed(std::string_view more, bool ends_text) {
    if (!holds_text_ && !may_start_match(more)) return more;
    text_ = more;
    holds_text_ = false;
    for (std::size_t rule = 0; rule < held_.size(); ++rule) {
      if (kTidyingRules[rule].is_in(Tidying::Transformers))
        apply(kTidyingRules[rule], held_[rule], ends_text);
      holds_text_ |= !held_[rule].empty();
    }
    return text_;
  }

 private:
  /// Spares most words the rules.
  static bool may_start_match(std::string_view text) {
    for (std::size_t at = 0; (at = text.find(' ', at)) != text.npos; ++at) {
      const std::string_view start = text.substr(at, 2);
      for (const TidyingRule& rule : kTidyingRules) {
        if (start.size() == 1 || start[1] == rule.pattern[1]) return true;
      }
    }
    return false;
  }

  void apply(const TidyingRule& rule, std::string& held, bool ends_text) {
    held += text_;
    text_.clear();
    std::string_view rest = held;
    for (std::size_t at = 0; (at = rest.find(rule.pattern)) != rest.npos;) {
      (text_ += rest.substr(0, at)) += rule.content;
      rest.remove_prefix(at + rule.pattern.size());
    }
    const std::size_t kept = ends_text ? 0 : partial_match_size(rest, rule.pattern);
    text_ += rest.substr(0, rest.size() - kept);
    held.erase(0, held.size() - kept);
  }

  std::array<std::string, std::size(kTidyingRules)> held_;
  std::string text_;
  bool holds_text_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
