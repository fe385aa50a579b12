// Dropping the oldest turns of a conversation. A turn starts at a user's message.
#pragma once

#include <vector>

#include "tokload/detail/chat/request.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Where a shortened conversation may start, in order: at 0, and at each user's message that has
/// something to drop before it and does not stand between a call and its result.
inline std::vector<std::size_t> turn_starts(Context& context, const List& messages) {
  std::vector<std::size_t> starts{0};
  Dict callers;  // The position of the latest call with each id.
  std::size_t last_caller = kNowhere;
  bool has_past = false;
  for (std::size_t at = 0; at < messages.size; ++at) {
    const Speaker speaker = speaker_of(context, messages[at]);
    if (speaker == Speaker::User && has_past) starts.push_back(at);
    has_past = has_past || speaker != Speaker::System;
    for (const Value& call : calls_of(context, messages[at])) {
      last_caller = at;
      put(context, callers, String(word_in(context, call, "id")), Value::integer(at));
    }
    if (speaker != Speaker::Tool) continue;
    const Value named =
        find(context, callers, String(word_in(context, messages[at], "tool_call_id")));
    const std::size_t caller =
        named.is(Kind::Int) ? static_cast<std::size_t>(named.integer()) : last_caller;
    while (starts.back() > caller) starts.pop_back();
  }
  return starts;
}

/// `request` with only the system messages of those before `start`.
inline Request starting_at(Context& context, const Request& request, std::size_t start) {
  if (start == 0) return request;
  Request rest = request;
  rest.messages = rest.positions = {};
  for (std::size_t at = 0; at < request.messages.size; ++at) {
    if (at < start && speaker_of(context, request.messages[at]) != Speaker::System) continue;
    context.push(rest.messages, request.messages[at]);
    context.push(rest.positions, request.position_of(at));
  }
  return rest;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
