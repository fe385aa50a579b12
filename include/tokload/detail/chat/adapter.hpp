// Renders a request in the first spelling in which all that it says reaches the prompt. The first
// to be tried is the caller's, so where transformers' prompt is sound, it is the one given.
#pragma once

#include "tokload/detail/chat/template.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

class Adapter {
 public:
  /// These view the adapter.
  struct Rendered {
    Request request;
    String prompt;
  };

  Adapter(Context& context, const Template& chosen, const TokenizerFacts& facts)
      : context_(context), template_(chosen), facts_(facts), respeller_(context) {}

  Result<Rendered> render(Request given) {
    if (would_lose_functions(given))
      return fail(ErrorCode::Unsupported, {"the chat template has no place for \"functions\"; give "
                                           "them only as \"tools\""});
    given.messages = with_reasoning_in_place(given.messages);
    if (is_only_text(given)) {
      const Result<String> prompt = run(given);
      if (prompt) as_given_ = *prompt;
      if (prompt && holds_each_text(*prompt, given.messages)) return Rendered{given, *prompt};
      if (!context_.recover()) return prompt.error();
    }
    Request request = given;
    for (step_ = 0; step_ < kSteps && context_.ok(); ++step_) {
      if (step_ != 0) {
        const Request before = std::exchange(request, respeller_.respell(given, spelling()));
        if (is_same(before, request)) continue;
      }
      attempt(request);
      if (best_ && fewest_blemishes_ == 0) break;
    }
    if (!limit_) return limit_.error();
    if (!context_.ok()) return context_.error();
    if (best_) return *best_;
    // A template that writes no message at all has some other use.
    if (shows_any_ || habits().takes_text) return fault_.error();
    TOKLOAD_ASSIGN(const String prompt, as_given_ ? *as_given_ : run(given));
    return Rendered{given, prompt};
  }

 private:
  // As given; by the template's habits; and for what only some conversations bring out, in the
  // plainest way, and then with text apart from calls as well.
  static constexpr int kSteps = 4, kByHabit = 1;

  [[nodiscard]] const Habits& habits() const { return template_.habits(facts_); }

  [[nodiscard]] Spelling spelling() const {
    Spelling spelling = habits().spelling;
    if (step_ == kByHabit) return spelling;
    std::replace(spelling.content.begin(), spelling.content.end(), Spelling::Content::AsGiven,
                 Spelling::Content::String);
    spelling.developer_as_system = spelling.joins_system = spelling.fills_gaps = true;
    if (step_ == kSteps - 1) spelling.parts_text_from_calls = true;
    return spelling;
  }

  Result<String> run(const Request& request) {
    return run_template(context_, *template_.program, facts_, request);
  }

  bool is_same(const Request& a, const Request& b) {
    return a.variables.size == b.variables.size && equal(context_, a.messages, b.messages) &&
           (a.tools.is_same(b.tools) || equal(context_, a.tools, b.tools));
  }

  /// OpenAI's clients once sent tools under this name, which few templates read.
  bool would_lose_functions(const Request& request) {
    constexpr std::string_view kName = "functions";
    if (list_in(find(context_, request.variables, String(kName))).size == 0) return false;
    const std::vector<Global>& read = template_.program->globals;
    return std::none_of(read.begin(), read.end(),
                        [&](const Global& global) { return global.name == kName; });
  }

  /// The reader has put reasoning under the first two of its names. A template may read the third.
  List with_reasoning_in_place(const List& messages) {
    const auto reasoning = [this](const Value& message) {
      return message.dict().size > 2 ? member(context_, message, kReasoningFields[0])
                                     : Value::omitted();
    };
    const auto reasons = [&](const Value& message) { return reasoning(message).is_given(); };
    if (std::none_of(messages.begin(), messages.end(), reasons) ||
        habits().reasoning_field != kReasoningFields[2])
      return messages;
    return with_each(context_, messages,
                     [&](const Value& message) {
                       return with_member(context_, message, kReasoningFields[2],
                                          reasoning(message));
                     })
        .list();
  }

  /// The usual case, which needs no audit if its texts are in the prompt as they were given.
  static bool is_only_text(const Request& request) {
    const auto is_text = [](const Value& message) {
      const Dict& fields = message.dict();
      const auto is_string = [&](std::size_t at) {
        const std::string_view name = fields.key(at).view();
        return (name == "role" || name == "content") && fields.value(at).is(Kind::String);
      };
      return fields.size == 2 && is_string(0) && is_string(1);
    };
    return !is_true(request.tools) && !is_true(request.documents) &&
           std::all_of(request.messages.begin(), request.messages.end(), is_text);
  }

  /// In order, and each with its origin, so that one text cannot pass for another.
  bool holds_each_text(const String& prompt, const List& messages) {
    // Searching on a budget of its own keeps the time linear. The audit takes over if it runs out.
    Context searching({std::size_t{prompt.size} + 64});
    std::size_t at = 0;
    for (const Value& message : messages) {
      const Value content = member(context_, message, "content");
      const String text = strip_spaces(content.is(Kind::String) ? content.string() : String());
      if (text.size == 0) continue;
      for (;; ++at) {
        at = search(searching, prompt, text, at);
        if (at == kNowhere) return false;
        if (prompt.origin_at(at) == text.origin_at(0)) break;
      }
      at += text.size;
    }
    return true;
  }

  void attempt(const Request& request) {
    const Audit audit(context_, *template_.program, facts_, request);
    if (!context_.ok()) return;
    for (const Audit::Piece& piece : audit.pieces()) shows_any_ = shows_any_ || piece.is_shown;
    if (audit.loses_any()) {
      fault_ = fail(ErrorCode::Unsupported, {no_place_for(*culprit(audit), request)});
      return;
    }
    if (best_ && audit.blemishes() >= fewest_blemishes_) return;
    const Result<String> prompt = step_ == 0 && as_given_ ? *as_given_ : run(request);
    if (prompt) {
      best_ = Rendered{request, *prompt};
      fewest_blemishes_ = audit.blemishes();
    } else if (!context_.recover()) {
      limit_ = prompt.error();
    } else if (step_ <= kByHabit) {  // Later, it is the respelling that the template objects to.
      const Audit::Piece* piece = audit.prompt() ? nullptr : culprit(audit);
      if (piece != nullptr) {
        fault_ = within(no_place_for(*piece, request), prompt.error());
      } else if (const std::size_t at = first_split(request); at != kNowhere) {
        fault_ = within(no_place_for({Said::TextBesideCall, at, true}, request), prompt.error());
      } else {
        fault_ = prompt.error();
      }
    }
  }

  /// The first message that is text taken from beside calls, or kNowhere. A template that wants
  /// roles to alternate objects to that, though the caller's did alternate.
  static std::size_t first_split(const Request& request) {
    for (std::size_t at = 1; at < request.positions.size; ++at) {
      if (request.positions[at].integer() == request.positions[at - 1].integer()) return at - 1;
    }
    return kNowhere;
  }

  /// The piece to blame, or null. One that the template never takes may take others down with it.
  [[nodiscard]] const Audit::Piece* culprit(const Audit& audit) const {
    const Audit::Piece* first_lost = nullptr;
    for (const Audit::Piece& piece : audit.pieces()) {
      if (piece.is_shown) continue;
      if (habits().lacks(piece.said)) return &piece;
      if (first_lost == nullptr && audit.prompt()) first_lost = &piece;
    }
    return first_lost;
  }

  std::string no_place_for(const Audit::Piece& piece, const Request& request) {
    static constexpr std::string_view kNames[kKindsSaid] = {"an image",
                                                            "audio",
                                                            "a video",
                                                            "content that is not text",
                                                            "the message",
                                                            "a system message",
                                                            "text beside a tool call",
                                                            "tools",
                                                            "a tool call",
                                                            "a second tool call in one message",
                                                            "the arguments of a tool call",
                                                            "a tool's result",
                                                            "documents"};
    std::string text = concat(
        {"the chat template has no place for ", kNames[static_cast<std::size_t>(piece.said)]});
    if (piece.said == Said::Documents) return text;
    if (piece.said == Said::Tool) return text + concat({" (tools[", piece.message, "])"});
    const std::string_view role = word_in(context_, request.messages[piece.message], "role");
    if (piece.said == Said::Text) text += concat({" of the role ", quote(role)});
    return text + concat({" (messages[", request.position_of(piece.message).integer(), "])"});
  }

  Context& context_;
  const Template& template_;
  const TokenizerFacts& facts_;
  Respeller respeller_;
  int step_ = 0;
  std::optional<String> as_given_;
  std::optional<Rendered> best_;
  std::size_t fewest_blemishes_ = 0;
  bool shows_any_ = false;
  Status fault_, limit_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
