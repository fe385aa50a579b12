// Ending a prompt inside its last message, as transformers does: a tag is put after the message's
// text, and the prompt is cut where the tag comes out.
#pragma once

#include "tokload/detail/chat/jinja/sequences.hpp"
#include "tokload/detail/chat/request.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

class Continuation {
 public:
  explicit Continuation(Context& context) : context_(context) {}

  /// The messages, with the last one tagged if the request asks for that, with true or with the
  /// name of a field.
  Result<List> prepare(const Request& request, std::string_view template_text) {
    active_ = is_true(request.continued);
    if (!active_) return request.messages;
    if (is_true(find(context_, request.variables, String("add_generation_prompt"))))
      return refuse({"add_generation_prompt contradicts it"});
    const std::string_view field =
        request.continued.is(Kind::String) ? request.continued.view() : "content";
    Value last = request.messages[request.messages.size - 1];
    const Value content = member(context_, last, field);
    bool is_used = false;
    const auto tag_field = [&](std::string_view name) {
      is_used = is_used || search(context_, template_text, name) != kNowhere;
      last = with_member(context_, last, name, tagged(content));
    };
    // Reasoning is there under several names.
    for (const std::string_view name : kReasoningFields) {
      if (name != field && is_among(kReasoningFields, field) &&
          equal(context_, member(context_, last, name), content))
        tag_field(name);
    }
    tag_field(field);
    if (!is_used) return refuse({"the template does not use ", quote(field)});
    if (!text_) return refuse({"the last message has no text in ", quote(field)});
    return with_item(request.messages, request.messages.size - 1, last);
  }

  Result<String> cut(const String& prompt) {
    if (!active_) return prompt;
    const std::size_t at = search_back(context_, prompt.view(), kTag.substr(0, kTag.size() - 1));
    if (at == kNowhere ||
        search(context_, prompt.view(), strip_spaces(*text_).view()) == kNowhere) {
      return refuse({"the template leaves out some of the last message"});
    }
    // A template that trimmed the tag's space would have trimmed the message's own.
    return starts_with(prompt.from(at).view(), kTag) ? prompt.slice(0, at)
                                                     : strip_spaces(prompt.slice(0, at), kRight);
  }

 private:
  static constexpr std::string_view kTag = "CONTINUE_FINAL_MESSAGE_TAG ";

  List with_item(const List& items, std::size_t position, const Value& item) {
    List changed;
    for (std::size_t at = 0; at < items.size; ++at)
      context_.push(changed, at == position ? item : items[at]);
    return changed;
  }

  /// A text with the tag after it, or a list of parts with the tag after the last text.
  Value tagged(const Value& content) {
    if (content.is(Kind::String)) {
      String text = *(text_ = content.string());
      context_.append(text, {kTag, text.overall_origin()});
      return text;
    }
    const List parts = list_in(content);
    for (std::size_t at = parts.size; at-- > 0;) {
      const Value text = member(context_, parts[at], "text");
      if (!text.is_given()) continue;
      if (!text.is(Kind::String)) break;
      const Value part = with_member(context_, parts[at], "text", tagged(text));
      return Value(with_item(parts, at, part)).with(content.origin);
    }
    return content;
  }

  TOKLOAD_COLD Error refuse(std::initializer_list<MessagePart> reason) {
    context_.fail(reason, ErrorCode::InvalidArgument);
    return within("continue_final_message", context_.error());
  }

  Context& context_;
  bool active_ = false;
  std::optional<String> text_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
