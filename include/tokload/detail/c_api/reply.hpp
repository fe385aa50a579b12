#pragma once

#include "tokload/detail/c_api/handle.hpp"
#include "tokload/reply.hpp"

struct tokload_reply_syntax {
  tokload::ReplySyntax syntax;
};

struct tokload_reply {
  tokload::ReplyParser parser;

  // What the views that were last given out point to.
  tokload::ReplyDelta delta{};
  std::vector<tokload_tool_call> calls{};
  std::string delta_json{}, message_json{};
};

namespace tokload::TOKLOAD_DETAIL::c_api {

static_assert(static_cast<int>(FinishReason::Stop) == TOKLOAD_FINISH_STOP &&
              static_cast<int>(FinishReason::Length) == TOKLOAD_FINISH_LENGTH);

/// Runs `call`, which gives the parser's next delta. `delta` may be null.
template <class Call>
tokload_status give_delta(tokload_reply* reply, bool has_input, tokload_delta* delta,
                          const Call& call) {
  return guard(reply && has_input, [&]() -> Outcome {
    reply->delta = {};
    TOKLOAD_ASSIGN(reply->delta, call(reply->parser));
    if (delta == nullptr) return {};
    reply->calls.clear();
    for (const ToolCall& added : reply->delta.tool_calls)
      reply->calls.push_back({to_c(added.id), to_c(added.name), to_c(added.arguments), {}});
    *delta = {to_c(reply->delta.content),
              to_c(reply->delta.reasoning),
              reply->calls.data(),
              reply->calls.size(),
              reply->delta.first_call,
              static_cast<std::size_t>(reply->parser.message().finish_reason),
              {}};
    return {};
  });
}

extern "C" {

TOKLOAD_API tokload_status tokload_reply_syntax_new(const tokload_tokenizer* tokenizer,
                                                    const char* options,
                                                    tokload_reply_syntax** syntax) {
  return create(tokenizer, syntax, [&]() -> Result<ReplySyntax> {
    TOKLOAD_ASSIGN(ChatOptions converted, ChatOptions::from_json(options ? options : "{}"));
    return ReplySyntax::try_load(tokenizer->tokenizer, std::move(converted));
  });
}

TOKLOAD_API tokload_status tokload_reply_new(const tokload_reply_syntax* syntax,
                                             const char* request, size_t size,
                                             tokload_reply** reply) {
  return create(syntax && is_given(request, size), reply,
                [&] { return syntax->syntax.start_json(view_of(request, size)); });
}

TOKLOAD_API tokload_status tokload_reply_push(tokload_reply* reply, const tokload_id* ids,
                                              size_t count, tokload_delta* delta) {
  return give_delta(reply, is_given(ids, count), delta,
                    [&](ReplyParser& parser) { return parser.push_ids({ids, count}); });
}

TOKLOAD_API tokload_status tokload_reply_push_text(tokload_reply* reply, const char* text,
                                                   size_t size, tokload_delta* delta) {
  return give_delta(reply, is_given(text, size), delta,
                    [&](ReplyParser& parser) { return parser.push_text(view_of(text, size)); });
}

TOKLOAD_API tokload_status tokload_reply_finish(tokload_reply* reply, tokload_delta* delta) {
  return give_delta(reply, true, delta, [](ReplyParser& parser) { return parser.finish(); });
}

TOKLOAD_API tokload_status tokload_reply_delta_json(tokload_reply* reply, tokload_text* json) {
  return guard(reply && json, [&]() -> Outcome {
    *json = to_c(reply->delta_json = reply->delta.to_json());
    return {};
  });
}

TOKLOAD_API tokload_status tokload_reply_message_json(tokload_reply* reply, tokload_text* json) {
  return guard(reply && json, [&]() -> Outcome {
    *json = to_c(reply->message_json = reply->parser.message().to_json());
    return {};
  });
}

TOKLOAD_API void tokload_reply_free(tokload_reply* reply) { delete reply; }
TOKLOAD_API void tokload_reply_syntax_free(tokload_reply_syntax* syntax) { delete syntax; }

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
