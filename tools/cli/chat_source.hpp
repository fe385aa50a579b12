#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "command.hpp"
#include "reader.hpp"
#include "source.hpp"
#include "tokload/api/limits.hpp"
#include "tokload/chat.hpp"

namespace tokload::cli {

/// A SOURCE with the options that choose its chat template, for a command that reads a request.
class ChatSource {
 public:
  struct Loaded {
    Tokenizer tokenizer;
    ChatOptions options;
  };

  void declare(Arguments& arguments) {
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
  }

  Loaded load() {
    if (template_file_ && !options_.template_name.empty())
      throw UsageError("give --template or --template-name, not both");
    if (template_file_ == kStandardInput)
      throw UsageError("standard input is for the request; give --template a file");
    if (template_file_)
      options_.template_text = read_all(*template_file_, limits::kChatTemplateBytes);
    return {source_.load(), options_};
  }

  static std::string read_input() { return read_all(kStandardInput, limits::kFileBytes); }

 private:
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
};

}  // namespace tokload::cli
