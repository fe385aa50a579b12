// Puts a tokenizer from a doubtful file through every kind of call. Any call may fail; none may
// crash, hang or give an id outside the vocabulary.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/support/errors.hpp"
#include "tokload/tokload.hpp"

namespace testing {

inline constexpr std::string_view kMixedText =
    " The first train's 1234  carriages\r\n\tleft caf\xC3\xA9 e\xCC\x81 \xEF\xAC\x81 "
    "\xE4\xBD\xA0\xE5\xA5\xBD\xF0\x9F\x98\x80 [CLS]<s> aaaaaaaaoooooooottttttth \xE2\x96\x81. ";

/// Whether a message is fit to show: not empty, and with no controls or stray bytes.
inline bool is_presentable(const tokload::Error& error) {
  const std::string_view message = error.what();
  return !message.empty() && tokload::detail::printable(message) == message;
}

/// Returns the promise that the tokenizer broke, or an empty string.
inline std::string_view exercise(const tokload::Tokenizer& tokenizer) {
  using namespace tokload;
  const Info& info = tokenizer.info();
  std::string text = std::string(kMixedText) + "\xFF\xE4\xBD";
  std::vector<TokenId> some_ids;
  for (std::size_t id = 0; id < info.vocab_size; id += info.vocab_size / 24 + 1) {
    some_ids.push_back(static_cast<TokenId>(id));
    text += tokenizer.token(some_ids.back()).bytes.substr(0, 64);
  }
  for (const AddedToken& token : Span<const AddedToken>(info.added_tokens)
                                     .first(std::min<std::size_t>(info.added_tokens.size(), 8))) {
    some_ids.push_back(token.id);
    text += token.content.substr(0, 64) + " ";
  }

  for (const std::string_view input : {std::string_view("the a"), std::string_view(text)}) {
    const Result<std::vector<TokenId>> ids = tokenizer.try_encode(input);
    if (!ids && !is_presentable(ids.error())) return "a message is not fit to show";
    if (!ids) continue;
    for (const TokenId id : *ids) {
      if (static_cast<std::size_t>(id) >= std::max(info.vocab_size, info.model_vocab_size)) {
        return "an id is outside the vocabulary";
      }
    }
    static_cast<void>(tokenizer.try_decode(*ids));
  }

  FullOptions as_stored;
  as_stored.truncation = info.truncation;
  as_stored.keep_overflow = true;
  as_stored.offset_unit = OffsetUnit::Utf16;
  if (const Result<Encoding> full = tokenizer.encode_full({text, "the b"}, as_stored)) {
    for (const Offset offset : full->offsets) {
      if (offset.begin > text.size() || offset.end > text.size()) return "an offset is outside";
    }
  }
  TensorOptions padded;
  padded.pad_id = 0;
  std::vector<TokenId> rows;
  static_cast<void>(tokenizer.encode_tensors({text, {text, "the b"}}, {rows}, padded));
  static_cast<void>(tokenizer.try_encode({{"the", true}, {text, false}}));
  if (tokenizer.last_safe_cut(text) > text.size()) return "a safe cut is outside the text";

  static_cast<void>(tokenizer.try_decode(some_ids));
  DecodeStream stream(tokenizer);
  for (const TokenId id : some_ids) static_cast<void>(stream.push(id));
  static_cast<void>(stream.flush());
  static_cast<void>(tokenizer.find("the"));
  return {};
}

}  // namespace testing
