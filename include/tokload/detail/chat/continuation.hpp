// Ending a prompt inside its last message, as transformers does: a tag is put after the message's
// text, and the prompt is cut where the tag comes out.
#pragma once

#include "tokload/detail/chat/jinja/sequences.hpp"
#include "tokload/detail/chat/request_reader.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

class Continuation {
 public:
  explicit Continuation(Context& context) : context_(context) {}

  /// Tags the last message if the request asks for that, with true or with the name of a field.
  Status prepare(const Request& request, std::string_view template_text) {
    const Value wanted = member(request.variables, "continue_final_message");
    active_ = is_true(wanted);
    if (!active_) return {};
    if (is_true(member(request.variables, "add_generation_prompt")))
      return refuse({"add_generation_prompt contradicts it"});
    const String field = wanted.is(Kind::String) ? wanted.string() : "content";
    if (search(context_, template_text, field.view()) == kNowhere)
      return refuse({"the template does not use ", quote(field.view())});

    Dict& message = request.messages[request.messages.size - 1].dict();
    const Value content = member(message, field);
    if (!content.is(Kind::List)) return tag(message, field);
    for (const Value& part : reversed(context_, content.list())) {
      if (part.is(Kind::Dict) && member(part.dict(), "text").is_given())
        return tag(part.dict(), "text");
    }
    return refuse({"the last message has no text"});
  }

  Result<String> cut(const String& prompt) {
    if (!active_) return prompt;
    const std::size_t at = search_back(context_, prompt.view(), kTag.substr(0, kTag.size() - 1));
    if (at == kNowhere || search(context_, prompt.view(), strip_spaces(text_).view()) == kNowhere) {
      return refuse({"the template leaves out some of the last message"});
    }
    // A template that trimmed the tag's space would have trimmed the message's own.
    return starts_with(prompt.from(at).view(), kTag) ? prompt.slice(0, at)
                                                     : strip_spaces(prompt.slice(0, at), kRight);
  }

 private:
  static constexpr std::string_view kTag = "CONTINUE_FINAL_MESSAGE_TAG ";

  Value member(const Dict& dict, const String& name) { return find(context_, dict, name); }

  Status tag(Dict& owner, const String& name) {
    const Value text = member(owner, name);
    if (!text.is(Kind::String))
      return refuse({"the last message has no text in ", quote(name.view())});
    String tagged = text_ = text.string();
    context_.append(tagged, {kTag, text_.overall_origin()});
    put(context_, owner, name, tagged);
    return {};
  }

  TOKLOAD_COLD Error refuse(std::initializer_list<MessagePart> reason) {
    context_.fail(reason, ErrorCode::InvalidArgument);
    return within("continue_final_message", context_.error());
  }

  Context& context_;
  bool active_ = false;
  String text_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
