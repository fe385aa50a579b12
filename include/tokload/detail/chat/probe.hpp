// All that is known of a template's ways is learned by rendering short conversations with it.
#pragma once

#include <optional>
#include <string>

#include "tokload/detail/chat/run_template.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Renders requests of our own, with no adaptation and on a small budget. It views its arguments.
class Probe {
 public:
  Probe(const Program& program, const TokenizerFacts& facts) : program_(program), facts_(facts) {}

  /// The prompt, or nothing if the template refuses. `given` is a ChatRequest or JSON text. Only
  /// messages of `trusted_role` are trusted.
  template <class Given>
  std::optional<std::string> render(const Given& given, std::string_view trusted_role = {}) const {
    ChatOptions options;
    options.trusted_roles = {std::string(trusted_role)};
    Context context(kBudget);
    RequestReader reader(context, options);
    const Result<Request> request = reader.read(given);
    if (!request) return std::nullopt;
    const Result<String> text = run_template(context, program_, facts_, *request);
    if (!text) return std::nullopt;
    return std::string(text->view());
  }

 private:
  static constexpr Budget kBudget{std::size_t{1} << 17, std::size_t{4} << 20,
                                  std::size_t{256} << 10};

  const Program& program_;
  const TokenizerFacts& facts_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
