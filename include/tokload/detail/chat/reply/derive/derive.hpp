// Derives a Syntax from a chat template. Whatever the samples suggest is only a guess until the
// parser has read them back with it, as the messages that they were written from.
#pragma once

#include "tokload/detail/chat/reply/derive/syntax_writer.hpp"
#include "tokload/detail/chat/reply/opening.hpp"
#include "tokload/detail/chat/reply/parser.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

class SyntaxDeriver {
 public:
  SyntaxDeriver(const chat::Template& source, const chat::TokenizerFacts& facts, bool always_thinks)
      : samples_(source, facts, always_thinks) {}

  Result<Syntax> derive() && {
    if (!samples_.turn({true}).has(word::kAnswer))
      return refusal("a reply", "it writes no assistant's turn for a plain conversation");
    const Sample call = samples_.turn({false, false, 1});
    Error no_calls = refusal("tool calls", "it does not write them");
    if (call.has(word::kKeys[0])) {
      no_calls =
          refusal("tool calls", "it writes their arguments in no known way, as in " + shown(call));
      bool is_first = true;
      for (const CallBody& body : call_bodies(samples_, call)) {
        Result<Syntax> syntax = attempt(&body);
        if (syntax) return syntax;
        if (std::exchange(is_first, false)) no_calls = syntax.error();
      }
    }
    TOKLOAD_ASSIGN(Syntax syntax, attempt(nullptr));
    syntax.no_calls = no_calls;
    return syntax;
  }

 private:
  /// A message to read back, and the type that the tool gives its first argument.
  struct Trial {
    Answer answer;
    const char* type = "integer";
  };

  static Error refusal(std::string_view what, std::string_view why) {
    return fail(ErrorCode::Unsupported,
                {"the syntax of ", what, " cannot be derived from the chat template: ", why},
                {Remedy::None, "describe it with a response_template in tokenizer_config.json"});
  }

  /// The part of a sample around the first of the probe's words.
  static std::string shown(const Sample& sample) {
    const std::string_view text = sample.text();
    const std::size_t first = std::min({text.find("Qz"), text.find("qz"), text.size()});
    return quote(text.substr(utf8::char_start(text, first - lesser<std::size_t>(first, 24))));
  }

  Result<Syntax> attempt(const CallBody* body) {
    const Outline outline = OutlineLearner(samples_, body).learn();
    Result<Syntax> syntax = SyntaxWriter(outline, samples_).write(body);
    if (!syntax) return refusal("a reply", syntax.error().reason());

    std::vector<Trial> trials{{{true}}, {{true, true}}};
    if (body != nullptr) {
      trials.insert(trials.end(), {{{false, false, 1}},
                                   {{false, false, 2}},
                                   {{true, false, 1}},
                                   {{false, true, 1}},
                                   {call_with(kAwkwardJson), "string"},
                                   {call_with("\"12\""), "string"},
                                   {call_with("true"), "boolean"},
                                   {call_with("-2.5"), "number"},
                                   {call_with(R"(["a", "b"])"), "array"},
                                   {call_with(R"({"a": [1, false]})"), "object"}});
    }
    for (const Trial& trial : trials) {
      TOKLOAD_TRY(read_back(*syntax, outline, trial, samples_.thinks_for(trial.answer)));
    }
    if (samples_.turn({true}, false).atoms().starts_with(samples_.prompt(false).atoms()))
      TOKLOAD_TRY(read_back(*syntax, outline, {{true}}, false));
    return syntax;
  }

  Status read_back(const Syntax& syntax, const Outline& outline, const Trial& trial, bool thinks) {
    const Sample sample = samples_.turn(trial.answer, thinks);
    if (sample.text().empty() || (trial.answer.has_thought && !sample.has(word::kThought)))
      return {};
    const Stops no_stops;
    Parser parser(syntax, no_stops, {Tools(*read_literal(Samples::tools(trial.type), {}))});
    parser.text() = reply_in(sample, samples_.prompt(thinks), syntax, outline);
    if (parser.advance(Parser::Ending::OfOutput) && is_same(parser.message(), trial, sample))
      return {};
    const char* what = trial.answer.calls != 0    ? "tool calls"
                       : trial.answer.has_thought ? "reasoning"
                                                  : "a reply";
    return refusal(what, "what it writes could not be read back, as in " + shown(sample));
  }

  /// What the parser gets if the model writes this turn: the prompt's part of it, and the rest.
  std::string reply_in(const Sample& sample, const Sample& prompt, const Syntax& syntax,
                       const Outline& outline) {
    const Fragment turn = sample.atoms(), prompted = prompt.atoms();
    const bool follows_prompt = turn.starts_with(prompted);
    const Fragment given = turn.shared_start(follows_prompt ? prompted : outline.header);
    std::string reply((given.empty() ? sample : sample.from(given.text_end())).text());
    if (follows_prompt || (outline.only_prompt_opens_thought && sample.has(word::kThought)))
      reply.insert(0,
                   opening_in({std::string(prompt.text()), {}}, false, syntax, samples_.markup()));
    return reply;
  }

  static bool is_same(const ReplyMessage& message, const Trial& trial, const Sample& sample) {
    // A template may leave out later calls, and text beside calls.
    const std::string_view thought = sample.has(word::kThought) ? word::kThought : "",
                           text = sample.has(word::kAnswer) ? word::kAnswer : "";
    if (trial.answer.calls == 0)
      return message.reasoning == thought && message.content == text && message.tool_calls.empty();
    // Beside a call, it may write text as reasoning, the other way round, or in a turn of its own.
    const std::string said = message.reasoning + message.content;
    if (said != concat({thought, text}) &&
        !(said.empty() && sample.after(word::kKeys[1]).has(word::kAnswer)))
      return false;

    const bool has_second =
        trial.answer.calls == 2 && sample.after(word::kKeys[1]).has(word::kKeys[0]);
    const std::string arguments = read_literal(trial.answer.arguments, {})->json();
    for (std::size_t at = 0; at < message.tool_calls.size(); ++at) {
      const ToolCall& call = message.tool_calls[at];
      if (at > 1 || call.arguments != arguments) return false;
      if (call.name != word::kNames[at] && (has_second || call.name != word::kNames[1]))
        return false;
    }
    return message.tool_calls.size() == (has_second ? 2 : 1);
  }

  Samples samples_;
};

inline Result<Syntax> derive_syntax(const chat::Template& source,
                                    const chat::TokenizerFacts& facts) {
  Result<Syntax> syntax = SyntaxDeriver(source, facts, true).derive();
  if (syntax) return syntax;
  // With thinking on, some templates open reasoning and leave it to the content to close it.
  Result<Syntax> second = SyntaxDeriver(source, facts, false).derive();
  return second ? std::move(second) : std::move(syntax);
}

}  // namespace tokload::TOKLOAD_DETAIL::reply
