// tokload chat
#include "tokload/chat.hpp"

#include <utility>
#include <vector>

#include "chat_source.hpp"
#include "command.hpp"
#include "output.hpp"

namespace tokload::cli {
namespace {

class Chat final : public Command {
 public:
  void declare(Arguments& arguments) override {
    using Count = Arguments::Count;
    source_.declare(arguments);
    arguments.flag("--text", "Print the prompt in place of its ids", text_);
    arguments.value("--max-tokens N", "Drop the oldest turns until the prompt has at most N ids",
                    Count::Optional, into(full_.max_tokens));
    arguments.flag("--assistant-mask", "Print a second line, with 1 for each id of the assistant's",
                   full_.assistant_mask);
    arguments.flag("--supports", "Read no request; print what the template has a place for",
                   supports_);
  }

  int run(Output& out) override {
    if (text_ && full_.assistant_mask)
      throw UsageError("give --text or --assistant-mask, not both");
    const auto [tokenizer, options] = source_.load();
    const ChatTemplate chat = ChatTemplate::load(tokenizer, options);
    if (supports_) {
      print(chat.supports(), out);
      return 0;
    }
    const std::string request = ChatSource::read_input();
    const ChatEncoding encoding = chat.encode_full_json(request, full_).value();
    if (text_) {
      out << encoding.prompt.text;
      return 0;
    }
    print(encoding.ids, out);
    if (full_.assistant_mask) print(encoding.assistant_mask, out);
    return 0;
  }

 private:
  template <class Number>
  static void print(const std::vector<Number>& numbers, Output& out) {
    for (std::size_t at = 0; at < numbers.size(); ++at)
      (at == 0 ? out : out << " ") << static_cast<TokenId>(numbers[at]);
    out << "\n";
  }

  static void print(const ChatSupport& support, Output& out) {
    const std::pair<const char*, bool> rows[] = {
        {"system", support.system},
        {"tools", support.tools},
        {"tool_calls", support.tool_calls},
        {"parallel_tool_calls", support.parallel_tool_calls},
        {"tool_results", support.tool_results},
        {"reasoning", support.reasoning},
        {"images", support.images},
        {"audio", support.audio},
        {"video", support.video}};
    const char* before = "{\"";
    for (const auto& [name, is_so] : rows)
      out << std::exchange(before, ", \"") << name << (is_so ? "\": true" : "\": false");
    out << "}\n";
  }

  ChatSource source_;
  ChatFullOptions full_;
  bool text_ = false, supports_ = false;
};

}  // namespace

std::unique_ptr<Command> make_chat() { return std::make_unique<Chat>(); }

}  // namespace tokload::cli
