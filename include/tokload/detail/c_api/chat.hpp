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
  explicit OwnedPrompt(ChatPrompt prompt) : tokload_prompt{}, prompt_(std::move(prompt)) {
    for (const Segment& segment : prompt_.segments())
      segments_.push_back({to_c(segment.text), segment.trusted});
    text = to_c(prompt_.text);
    segments = segments_.data();
    segment_count = segments_.size();
  }

 private:
  ChatPrompt prompt_;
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
    TOKLOAD_ASSIGN(ChatPrompt rendered, chat->chat.render_json(view_of(request, size)));
    *prompt = new OwnedPrompt(std::move(rendered));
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
