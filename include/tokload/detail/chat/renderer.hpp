#pragma once

#include "tokload/detail/chat/adapter.hpp"
#include "tokload/detail/chat/assistant_spans.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

inline ChatPrompt to_prompt(const String& text) {
  ChatPrompt prompt{std::string(text.view()), {}};
  for (String rest = text; rest.size != 0;) {
    const std::uint32_t begin = text.size - rest.size;
    if (rest.take_run().origin == Origin::Plain)
      prompt.plain.push_back({begin, text.size - rest.size});
  }
  return prompt;
}

/// Picks the template for a request, and renders it.
class Renderer {
 public:
  using Template = chat::Template;

  TOKLOAD_COLD static Result<Renderer> create(TokenizerFacts facts, ChatOptions options) {
    Renderer renderer(std::move(facts), std::move(options));
    TOKLOAD_TRY(renderer.parse_templates());
    return renderer;
  }

  [[nodiscard]] const ChatOptions& options() const { return options_; }
  [[nodiscard]] const TokenizerFacts& facts() const { return facts_; }

  /// The template that a request takes.
  [[nodiscard]] Result<const Template*> choose(bool has_tools) const {
    const std::optional<Template>& chosen = has_tools && for_tools_ ? for_tools_ : usual_;
    if (!chosen) return missing_template();
    return &*chosen;
  }

  /// Chooses the template for a request that was just read, and trusts its reasoning tags there.
  Result<const Template*> prepare(Context& context, const Request& request) const {
    const auto calls = [&](const Value& message) { return calls_of(context, message).size != 0; };
    // Tools may be withheld from a conversation that has called some.
    const bool needs_tools =
        request.has_tools ||
        (for_tools_ && std::any_of(request.messages.begin(), request.messages.end(), calls) &&
         (!usual_ || usual_->habits(facts_).lacks(Said::Call)));
    TOKLOAD_ASSIGN(const Template* chosen, choose(needs_tools));
    trust_reasoning_tags(context, request.messages, chosen->reasoning_tags);
    return chosen;
  }

  [[nodiscard]] ChatSupport support() const {
    const Template& usual = usual_ ? *usual_ : *for_tools_;
    const Habits &habits = usual.habits(facts_),
                 &with_tools = (for_tools_ ? *for_tools_ : usual).habits(facts_);
    const auto takes = [](const Habits& of, Said said) { return of.takes_text && !of.lacks(said); };
    ChatSupport support;
    support.system = takes(habits, Said::SystemText);
    support.tools = takes(with_tools, Said::Tool);
    support.tool_calls = takes(with_tools, Said::Call);
    support.parallel_tool_calls = takes(with_tools, Said::LaterCall);
    support.tool_results = takes(with_tools, Said::Result);
    support.reasoning = !habits.reasoning_field.empty();
    support.images = takes(habits, Said::Image);
    support.audio = takes(habits, Said::Audio);
    support.video = takes(habits, Said::Video);
    return support;
  }

  /// `given` is a ChatRequest or JSON text.
  template <class Given>
  Result<ChatPrompt> render(const Given& given, const Budget& budget = {}) const {
    Context context(budget);
    RequestReader reader(context, options_);
    TOKLOAD_ASSIGN(const Request request, reader.read(given));
    TOKLOAD_ASSIGN(const Template* chosen, prepare(context, request));
    Adapter adapter(context, *chosen, facts_);
    TOKLOAD_ASSIGN(const Adapter::Rendered rendered, adapter.render(request));
    return to_prompt(rendered.prompt);
  }

 private:
  Renderer(TokenizerFacts facts, ChatOptions options)
      : facts_(std::move(facts)), options_(std::move(options)) {}

  TOKLOAD_COLD Status parse_templates() {
    if (options_.template_text) {
      if (!options_.template_name.empty())
        return fail(ErrorCode::InvalidArgument, {"template_name and template_text are both set"});
      TOKLOAD_ASSIGN(usual_, parse(*options_.template_text, own_reasoning_tags()));
      return {};
    }
    const bool named = !options_.template_name.empty();
    for (const ChatTemplateSource& source : facts_.templates) {
      if (source.name == usual_name()) {
        TOKLOAD_ASSIGN(usual_, parse(source.text));
      } else if (!named && source.name == "tool_use") {
        TOKLOAD_ASSIGN(for_tools_, parse(source.text));
      }
    }
    return usual_ || for_tools_ ? Status() : missing_template();
  }

  /// The model writes these under any template, also one that never mentions them.
  [[nodiscard]] ReasoningTags own_reasoning_tags() const {
    for (const ChatTemplateSource& source : facts_.templates) {
      if (source.name != "default") continue;
      const Result<Template> own = parse(source.text);
      return own ? own->reasoning_tags : ReasoningTags();
    }
    return {};
  }

  Result<Template> parse(std::string_view text, const ReasoningTags& known = {}) const {
    TOKLOAD_ASSIGN(const std::shared_ptr<const Program> program, parse_template(text));
    return Template{program, ReasoningTagLearner(Probe(*program, facts_)).learn(known)};
  }

  [[nodiscard]] std::string_view usual_name() const {
    return options_.template_name.empty() ? std::string_view("default") : options_.template_name;
  }

  [[nodiscard]] TOKLOAD_COLD Error missing_template() const {
    if (facts_.templates.empty())
      return fail(ErrorCode::MissingFact, {"the tokenizer has no chat template"},
                  {Remedy::GiveTemplate, "give one with ChatOptions::template_text"});
    std::string names;
    for (const ChatTemplateSource& source : facts_.templates)
      names += (names.empty() ? "" : ", ") + quote(source.name);
    return fail(ErrorCode::InvalidArgument,
                {"no chat template is named ", quote(usual_name()), "; the tokenizer has ", names});
  }

  TokenizerFacts facts_;
  ChatOptions options_;
  std::optional<Template> usual_, for_tools_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
