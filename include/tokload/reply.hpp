// Replies: from what a model writes, as ids or text, to its content, reasoning and tool calls.
//
//   auto syntax = tokload::ReplySyntax::load(tokenizer);
//   tokload::ReplyParser parser = syntax.start(request).value();
//   while (!parser.ended()) send(parser.push(sample()).value());
//   const tokload::ReplyMessage& message = parser.message();
#pragma once

#include "tokload/detail/support/hide_min_max.inc"
// Until the last line, min and max are no macros.
#include "tokload/api/reply_parser.hpp"
#include "tokload/chat.hpp"

#if TOKLOAD_HAS_DEFINITIONS
#include "tokload/detail/chat/reply/definitions.hpp"
#endif

#include "tokload/detail/support/restore_min_max.inc"
