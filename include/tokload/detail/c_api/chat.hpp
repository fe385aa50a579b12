#pragma once

#include "tokload/chat.hpp"
#include "tokload/detail/c_api/handle.hpp"

struct tokload_chat {
  explicit tokload_chat(tokload::ChatTemplate loaded) : chat(std::move(loaded)) {
    const tokload::EncodeOptions options = chat.encode_options();
    encode_options.size = sizeof encode_options;
    encode_options.no_add_special = options.add_special ? 0 : 1;
    encode_options.markup = tokload::detail::c_api::to_c(options.markup);
  }

  tokload::ChatTemplate chat;
  tokload_encode_options encode_options{};
};

namespace tokload::TOKLOAD_DETAIL::c_api {

/// A tokload_prompt with what it points to.
class OwnedPrompt : public tokload_prompt {
 public:
  explicit OwnedPrompt(ChatEncoding encoding) : tokload_prompt{}, owned_(std::move(encoding)) {
    for (const Segment& segment : owned_.prompt.segments())
      segments_.push_back({to_c(segment.text), segment.trusted});
    text = to_c(owned_.prompt.text);
    segments = segments_.data();
    segment_count = segments_.size();
    ids = to_c(owned_.ids);
    if (!owned_.assistant_mask.empty()) assistant_mask = owned_.assistant_mask.data();
    dropped_messages = owned_.dropped_messages;
  }

 private:
  ChatEncoding owned_;
  std::vector<tokload_segment> segments_;
};

extern "C" {

TOKLOAD_API tokload_status tokload_chat_new(const tokload_tokenizer* tokenizer, const char* options,
                                            tokload_chat** chat) {
  return create(tokenizer, chat, [&]() -> Result<ChatTemplate> {
    TOKLOAD_ASSIGN(ChatOptions converted, ChatOptions::from_json(options ? options : "{}"));
    return ChatTemplate::try_load(tokenizer->tokenizer, std::move(converted));
  });
}

TOKLOAD_API tokload_status tokload_chat_encode(const tokload_chat* chat, const char* request,
                                               size_t size, tokload_id* ids, size_t capacity,
                                               size_t* id_count) {
  const bool has_buffers = is_given(request, size) && is_given(ids, capacity) && id_count;
  return guard(chat && has_buffers, [&]() -> Outcome {
    TOKLOAD_ASSIGN(const auto encoded, chat->chat.encode_json(view_of(request, size)));
    *id_count = copy_ids(encoded, {ids, capacity});
    return fits(*id_count, capacity);
  });
}

TOKLOAD_API tokload_status tokload_chat_render(const tokload_chat* chat, const char* request,
                                               size_t size, const tokload_prompt** prompt) {
  if (prompt != nullptr) *prompt = nullptr;
  return guard(chat && is_given(request, size) && prompt, [&]() -> Outcome {
    ChatEncoding rendered;
    TOKLOAD_ASSIGN(rendered.prompt, chat->chat.render_json(view_of(request, size)));
    *prompt = new OwnedPrompt(std::move(rendered));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_chat_encode_full(const tokload_chat* chat, const char* request,
                                                    size_t size,
                                                    const tokload_chat_full_options* options,
                                                    const tokload_prompt** prompt) {
  if (prompt != nullptr) *prompt = nullptr;
  return guard(chat && is_given(request, size) && prompt, [&]() -> Outcome {
    TOKLOAD_ASSIGN(const tokload_chat_full_options given, read_options(options));
    const ChatFullOptions converted{given.max_tokens != 0 ? given.max_tokens : kNoLimit,
                                    given.assistant_mask != 0};
    TOKLOAD_ASSIGN(ChatEncoding encoding,
                   chat->chat.encode_full_json(view_of(request, size), converted));
    *prompt = new OwnedPrompt(std::move(encoding));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_chat_supports(const tokload_chat* chat,
                                                 tokload_chat_support* support) {
  return guard(chat && support, [&]() -> Outcome {
    const ChatSupport has = chat->chat.supports();
    *support = {has.system,       has.tools,
                has.tool_calls,   has.parallel_tool_calls,
                has.tool_results, has.reasoning,
                has.images,       has.audio,
                has.video,        {}};
    return {};
  });
}

TOKLOAD_API const tokload_encode_options* tokload_chat_encode_options(const tokload_chat* chat) {
  return chat != nullptr ? &chat->encode_options : nullptr;
}

TOKLOAD_API void tokload_prompt_free(const tokload_prompt* prompt) {
  delete static_cast<const OwnedPrompt*>(prompt);
}

TOKLOAD_API void tokload_chat_free(tokload_chat* chat) { delete chat; }

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
