// tokload chat
#include "tokload/chat.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "command.hpp"
#include "output.hpp"
#include "reader.hpp"
#include "source.hpp"
#include "tokload/api/limits.hpp"

namespace tokload::cli {
namespace {

class Chat final : public Command {
 public:
  void declare(Arguments& arguments) override {
    using Count = Arguments::Count;
    source_.declare(arguments);
    arguments.value("--template FILE", "Use this Jinja template in place of the tokenizer's",
                    Count::Optional, [this](const std::string& file) { template_file_ = file; });
    arguments.value("--template-name NAME", "Use the tokenizer's template of this name",
                    Count::Optional, into(options_.template_name));
    arguments.value("--trust NAME",
                    "Let this role or variable (user, tools...) hold control tokens; repeatable",
                    Count::Repeated, [this](const std::string& name) { set_trust(name, true); });
    arguments.value("--distrust NAME", "Read this role or variable as plain text; repeatable",
                    Count::Repeated, [this](const std::string& name) { set_trust(name, false); });
    arguments.flag("--text", "Print the prompt in place of its ids", text_);
    arguments.value("--max-tokens N", "Drop the oldest turns until the prompt has at most N ids",
                    Count::Optional, into(full_.max_tokens));
    arguments.flag("--assistant-mask", "Print a second line, with 1 for each id of the assistant's",
                   full_.assistant_mask);
    arguments.flag("--supports", "Read no request; print what the template has a place for",
                   supports_);
  }

  int run(Output& out) override {
    if (template_file_ && !options_.template_name.empty())
      throw UsageError("give --template or --template-name, not both");
    if (template_file_ == kStandardInput)
      throw UsageError("standard input is for the request; give --template a file");
    if (text_ && full_.assistant_mask)
      throw UsageError("give --text or --assistant-mask, not both");
    if (template_file_)
      options_.template_text = read_all(*template_file_, limits::kChatTemplateBytes);
    const Tokenizer tokenizer = source_.load();
    const ChatTemplate chat = ChatTemplate::load(tokenizer, options_);
    if (supports_) {
      print(chat.supports(), out);
      return 0;
    }
    const std::string request = read_all(kStandardInput, limits::kFileBytes);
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

  static std::string read_all(const std::string& path, std::size_t most_bytes) {
    Reader reader(path);
    while (reader.read()) {
      if (reader.window().size() > most_bytes)
        throw fail(ErrorCode::LimitExceeded, {reader.name(), ": more than ", most_bytes, " bytes"});
    }
    return std::string(reader.window());
  }

  /// Roles are listed if they are trusted, and variables if they are not.
  void set_trust(const std::string& name, bool trusted) {
    std::vector<std::string>& without = trusted ? options_.plain_variables : options_.trusted_roles;
    without.erase(std::remove(without.begin(), without.end(), name), without.end());
    (trusted ? options_.trusted_roles : options_.plain_variables).push_back(name);
  }

  Source source_;
  ChatOptions options_;
  std::optional<std::string> template_file_;
  ChatFullOptions full_;
  bool text_ = false, supports_ = false;
};

}  // namespace

std::unique_ptr<Command> make_chat() { return std::make_unique<Chat>(); }

}  // namespace tokload::cli
