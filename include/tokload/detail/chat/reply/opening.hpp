#pragma once

#include "tokload/api/chat_options.hpp"
#include "tokload/detail/chat/reply/search.hpp"
#include "tokload/detail/chat/reply/syntax.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// The start of the reply that a prompt has already written, such as "<think>". It is read as the
/// rest is. Nothing in the prompt's plain text counts as a marker.
inline std::string opening_in(const ChatPrompt& prompt, bool continues, const Syntax& syntax,
                              const Trie& markup) {
  const std::optional<Pattern>& anchor = continues ? syntax.continued_turn : syntax.new_turn;
  if (!anchor) return {};
  // A new turn starts after all that anyone has said.
  const std::size_t from = continues || prompt.plain.empty() ? 0 : prompt.plain.back().end;
  std::string text;
  std::vector<Range> plain;
  for (const Segment& segment : prompt.segments()) {
    if (segment.text.data() < prompt.text.data() + from) continue;
    std::string valid;
    WholeCharacters characters;
    characters.add(segment.text, segment.trusted ? text : valid);
    characters.flush(segment.trusted ? text : valid);
    const std::uint32_t begin = to_u32(text.size());
    MarkerMasker masker(markup);
    masker.add(valid, text);
    masker.flush(text);
    if (!segment.trusted) plain.push_back({begin, to_u32(text.size())});
  }

  Steps steps;
  steps.left += static_cast<std::int64_t>(text.size()) * std::int64_t{limits::kReplyStepsPerByte};
  std::size_t start = text.size();
  auto next_plain = plain.begin();
  for_each_match(*anchor, text, steps, [&](Range match, const Captures&) {
    while (next_plain != plain.end() && next_plain->end <= match.begin) ++next_plain;
    if (next_plain == plain.end() || next_plain->begin > match.begin) start = match.end;
    return true;
  });
  return text.substr(start);
}

}  // namespace tokload::TOKLOAD_DETAIL::reply
