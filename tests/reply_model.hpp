// A small model with any chat template or response_template, for the tests and the fuzzer.
#pragma once

#include <fstream>
#include <iterator>

#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/json_builder.hpp"
#include "tokload/reply.hpp"

namespace replying {

using namespace tokload;

/// <|eot|> is its stop id. `described` is a response_template, or empty.
inline Result<Tokenizer> tokenizer_of(std::string_view chat_template,
                                      std::string_view described = {}) {
  using detail::JsonText;
  static const std::string vocabulary = [] {
    std::ifstream file(TOKLOAD_FIXTURES "/chat/tokenizer/tokenizer.json", std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  }();
  const JsonText tokens = JsonText::array({"<muse>", "</muse>", "<use>", "</use>"});
  const JsonText config =
      JsonText::object({{"chat_template", chat_template},
                        {"response_template",
                         described.empty() ? JsonText() : JsonText::raw(std::string(described))},
                        {"eos_token", "<|eot|>"},
                        {"additional_special_tokens", tokens}});
  const MemoryFile files[] = {{"tokenizer.json", vocabulary},
                              {"tokenizer_config.json", config.text()}};
  return Tokenizer::try_load_memory(files);
}

inline Result<ReplySyntax> syntax_of(std::string_view chat_template,
                                     std::string_view described = {}) {
  TOKLOAD_ASSIGN(const Tokenizer tokenizer, tokenizer_of(chat_template, described));
  return ReplySyntax::try_load(tokenizer);
}

/// Reads `output` in pieces of `next_size()` bytes. Fails unless the deltas add up to the message.
template <class NextSize>
Result<ReplyMessage> read_in_pieces(ReplyParser parser, std::string_view output,
                                    NextSize next_size) {
  ReplyMessage joined;
  for (bool is_last = false; !is_last;) {
    is_last = output.empty();
    const std::string_view piece = output.substr(0, next_size());
    output.remove_prefix(piece.size());
    TOKLOAD_ASSIGN(const ReplyDelta delta, is_last ? parser.finish() : parser.push_text(piece));
    if (delta.first_call != joined.tool_calls.size())
      return Error(ErrorCode::Malformed, "a call is misplaced");
    joined.content += delta.content;
    joined.reasoning += delta.reasoning;
    joined.tool_calls.insert(joined.tool_calls.end(), delta.tool_calls.begin(),
                             delta.tool_calls.end());
  }
  joined.fields = parser.message().fields;
  if (joined.to_json() == parser.message().to_json()) return parser.message();
  return Error(ErrorCode::Malformed, "the deltas are not the message");
}

/// All of a message, to compare.
inline std::string spelled(const ReplyMessage& message) {
  return message.to_json().append(name_of(message.finish_reason));
}

}  // namespace replying
