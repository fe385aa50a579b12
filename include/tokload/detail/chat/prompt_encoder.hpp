// From a request to ids: whole, or fitted to a budget and with the assistant's tokens masked.
#pragma once

#include "tokload/detail/chat/renderer.hpp"
#include "tokload/detail/chat/turns.hpp"
#include "tokload/detail/encode/encode_ids.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

class PromptEncoder {
 public:
  PromptEncoder(const Renderer& renderer, const Encoder& encoder, const EncodeOptions& options)
      : renderer_(renderer), encoder_(encoder), options_(options) {}

  [[nodiscard]] Result<std::vector<TokenId>> encode(const ChatPrompt& prompt) const {
    const PlainText plain = plain_text(prompt);
    std::vector<TokenId> ids;
    IdSink sink(ids);
    TOKLOAD_TRY(encode_ids(encoder_, {prompt.text, prompt.plain.empty() ? nullptr : &plain},
                           options_, sink));
    return ids;
  }

  /// `given` is a ChatRequest or JSON text.
  template <class Given>
  Result<ChatEncoding> encode_full(const Given& given, const ChatFullOptions& wanted) const {
    Context context;
    RequestReader reader(context, renderer_.options());
    TOKLOAD_ASSIGN(const Request request, reader.read(given));
    TOKLOAD_ASSIGN(const Template* chosen, renderer_.prepare(context, request));
    const std::vector<std::size_t> starts = wanted.max_tokens != kNoLimit
                                                ? turn_starts(context, request.messages)
                                                : std::vector<std::size_t>{0};
    if (!context.ok()) return context.error();
    return fit(starts, wanted.max_tokens, [&](std::size_t start) {
      return encode_from(start, request, *chosen, wanted.assistant_mask);
    });
  }

 private:
  [[nodiscard]] PlainText plain_text(const ChatPrompt& prompt) const {
    return {prompt.plain, &encoder_.markup(), encoder_.markup().used_by(options_.markup)};
  }

  /// The whole is tried first, and then the rest by halves.
  template <class Encode>
  static Result<ChatEncoding> fit(const std::vector<std::size_t>& starts, std::size_t max_tokens,
                                  const Encode& encode_from) {
    std::optional<ChatEncoding> longest;
    Status too_long;
    std::size_t low = 0, high = starts.size();
    for (std::size_t at = 0; low < high; at = low + (high - low) / 2) {
      Result<ChatEncoding> encoding = encode_from(starts[at]);
      if (!encoding && encoding.error().code() != ErrorCode::LimitExceeded) return encoding;
      if (encoding && encoding->ids.size() <= max_tokens) {
        longest = *std::move(encoding);
        high = at;
        continue;
      }
      too_long =
          !encoding
              ? encoding.error()
              : fail(ErrorCode::LimitExceeded,
                     {"the prompt has ", encoding->ids.size(),
                      " tokens with no earlier turn left to drop, and may have ", max_tokens});
      low = at + 1;
    }
    if (!longest) return too_long.error();
    return *std::move(longest);
  }

  [[nodiscard]] Result<ChatEncoding> encode_from(std::size_t start, const Request& whole,
                                                 const Template& chosen, bool masks) const {
    Context context;
    const Request request = starting_at(context, whole, start);
    Adapter adapter(context, chosen, renderer_.facts());
    TOKLOAD_ASSIGN(const Adapter::Rendered rendered, adapter.render(request));
    ChatEncoding encoding;
    encoding.prompt = to_prompt(rendered.prompt);
    encoding.dropped_messages = whole.messages.size - request.messages.size;
    if (masks) {
      AssistantSpans finder(context, *chosen.program, renderer_.facts());
      TOKLOAD_ASSIGN(const std::vector<Offset> spans, finder.find(rendered.request));
      TOKLOAD_TRY(encode_with_mask(spans, encoding));
    } else {
      TOKLOAD_ASSIGN(encoding.ids, encode(encoding.prompt));
    }
    return encoding;
  }

  /// As in transformers, a token is the assistant's if any of it is.
  Status encode_with_mask(Span<const Offset> spans, ChatEncoding& encoding) const {
    struct Masker final : ChunkSink {
      Span<const Offset> spans;
      ChatEncoding* out = nullptr;

      bool take(const Workspace& space, std::size_t /*end*/) override {
        const EncodeScratch& chunk = space.scratch;
        out->ids.insert(out->ids.end(), chunk.ids.begin(), chunk.ids.end());
        for (std::size_t at = 0; at < chunk.ids.size(); ++at) {
          while (!spans.empty() && spans[0].end <= chunk.offsets[at].begin) spans = spans.from(1);
          out->assistant_mask.push_back(!spans.empty() && chunk.offsets[at].end > spans[0].begin);
        }
        return true;
      }
    } masker;
    masker.spans = spans;
    masker.out = &encoding;
    const PlainText plain = plain_text(encoding.prompt);
    const EncodeJob job{encoding.prompt.text, plain.ranges.empty() ? nullptr : &plain, true, true};
    return encode_chunks(encoder_, job, {0, job.text.size(), false}, masker);
  }

  const Renderer& renderer_;
  const Encoder& encoder_;
  EncodeOptions options_;
};

}  // namespace tokload::TOKLOAD_DETAIL::chat
