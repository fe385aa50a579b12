#pragma once

#include "tokload/detail/chat/continuation.hpp"
#include "tokload/detail/chat/jinja/evaluator.hpp"
#include "tokload/detail/chat/request_reader.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// What rendering needs to know of a tokenizer.
struct TokenizerFacts {
  struct Variable {
    std::string name, text;
  };
  Span<const ChatTemplateSource> templates;
  std::vector<Variable> variables;  ///< `bos_token` and the like.
  IsMarkup is_markup;
};

/// Picks the template for a request, and renders it.
class Renderer {
 public:
  TOKLOAD_COLD static Result<Renderer> create(TokenizerFacts facts, ChatOptions options) {
    Renderer renderer(std::move(facts), std::move(options));
    TOKLOAD_TRY(renderer.parse_templates());
    return renderer;
  }

  [[nodiscard]] const ChatOptions& options() const { return options_; }

  /// `request` is a ChatRequest or JSON text.
  template <class Request>
  Result<ChatPrompt> render(const Request& request, const Budget& budget = {}) const {
    Context context(budget);
    RequestReader reader(context, options_);
    TOKLOAD_ASSIGN(const Dict variables, reader.read(request));
    return render_variables(context, variables);
  }

 private:
  Renderer(TokenizerFacts facts, ChatOptions options)
      : facts_(std::move(facts)), options_(std::move(options)) {}

  TOKLOAD_COLD Status parse_templates() {
    if (options_.template_text) {
      if (!options_.template_name.empty())
        return fail(ErrorCode::InvalidArgument, {"template_name and template_text are both set"});
      TOKLOAD_ASSIGN(usual_, parse_template(*options_.template_text));
      return {};
    }
    const bool named = !options_.template_name.empty();
    for (const ChatTemplateSource& source : facts_.templates) {
      if (source.name == usual_name()) {
        TOKLOAD_ASSIGN(usual_, parse_template(source.text));
      } else if (!named && source.name == "tool_use") {
        TOKLOAD_ASSIGN(for_tools_, parse_template(source.text));
      }
    }
    return usual_ != nullptr || for_tools_ != nullptr ? Status() : missing_template();
  }

  [[nodiscard]] std::string_view usual_name() const {
    return options_.template_name.empty() ? std::string_view("default") : options_.template_name;
  }

  [[nodiscard]] TOKLOAD_COLD Error missing_template() const {
    if (facts_.templates.empty())
      return fail(ErrorCode::MissingFact, {"the tokenizer has no chat template; give one with "
                                           "ChatOptions::template_text or --template"});
    std::string names;
    for (const ChatTemplateSource& source : facts_.templates)
      names += (names.empty() ? "" : ", ") + quote(source.name);
    return fail(ErrorCode::InvalidArgument,
                {"no chat template is named ", quote(usual_name()), "; the tokenizer has ", names});
  }

  Result<ChatPrompt> render_variables(Context& context, Dict variables) const {
    const bool has_tools = !find(context, variables, String("tools"))->is(Kind::None);
    const Program* program = (has_tools && for_tools_ != nullptr ? for_tools_ : usual_).get();
    if (program == nullptr) return missing_template();
    if (facts_.is_markup) context.is_markup = &facts_.is_markup;
    for (const TokenizerFacts::Variable& token : facts_.variables) {
      if (find(context, variables, String(token.name)) == nullptr)
        put(context, variables, String(token.name), String(token.text));
    }

    Continuation continuation(context);
    TOKLOAD_TRY(continuation.prepare(variables, program->source));
    TOKLOAD_ASSIGN(const String whole, Evaluator(context, *program).render(variables));
    TOKLOAD_ASSIGN(const String text, continuation.cut(whole));
    return to_prompt(text);
  }

  static ChatPrompt to_prompt(const String& text) {
    ChatPrompt prompt{std::string(text.view()), {}};
    for (String rest = text; rest.size != 0;) {
      const std::uint32_t begin = text.size - rest.size;
      if (rest.take_run().origin == Origin::Plain)
        prompt.plain.push_back({begin, text.size - rest.size});
    }
    return prompt;
  }

  TokenizerFacts facts_;
  ChatOptions options_;
  std::shared_ptr<const Program> usual_, for_tools_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
