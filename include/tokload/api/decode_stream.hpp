#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/decode/stream_state.hpp"

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// Decodes a token at a time, giving whole characters only. Copyable; for one thread at a time.
/// Each view that it returns lasts until the next call.
///
/// The pieces joined are what Tokenizer::decode gives, but that in a faulty run of byte tokens
/// only the bad bytes become U+FFFD, and that a Whisper prompt is not left out: give it to `prime`.
/// An id out of range is an error that changes nothing.
class DecodeStream {
 public:
  explicit DecodeStream(Tokenizer tokenizer, StreamOptions options = {})
      : tokenizer_(std::move(tokenizer)),
        state_(options.skip_special, std::move(options.stop_strings)) {
    state_.timestamps = options.timestamps;
    if (options.clean_up_spaces) state_.tidier.emplace();
  }

  /// Starts again after `prompt`, whose text is not given out. If the prompt ends inside a
  /// character, the token that completes it gives the whole character.
  Status prime(Span<const TokenId> prompt);
  /// The text that `id` completes, which may be empty.
  Result<std::string_view> push(TokenId id);
  /// Ends the text, and gives whatever was held back. The next id starts a new text.
  Result<std::string_view> flush();

  /// Which stop string ended the stream: the first to be complete, and of several the longest.
  /// It, and what follows it, is not given out; only `prime` starts the stream again.
  [[nodiscard]] std::optional<std::size_t> stopped_by() const { return state_.stopped_by; }

 private:
  Tokenizer tokenizer_;
  detail::StreamState state_;
};

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
