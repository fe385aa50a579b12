// The target for replies.
#include <random>

#include "exercise.hpp"
#include "fuzz/targets.hpp"
#include "reply_model.hpp"
#include "tokload/detail/support/json.hpp"

namespace fuzz {

/// The parts are a chat template, a response_template or nothing, and a model's output. Sixteen
/// changes of the output are read, since making the syntax takes longer than that.
void reply(std::string_view input) {
  using namespace replying;
  constexpr std::string_view kRequest = R"({"messages": [{"role": "user", "content": "Hi"}],
      "add_generation_prompt": true, "tools": [{"name": "book", "parameters": {"properties": {
      "nights": {"type": "integer"}, "crew": {"type": ["array", "null"]}}}}]})";
  const auto [chat_template, rest] = first_part(input);
  const auto [described, given] = first_part(rest);
  const Result<ReplySyntax> syntax = syntax_of(chat_template, described);
  if (!syntax) return require(testing::is_presentable(syntax.error()), syntax.error().what());
  if (chat_template.find("strftime_now") != chat_template.npos) return;

  std::mt19937_64 random(std::hash<std::string_view>()(input));
  const auto below = [&](std::size_t bound) { return static_cast<std::size_t>(random() % bound); };
  std::string output(given);
  for (int round = 0; round < 16; ++round) {
    Result<ReplyParser> first = syntax->start_json(kRequest), second = syntax->start_json(kRequest);
    if (!first || !second) return;
    const auto whole = read_in_pieces(*std::move(first), output, [] { return kNoLimit; });
    const auto split = read_in_pieces(*std::move(second), output, [&] { return below(6); });
    for (const Result<ReplyMessage>* message : {&whole, &split}) {
      if (!*message)
        return require(message->error().code() == ErrorCode::LimitExceeded,
                       message->error().what());
    }
    require(spelled(*whole) == spelled(*split), "a split changed the message");
    for (const ToolCall& call : whole->tool_calls) {
      const auto arguments = detail::parse_json(call.arguments);
      require(arguments ? arguments->root().is_object()
                        : arguments.error().code() == ErrorCode::LimitExceeded,
              "the arguments of a call are no JSON object");
    }
    output.replace(below(output.size() + 1), below(4),
                   given.substr(below(given.size() + 1), below(24)));
  }
}

}  // namespace fuzz
