// Chat templates: from messages to ids, with what users and models wrote kept as plain text.
//
//   auto chat = tokload::ChatTemplate::load(tokenizer);
//   tokload::ChatRequest request;
//   request.messages = {{"system", "Answer briefly."}, {"user", "When is high water?"}};
//   request.add_generation_prompt = true;
//   std::vector<tokload::TokenId> ids = chat.encode(request).value();
#pragma once

#include "tokload/detail/support/hide_min_max.inc"
// Until the last line, min and max are no macros.
#include "tokload/api/chat_template.hpp"
#include "tokload/tokload.hpp"

#if TOKLOAD_HAS_DEFINITIONS
#include "tokload/detail/chat/chat_template.hpp"
#endif

#include "tokload/detail/support/restore_min_max.inc"
