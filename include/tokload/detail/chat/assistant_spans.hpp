// Which parts of a prompt the assistant wrote. A template may say so with {% generation %}.
// Otherwise they are what its loop writes for each assistant's message, less the turn's heading.
#pragma once

#include <vector>

#include "tokload/detail/chat/audit.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

class AssistantSpans {
 public:
  AssistantSpans(Context& context, const Program& program, const TokenizerFacts& facts)
      : context_(context), program_(program), facts_(facts) {}

  /// In order. `request` is spelled as the template takes it.
  Result<std::vector<Offset>> find(const Request& request) {
    if (is_true(request.continued)) {
      return fail(ErrorCode::InvalidArgument,
                  {"the assistant's tokens cannot be masked with continue_final_message"});
    }
    if (!program_.marks_generation) {
      learn_heading(request);
      const bool sets_apart = sets_turns_apart(request);
      if (!context_.ok()) return context_.error();
      if (!sets_apart) return refusal();
    }
    Trace trace = new_trace();
    TOKLOAD_ASSIGN(const String prompt, run_template(context_, program_, facts_, request, &trace));
    std::optional<std::vector<Offset>> spans = locate(trace, prompt);
    if (!context_.ok()) return context_.error();
    if (!spans) return refusal();
    return *std::move(spans);
  }

 private:
  static Error refusal() {
    return fail(ErrorCode::Unsupported,
                {"the chat template does not set the assistant's turns apart, so their tokens "
                 "cannot be masked; put {% generation %} and {% endgeneration %} around them"});
  }

  [[nodiscard]] Trace new_trace() const {
    Trace trace;
    if (program_.marks_generation) return trace;
    trace.follows = [](Context& context, const Value& item) {
      return speaker_of(context, item) == Speaker::Assistant;
    };
    return trace;
  }

  /// The heading is what add_generation_prompt adds, since the model goes on from there.
  void learn_heading(Request request) {
    const auto is_answer = [this](const Value& message) {
      return speaker_of(context_, message) == Speaker::Assistant;
    };
    const Value* answer = std::find_if(request.messages.begin(), request.messages.end(), is_answer);
    request.messages = {request.messages.data, nullptr,
                        std::max(to_u32(answer - request.messages.begin()), std::uint32_t{1})};
    String prompts[2];
    for (const bool prompted : {false, true}) {
      const Value variables = with_member(context_, Value(&request.variables),
                                          "add_generation_prompt", Value::boolean(prompted));
      request.variables = variables.dict();
      const Result<String> prompt = run_template(context_, program_, facts_, request);
      if (!prompt) return void(context_.recover());
      prompts[prompted ? 1 : 0] = *prompt;
    }
    std::size_t same = common_size(prompts[0].view(), prompts[1].view());
    // Where a closing token gives way to the heading, the two may start alike.
    while (same < prompts[0].size && same != 0 && is_one_of(prompts[0].data[same - 1], "<|["))
      --same;
    heading_ = strip_spaces(prompts[1].from(same), kLeft).view();
    for (String rest = prompts[1]; rest.size != 0;) {
      const String run = rest.take_run();
      ending_ = run.origin == Origin::Trusted ? run.view() : "";
    }
  }

  /// Nothing if the template changed what it wrote for a turn before it reached the prompt.
  std::optional<std::vector<Offset>> locate(const Trace& trace, const String& prompt) {
    std::vector<Offset> spans;
    std::size_t end = 0;
    for (const Trace::Stretch& stretch : trace.stretches) {
      const String text = stretch.is_direct ? stretch.text : strip_spaces(stretch.text);
      const std::size_t begin = search(context_, prompt, text, std::max(end, stretch.earliest));
      if (begin == kNowhere) return std::nullopt;
      end = begin + text.size;
      const std::size_t start = begin + heading_size(text);
      if (start < end) spans.push_back({to_u32(start), to_u32(end)});
    }
    return spans;
  }

  /// A turn may start with less than the whole heading, or with the end of the turn before it. If
  /// the template always adds the heading, that is somewhere in how the prompt ends.
  std::size_t heading_size(String turn) {
    if (turn.size == 0 || turn.origin_at(0) != Origin::Trusted) return 0;
    const std::string_view markup = turn.take_run().view();
    if (!heading_.empty()) return longest_start(heading_, markup).end;
    const Offset found = longest_start(markup, ending_);
    return found.end - found.begin;
  }

  /// Where `text` holds the longest start of `part`. Tokens share their opening marks, so a match
  /// has to get past those.
  Offset longest_start(std::string_view part, std::string_view text) {
    Offset found;
    for (std::size_t at = 0; at < text.size() && context_.ok(); ++at) {
      const std::size_t same = common_size(text.substr(at), part);
      context_.spend_bytes(same);
      if (same > found.end - found.begin && !is_marks(part.substr(0, same)))
        found = {to_u32(at), to_u32(at + same)};
    }
    return found;
  }

  static bool is_marks(std::string_view text) {
    return std::all_of(text.begin(), text.end(),
                       [](char c) { return ascii_lower(c) == ascii_upper(c); });
  }

  /// Whether the spans of the request's stand-in hold what the assistant said, and nothing else.
  bool sets_turns_apart(const Request& request) {
    Trace trace = new_trace();
    const Audit audit(context_, program_, facts_, request, &trace);
    const auto spans = audit.prompt() ? locate(trace, *audit.prompt()) : std::nullopt;
    if (!spans) return false;
    return std::all_of(audit.pieces().begin(), audit.pieces().end(), [&](const auto& piece) {
      if (!piece.is_numbered) return true;
      const auto span = std::partition_point(spans->begin(), spans->end(),
                                             [&](Offset one) { return one.end <= piece.position; });
      const bool is_inside = span != spans->end() && span->begin <= piece.position;
      return is_inside ==
             (piece.said != Said::Tool &&
              speaker_of(context_, request.messages[piece.message]) == Speaker::Assistant);
    });
  }

  Context& context_;
  const Program& program_;
  const TokenizerFacts& facts_;
  std::string_view heading_, ending_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
