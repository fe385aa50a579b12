#pragma once

#include "tokload/detail/chat/continuation.hpp"
#include "tokload/detail/chat/jinja/evaluator.hpp"
#include "tokload/detail/chat/tokenizer_facts.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Renders a request as it stands, with the tokenizer's named tokens bound: what transformers does.
inline Result<String> run_template(Context& context, const Program& program,
                                   const TokenizerFacts& facts, const Request& request,
                                   Trace* trace = nullptr) {
  context.markup = &facts.markup;
  Continuation continuation(context);
  TOKLOAD_ASSIGN(const List messages, continuation.prepare(request, program.source));
  const auto variable = [&](std::string_view name) -> Value {
    if (name == "messages") return messages;
    if (name == "tools") return request.tools;
    if (name == "documents") return request.documents;
    const Value given = find(context, request.variables, String(name));
    return given.is_given() ? given : facts.variable(name);
  };
  TOKLOAD_ASSIGN(const String whole, Evaluator(context, program, trace).render(variable));
  return continuation.cut(whole);
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
