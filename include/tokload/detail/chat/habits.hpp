// How a template wants a conversation spelled, and what it has no place for.
#pragma once

#include <bitset>

#include "tokload/detail/chat/audit.hpp"
#include "tokload/detail/chat/probe.hpp"
#include "tokload/detail/chat/respell.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

struct Habits {
  Spelling spelling;
  bool takes_text = false;  ///< If not, no probe came through, and the rest says little.
  std::bitset<kKindsSaid> lacking;
  std::string_view reasoning_field;  ///< Where to give reasoning so that it is written, or "".

  [[nodiscard]] bool lacks(Said said) const { return lacking[static_cast<std::size_t>(said)]; }
};

/// Settles one choice after another, each by the first spelling in which a probe comes through.
class HabitLearner {
 public:
  explicit HabitLearner(const Probe& probe) : probe_(probe) {}

  Habits learn() && {
    for (const bool empty_tools : {false, true}) {
      spelling_.empty_tools = empty_tools;
      habits_.takes_text = learn_content(Speaker::User, [](ChatValue content) {
        return ChatRequest{{{"user", std::move(content)}}};
      });
      if (habits_.takes_text) break;
      spelling_.empty_tools = false;
    }
    learn_content(Speaker::Assistant, [](ChatValue content) {
      return ChatRequest{{question(), {"assistant", std::move(content)}, question()}};
    });
    learn_system();
    learn_media();
    learn_tools();
    learn_reasoning();
    habits_.spelling = spelling_;
    if (!habits_.takes_text) habits_.lacking.reset();
    return habits_;
  }

 private:
  static ChatMessage question() { return {"user", "When?"}; }
  static ChatValue text_part() { return ChatObject{{"type", "text"}, {"text", "Now"}}; }

  /// A question, and an answer with calls. With `result`, that follows for each.
  static ChatRequest calling(std::initializer_list<const char*> ids, const ChatValue& result = {},
                             const ChatValue& text = {}) {
    ChatRequest request{{question(), {"assistant", text}}, Probe::tools()};
    ChatList calls;
    for (const char* id : ids) {
      calls.push_back(Probe::call(ChatObject{{"a", "b"}}, id));
      if (result.variant().index() != 0)
        request.messages.push_back({"tool", result, {{"name", "f"}, {"tool_call_id", id}}});
    }
    request.messages[1].fields = {{"tool_calls", calls}};
    return request;
  }

  /// Whether `given`, in the spelling so far, comes through whole. The loss of
  /// tools counts only if `with_tools`, since some templates take calls and no tools.
  bool passes(const ChatRequest& given, bool with_tools = false) {
    const auto judge = [&](Context& context, const Request& request) {
      Respeller respeller(context);
      const Audit audit(context, probe_.program(), probe_.facts(),
                        respeller.respell(request, spelling_));
      return context.ok() && audit.prompt() && audit.blemishes() == 0 &&
             std::all_of(audit.pieces().begin(), audit.pieces().end(), [&](const auto& piece) {
               return piece.is_shown || (piece.said == Said::Tool && !with_tools);
             });
    };
    return probe_.with_request(given, {}, judge).value_or(false);
  }

  /// Sets `choice` to the first of `options` with which `test` holds. If none does, it is restored.
  template <class Choice, class Test>
  static bool settle(Choice& choice, std::initializer_list<Choice> options, const Test& test) {
    const Choice before = choice;
    for (const Choice option : options) {
      choice = option;
      if (test()) return true;
    }
    choice = before;
    return false;
  }
  bool settle(bool& choice, const ChatRequest& request) {
    return settle(choice, {false, true}, [&] { return passes(request); });
  }

  void note(Said said, bool is_taken) {
    habits_.lacking[static_cast<std::size_t>(said)] = !is_taken;
  }

  template <class Make>
  bool learn_content(Speaker speaker, const Make& request_with) {
    using Content = Spelling::Content;
    Content& form = spelling_.content[static_cast<std::size_t>(speaker)] = Content::String;
    return settle(form, {Content::AsGiven, Content::String, Content::OnePart}, [&] {
      return passes(request_with(ChatList{text_part(), text_part()})) &&
             (form != Content::AsGiven || passes(request_with("Now")));
    });
  }

  void learn_system() {
    note(Said::SystemText, learn_content(Speaker::System, [](ChatValue content) {
           return ChatRequest{{{"system", std::move(content)}, question()}};
         }));
    spelling_.developer_as_system = true;
    settle(spelling_.developer_as_system, {{{"developer", "Now"}, question()}});
  }

  void learn_media() {
    for (std::size_t at = 0; at < kNoMedium; ++at) {
      const std::string type(kMedia[at].client_type);
      const ChatObject part{{"type", type}, {type, ChatObject{{"url", "a"}}}};
      note(static_cast<Said>(at),
           settle(spelling_.plain_types[at], {{{"user", ChatList{part, text_part()}}}}));
    }
  }

  void learn_tools() {
    using Blank = Spelling::Blank;
    const char* const id = Probe::kCallId;
    note(Said::Tool, passes({{question()}, Probe::tools()}, true));
    // Some templates write a call only once its result is there.
    const ChatRequest alone = calling({id}), answered = calling({id}, "Now");
    const bool takes_calls =
        settle(spelling_.beside_calls, {Blank::Empty, Blank::Absent, Blank::Null}, [&] {
          return settle(spelling_.arguments_as_text, {false, true},
                        [&] { return passes(alone) || passes(answered); });
        });
    note(Said::Call, takes_calls);
    note(Said::LaterCall, takes_calls && passes(calling({id, "call00002"})));
    note(Said::Result, takes_calls && learn_content(Speaker::Tool, [&](const ChatValue& content) {
                         return calling({id}, content);
                       }));
    if (!takes_calls) return;
    settle(spelling_.short_ids, calling({"call_0123456789abcdef"}));
    settle(spelling_.parts_text_from_calls, calling({id}, {}, "Now"));
  }

  /// Templates write reasoning in the last turn, or only beside a call.
  void learn_reasoning() {
    constexpr const char* kThought = "Qzthought";
    const auto is_written = [&](Context& context, Request request, std::string_view field) {
      Respeller respeller(context);
      request = respeller.respell(request, spelling_);
      List messages;
      context.push(messages, request.messages[0]);
      context.push(messages, with_member(context, request.messages[1], field, String(kThought)));
      request.messages = messages;
      const Result<String> prompt =
          run_template(context, probe_.program(), probe_.facts(), request);
      return prompt && prompt->view().find(kThought) != kNowhere;
    };
    ChatRequest requests[] = {{{question(), {"assistant", "Now"}}}, calling({Probe::kCallId})};
    for (const std::string_view field : kReasoningFields) {
      for (ChatRequest& request : requests) {
        request.variables = {{"enable_thinking", true}, {"thinking", true}};
        const auto test = [&](Context& context, const Request& read) {
          return is_written(context, read, field);
        };
        if (probe_.with_request(request, {}, test).value_or(false))
          return void(habits_.reasoning_field = field);
      }
    }
  }

  const Probe& probe_;
  Habits habits_;
  Spelling spelling_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
