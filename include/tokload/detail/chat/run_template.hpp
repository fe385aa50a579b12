#pragma once

#include "tokload/detail/chat/continuation.hpp"
#include "tokload/detail/chat/jinja/evaluator.hpp"
#include "tokload/detail/chat/request_reader.hpp"
#include "tokload/detail/chat/tokenizer_facts.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Renders a request as it stands, with the tokenizer's named tokens bound: what transformers does.
inline Result<String> run_template(Context& context, const Program& program,
                                   const TokenizerFacts& facts, Request request) {
  context.markup = &facts.markup;
  for (const TokenizerFacts::Variable& token : facts.variables) {
    if (!find(context, request.variables, String(token.name)).is_given())
      put(context, request.variables, String(token.name), String(token.text));
  }
  Continuation continuation(context);
  TOKLOAD_TRY(continuation.prepare(request, program.source));
  TOKLOAD_ASSIGN(const String whole, Evaluator(context, program).render(request.variables));
  return continuation.cut(whole);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
