// An assistant's message is plain text, since a model repeats what users tell it to. The exception
// is the tags that set its reasoning apart, such as <think>, which templates and models rely on.
// Which tokens those are is learned from the template, by rendering short conversations.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tokload/detail/chat/jinja/string_methods.hpp"
#include "tokload/detail/chat/probe.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

using ReasoningTags = std::vector<std::string_view>;

/// Makes `tags` trusted wherever they occur in the content of an assistant's message.
inline void trust_reasoning_tags(Context& context, const List& messages,
                                 const ReasoningTags& tags) {
  const auto trust_in = [&](Dict& owner, const String& name) {
    const Value given = find(context, owner, name);
    if (!given.is(Kind::String)) return;
    String text = given.string();
    for (const std::string_view tag : tags) {
      const String plain(tag, Origin::Plain);
      if (search(context, text, plain) != kNowhere)
        text = str::replaced(context, text, plain, tag, -1);
    }
    if (text.block != nullptr) put(context, owner, name, text);
  };
  if (tags.empty()) return;
  for (const Value& message : messages) {
    if (speaker_of(context, message) != Speaker::Assistant) continue;
    trust_in(message.dict(), "content");
    for (const Value& part : list_in(member(context, message, "content"))) {
      if (part.is(Kind::Dict)) trust_in(part.dict(), "text");
    }
  }
}

/// A token is a reasoning tag if the template does any of these:
/// - looks for it in what an assistant wrote, and not in what a user wrote;
/// - writes it inside an assistant's turn, before the answer;
/// - writes it around the reasoning that comes with a tool call.
/// But no token is, in either form, that has a role or that the template writes between turns.
class ReasoningTagLearner {
 public:
  explicit ReasoningTagLearner(const Probe& probe) : probe_(probe), facts_(probe.facts()) {}

  /// `known` are the model's tags, as another of its templates showed them.
  ReasoningTags learn(const ReasoningTags& known) && {
    for (const std::string_view tag : known) candidates_[key_of(tag)].marks_reasoning = true;
    list_candidates(probe_.program().source);
    if (candidates_.empty() || !rule_out_turn_markers()) return {};
    find_written_tags();
    ReasoningTags tags;
    for (const auto& [key, candidate] : candidates_) {
      if (!candidate.marks_turns && (candidate.marks_reasoning || is_looked_for(candidate)))
        tags.insert(tags.end(), candidate.forms.begin(), candidate.forms.end());
    }
    return tags;
  }

 private:
  /// A tag in its forms: <think> and </think> are one candidate, as are <|note> and <note|>.
  struct Candidate {
    std::vector<std::string_view> forms;
    bool marks_turns = false, marks_reasoning = false;
  };
  using Candidates = std::vector<Candidate*>;

  /// Bounds the time that a template can cost. Published ones name a few dozen.
  static constexpr std::size_t kMostCandidates = 128;

  // Words that no template holds, by which the parts of a prompt are found.
  static constexpr const char *kRule = "Qzrule", *kQuestion = "Qzquestion", *kAnswer = "Qzanswer",
                              *kSequel = "Qzsequel", *kThought = "Qzthought",
                              *kArgument = "Qzargument", *kResult = "Qzresult";

  /// The same for all forms of a tag: its name, then its punctuation sorted and without slashes.
  static std::string key_of(std::string_view spelling) {
    std::string name, marks;
    for (const char c : spelling) {
      const bool is_mark =
          byte_of(c) < 0x80 && !is_ascii_digit(c) && ascii_lower(c) == ascii_upper(c);
      if (c != '/') (is_mark ? marks : name) += c;
    }
    std::sort(marks.begin(), marks.end());
    return name + marks;
  }

  template <class Visit>
  void for_each_token(std::string_view text, const Visit& visit) const {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t size = facts_.markup.longest(text.substr(at)).size;
      if (size != 0) visit(text.substr(at, size));
      at += std::max<std::size_t>(size, 1);
    }
  }

  void list_candidates(std::string_view template_text) {
    for_each_token(template_text, [&](std::string_view token) {
      if (candidates_.size() < kMostCandidates) candidates_[key_of(token)];
    });
    for (const Markup::Tag& tag : facts_.tags) {
      const auto found = candidates_.find(key_of(tag.spelling));
      if (found == candidates_.end()) continue;
      found->second.forms.push_back(tag.spelling);
      if (tag.has_role) found->second.marks_turns = true;
    }
  }

  Candidates candidates_in(std::string_view text) {
    Candidates found;
    for_each_token(text, [&](std::string_view token) {
      const auto entry = candidates_.find(key_of(token));
      if (entry != candidates_.end()) found.push_back(&entry->second);
    });
    return found;
  }

  /// The text after the word `first` up to `second`, or to the end if `second` is empty.
  static std::string_view gap(std::string_view prompt, std::string_view first,
                              std::string_view second) {
    const std::size_t begin = prompt.find(first);
    if (begin == kNowhere) return {};
    prompt.remove_prefix(begin + first.size());
    const std::size_t end = second.empty() ? prompt.size() : prompt.find(second);
    return prompt.substr(0, end != kNowhere ? end : 0);
  }

  /// Those with only white space between them and `word`.
  Candidates beside(std::string_view prompt, std::string_view word) {
    const std::size_t at = prompt.find(word);
    if (at == kNowhere) return {};
    const std::string_view before = strip_spaces(prompt.substr(0, at)).view(),
                           after = strip_spaces(prompt.substr(at + word.size())).view();
    Candidates found;
    for (auto& entry : candidates_) {
      for (const std::string_view form : entry.second.forms) {
        if (ends_with(before, form) || starts_with(after, form)) found.push_back(&entry.second);
      }
    }
    return found;
  }

  std::string render(std::vector<ChatMessage> messages, std::string_view trusted_role = {}) const {
    return probe_.render(ChatRequest{std::move(messages), tools_}, trusted_role).value_or("");
  }

  /// A question, a call of a tool with these further `fields`, and its result.
  [[nodiscard]] std::string render_call(const ChatValue& arguments, ChatObject fields = {}) const {
    fields.emplace_back("tool_calls", ChatList{Probe::call(arguments)});
    return render({{"user", kQuestion},
                   {"assistant", "", std::move(fields)},
                   {"tool", kResult, {{"name", "f"}, {"tool_call_id", Probe::kCallId}}}});
  }

  /// Returns whether the template shows how it opens and ends an assistant's turn.
  bool rule_out_turn_markers() {
    const std::vector<ChatMessage> talk{
        {"user", kQuestion}, {"assistant", kAnswer}, {"user", kSequel}};
    std::string prompt = render(talk);
    if (prompt.empty()) {
      tools_ = Probe::tools();
      prompt = render(talk);
    }
    const std::string_view before = gap(prompt, kQuestion, kAnswer),
                           after = gap(prompt, kAnswer, kSequel);
    if (after.empty() || starts_with(after, before)) return false;

    const auto rule_out = [](const Candidates& markers) {
      for (Candidate* marker : markers) marker->marks_turns = true;
    };
    rule_out(candidates_in(after));
    // An empty pair of reasoning tags may stand here too. Any other pair closes after the answer.
    for (Candidate* opener : candidates_in(before)) {
      if (opener->forms.size() == 1) opener->marks_turns = true;
    }
    rule_out(beside(render({{"system", kRule}, {"user", kQuestion}}), kRule));
    const ChatValue as_object = ChatObject{{"a", kArgument}},
                    as_text = concat({R"({"a": ")", kArgument, R"("})"});
    for (const ChatValue& arguments : {as_object, as_text})
      rule_out(candidates_in(gap(render_call(arguments), kArgument, kResult)));
    return true;
  }

  /// Whether reasoning is a turn of its own, so that a marker before it comes again after it.
  bool reopens_turn(std::string_view prompt) {
    const Candidates before = candidates_in(gap(prompt, kQuestion, kThought)),
                     after = candidates_in(gap(prompt, kThought, kAnswer));
    return std::any_of(after.begin(), after.end(), [&](const Candidate* tag) {
      return tag->marks_turns && std::find(before.begin(), before.end(), tag) != before.end();
    });
  }

  void find_written_tags() {
    const auto note = [](const Candidates& written) {
      for (Candidate* tag : written) tag->marks_reasoning = true;
    };
    for (const bool thinks : {false, true}) {
      const ChatObject switches{{"enable_thinking", thinks}, {"thinking", thinks}};
      const ChatRequest request{{{"user", kQuestion}}, tools_, switches, true};
      note(candidates_in(gap(probe_.render(request).value_or(""), kQuestion, {})));
    }
    const ChatObject fields{{"reasoning_content", kThought},
                            {"reasoning", kThought},
                            {"thinking", kThought},
                            {"tool_plan", kThought}};
    const ChatList parts{ChatObject{{"type", "thinking"}, {"thinking", kThought}},
                         ChatObject{{"type", "text"}, {"text", kAnswer}}};
    for (const ChatMessage& answer :
         {ChatMessage{"assistant", kAnswer, fields}, {"assistant", parts}}) {
      const std::string prompt = render({{"user", kQuestion}, answer});
      const bool reopens = reopens_turn(prompt);
      for (Candidate* tag : candidates_in(gap(prompt, kQuestion, kAnswer)))
        (reopens ? tag->marks_turns : tag->marks_reasoning) = true;
    }
    // With a turn's marker on one side, the token on the other is more likely to open the call.
    const Candidates around = beside(render_call(ChatObject(), fields), kThought);
    if (around.size() == 2 && !around[0]->marks_turns && !around[1]->marks_turns) note(around);
  }

  /// A template finds a token only in trusted text, so trust changes the prompt if it looks.
  [[nodiscard]] bool is_looked_for(const Candidate& candidate) const {
    std::string text;
    for (const char* word : {kThought, kAnswer}) {
      for (const std::string_view form : candidate.forms)
        text += concat({form, "\n\n", word, "\n"});
    }
    text += candidate.forms.back();
    const std::vector<ChatMessage> talk{
        {"user", text}, {"assistant", text}, {"user", text}, {"assistant", text}};
    const std::string plain = render(talk), trusted = render(talk, "assistant");
    return !trusted.empty() && trusted != plain && render(talk, "user") == plain;
  }

  const Probe& probe_;
  const TokenizerFacts& facts_;
  std::map<std::string, Candidate> candidates_;
  ChatValue tools_;  ///< Only for a template that needs some.
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
