#pragma once

#include <deque>

#include "tokload/detail/chat/reply/derive/fragment.hpp"
#include "tokload/detail/chat/template.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// An assistant's message of our own.
struct Answer {
  bool has_text = false, has_thought = false;
  std::size_t calls = 0;
  /// Of each call, in JSON. The default gives the two keys the two numbers.
  std::string arguments = with_first(word::kNumbers[0]);

  static std::string with_first(std::string_view value) {
    return concat({"{\"", word::kKeys[0], "\": ", value, ", \"", word::kKeys[1],
                   "\": ", word::kNumbers[1], "}"});
  }
};

/// What a template writes after a user's question. Empty if it refuses.
class Sample {
 public:
  Sample() = default;
  Sample(std::string_view text, const Trie& markup) : text_(text), markup_(&markup) {}

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool has(std::string_view part) const { return text_.find(part) != text_.npos; }
  [[nodiscard]] Fragment atoms() const {
    return text_.empty() ? Fragment() : Fragment(text_, *markup_);
  }

  // Each is empty if `part` is not there.
  [[nodiscard]] Sample before(std::string_view part) const {
    return has(part) ? slice(0, text_.find(part)) : Sample();
  }
  [[nodiscard]] Sample after(std::string_view part) const {
    return has(part) ? slice(text_.find(part) + part.size(), text_.size()) : Sample();
  }
  [[nodiscard]] Fragment between(std::string_view first, std::string_view second) const {
    return after(first).before(second).atoms();
  }

  // These take places in its text.
  [[nodiscard]] Sample up_to(const char* end) const { return slice(0, offset_of(end)); }
  [[nodiscard]] Sample from(const char* begin) const {
    return slice(offset_of(begin), text_.size());
  }

 private:
  [[nodiscard]] std::size_t offset_of(const char* place) const {
    if (text_.empty() || place < text_.data()) return 0;
    return lesser(static_cast<std::size_t>(place - text_.data()), text_.size());
  }
  [[nodiscard]] Sample slice(std::size_t begin, std::size_t end) const {
    return begin < end ? Sample(text_.substr(begin, end - begin), *markup_) : Sample();
  }

  std::string_view text_;
  const Trie* markup_ = nullptr;
};

/// Has a template write short conversations, spelled as it likes them. It keeps their text.
class Samples {
 public:
  /// With `always_thinks`, thinking is switched on also for a turn that has no reasoning.
  Samples(const chat::Template& of, const chat::TokenizerFacts& facts, bool always_thinks)
      : template_(of),
        facts_(facts),
        probe_(*of.program, facts),
        habits_(of.habits(facts)),
        always_thinks_(always_thinks) {
    // Offering tools changes little after the question, but some templates need them.
    needs_tools_ = !turn({true}).has(word::kAnswer);
    if (!turn({true, true}).has(word::kThought)) {
      thinks_in_parts_ = true;
      const Sample in_parts = turn({true, true});
      thinks_in_parts_ = in_parts.has(word::kAnswer) && in_parts.has(word::kThought) &&
                         !in_parts.has("'thinking'") && !in_parts.has("\"thinking\"");
    }
  }

  [[nodiscard]] const chat::Template& source() const { return template_; }
  [[nodiscard]] const Trie& markup() const { return facts_.markup; }

  [[nodiscard]] bool thinks_for(const Answer& answer) const {
    return always_thinks_ || answer.has_thought;
  }

  /// A sample of a copy of `text`.
  Sample keep(std::string_view text) {
    WholeCharacters().add(text.substr(0, kLongest), texts_.emplace_back());
    return {texts_.back(), markup()};
  }

  /// The generation prompt, with thinking switched on or off.
  Sample prompt(bool thinks = true) {
    ChatRequest request = asking(false, thinks);
    request.add_generation_prompt = true;
    return render(request);
  }

  /// `answer` as the last message, or as the last but for the results of its calls where the
  /// template writes no call without.
  Sample turn(const Answer& answer) { return turn(answer, thinks_for(answer)); }
  Sample turn(const Answer& answer, bool thinks) {
    ChatRequest request = asking(answer.calls != 0, thinks);
    request.messages.push_back(message_of(answer));
    const Sample alone = render(request, {}, !(answer.has_thought && thinks_in_parts_));
    return answer.calls == 0 || alone.has(word::kKeys[0]) ? alone
                                                          : answered(answer).before(word::kResult);
  }

  /// `answer`, the results of its calls, and a last answer.
  Sample answered(const Answer& answer) {
    ChatRequest request = asking(true, thinks_for(answer));
    request.messages.push_back(message_of(answer));
    for (std::size_t at = 0; at < answer.calls; ++at) {
      request.messages.push_back(
          {"tool", word::kResult, {{"name", word::kNames[at]}, {"tool_call_id", word::kIds[at]}}});
    }
    request.messages.push_back({"assistant", word::kSequel});
    return render(request);
  }

  /// A message of this content, in which markers count, and then another question.
  Sample history(std::string content = word::kAnswer) {
    ChatRequest request = asking(false, true);
    request.messages.push_back({"assistant", std::move(content)});
    request.messages.push_back({"user", word::kSequel});
    return render(request, "assistant");
  }

  /// The tools that it offers, in JSON. Only their first parameter has a type.
  static std::string tools(std::string_view type = "string") {
    std::string all;
    for (const char* name : word::kNames) {
      all +=
          concat({all.empty() ? "[" : ", ", R"({"type": "function", "function": {"name": ")", name,
                  R"(", "description": "F", "parameters": {"type": "object", "required": [], )",
                  R"("properties": {")", word::kKeys[0], R"(": {"type": ")", type,
                  R"(", "description": "A"}}}}})"});
    }
    return all + "]";
  }

 private:
  /// Bounds the time that a template can cost. A published one writes a few hundred bytes.
  static constexpr std::size_t kLongest = 4096;

  [[nodiscard]] ChatRequest asking(bool with_tools, bool thinks) const {
    ChatRequest request{{{"user", word::kQuestion}}};
    if (with_tools || needs_tools_) request.tools = ChatJson{tools()};
    request.variables = {{"enable_thinking", thinks}, {"thinking", thinks}};
    for (const char* name : {"bos_token", "eos_token"}) {
      // A request has to supply those that the tokenizer lacks.
      const auto is_it = [name](const auto& variable) { return variable.name == name; };
      if (std::none_of(facts_.variables.begin(), facts_.variables.end(), is_it))
        request.variables.emplace_back(name, concat({"<", name, ">"}));
    }
    return request;
  }

  [[nodiscard]] ChatMessage message_of(const Answer& answer) const {
    ChatMessage message{"assistant", answer.has_text ? word::kAnswer : ""};
    if (answer.has_thought && thinks_in_parts_) {
      ChatList parts{ChatObject{{"type", "thinking"}, {"thinking", word::kThought}}};
      if (answer.has_text)
        parts.emplace_back(ChatObject{{"type", "text"}, {"text", word::kAnswer}});
      message.content = std::move(parts);
    } else if (answer.has_thought) {
      for (const std::string_view field : chat::kReasoningFields)
        message.fields.emplace_back(field, word::kThought);
      if (answer.calls != 0) message.fields.emplace_back("tool_plan", word::kThought);
    }
    ChatList calls;
    for (std::size_t at = 0; at < answer.calls; ++at) {
      const ChatObject function{{"name", word::kNames[at]},
                                {"arguments", ChatJson{answer.arguments}}};
      calls.emplace_back(
          ChatObject{{"id", word::kIds[at]}, {"type", "function"}, {"function", function}});
    }
    if (!calls.empty()) message.fields.emplace_back("tool_calls", std::move(calls));
    return message;
  }

  Sample render(const ChatRequest& given, std::string_view trusted_role = {},
                bool respells = true) {
    const auto run = [&](chat::Context& context, const chat::Request& request) {
      chat::Spelling spelling = habits_.spelling;
      spelling.parts_text_from_calls = false;
      if (!respells) spelling.content.fill(chat::Spelling::Content::AsGiven);
      chat::Respeller respeller(context);
      const Result<chat::String> text = chat::run_template(context, probe_.program(), facts_,
                                                           respeller.respell(request, spelling));
      return std::string(text ? text->view() : "");
    };
    const std::string whole = probe_.with_request(given, trusted_role, run).value_or("");
    return keep(Sample(whole, markup()).after(word::kQuestion).text());
  }

  const chat::Template& template_;
  const chat::TokenizerFacts& facts_;
  chat::Probe probe_;
  const chat::Habits& habits_;
  bool always_thinks_, needs_tools_ = false, thinks_in_parts_ = false;
  std::deque<std::string> texts_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
