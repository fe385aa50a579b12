// All that is known of a template's ways is learned by rendering short conversations with it.
#pragma once

#include <optional>
#include <string>

#include "tokload/detail/chat/request_reader.hpp"
#include "tokload/detail/chat/run_template.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Renders requests of our own, with no adaptation and on a small budget. It views its arguments.
class Probe {
 public:
  Probe(const Program& program, const TokenizerFacts& facts) : program_(program), facts_(facts) {}

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const TokenizerFacts& facts() const { return facts_; }

  /// The prompt, or nothing if the template refuses. `given` is a ChatRequest or JSON text. Only
  /// messages of `trusted_role` are trusted.
  template <class Given>
  std::optional<std::string> render(const Given& given, std::string_view trusted_role = {}) const {
    const auto prompt = [this](Context& context, const Request& request) {
      const Result<String> text = run_template(context, program_, facts_, request);
      return text ? std::optional<std::string>(text->view()) : std::nullopt;
    };
    return with_request(given, trusted_role, prompt).value_or(std::nullopt);
  }

  /// What `use(context, request)` gives, or nothing if the request cannot be read.
  template <class Given, class Use>
  auto with_request(const Given& given, std::string_view trusted_role, const Use& use) const
      -> std::optional<std::invoke_result_t<Use, Context&, const Request&>> {
    ChatOptions options;
    options.trusted_roles = {std::string(trusted_role)};
    Context context(kBudget);
    RequestReader reader(context, options);
    Result<Request> request = reader.read(given);
    if (!request) return std::nullopt;
    // Callers may supply these where the tokenizer does not, and many templates need them.
    for (const char* name : {"bos_token", "eos_token"}) {
      if (!facts_.variable(name).is_given() &&
          !find(context, request->variables, String(name)).is_given())
        put(context, request->variables, String(name), String());
    }
    return std::make_optional(use(context, *request));
  }

  // A tool that every template takes, and a call of it.
  static constexpr const char* kCallId = "call00001";
  static ChatValue tools() {
    return ChatJson{R"([{"type": "function", "function": {"name": "f", "description": "F",
        "parameters": {"type": "object", "required": ["a"],
                       "properties": {"a": {"type": "string", "description": "A"}}}}}])"};
  }
  static ChatValue call(const ChatValue& arguments, const char* id = kCallId) {
    const ChatObject function{{"name", "f"}, {"arguments", arguments}};
    return ChatObject{{"id", id}, {"type", "function"}, {"function", function}};
  }

 private:
  static constexpr Budget kBudget{std::size_t{1} << 17, std::size_t{4} << 20,
                                  std::size_t{256} << 10};

  const Program& program_;
  const TokenizerFacts& facts_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
