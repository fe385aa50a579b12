// The tokens of a text or a pair, read no further than truncation needs.
#pragma once

#include <array>
#include <vector>

#include "tokload/api/input.hpp"
#include "tokload/detail/encode/encode_ids.hpp"
#include "tokload/detail/stages/processors/trim_offsets.hpp"
#include "tokload/detail/stages/processors/truncation.hpp"
#include "tokload/detail/support/unit_index.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The word id of framing and padding.
inline constexpr std::int32_t kNoWord = -1;

inline std::size_t bytes_in(std::string_view text, const WordList& words) {
  std::size_t bytes = text.size();
  for (std::size_t at = 0; at < words.size(); ++at) bytes += words[at].size();
  return bytes;
}
inline std::size_t bytes_in(const TextPair& input) {
  return bytes_in(input.first, input.first_words) +
         bytes_in(input.second.value_or(""), input.second_words);
}

/// What a call wants of each input.
struct InputRequest {
  const Encoder& encoder;
  const EncodeOptions& options;
  const Framing& framing;
  Truncation truncation;
  bool keeps_overflow = false, wants_word_ids = false, wants_offsets = false;
  OffsetUnit offset_unit = OffsetUnit::Bytes;

  /// How many ids the framing adds.
  [[nodiscard]] Result<std::size_t> special_count(bool is_pair) const {
    if (is_pair && !framing.has_pair())
      return fail(ErrorCode::InvalidArgument, {"the tokenizer has no template for a pair"});
    return options.add_special ? framing.special_count(is_pair) : 0;
  }
};

/// The tokens of one text, which may be given as words.
class TextTokens final : private ChunkSink {
 public:
  explicit TextTokens(const InputRequest& request) : request_(request) {}

  /// Reads all of the tokens, or else more than `enough` at the end that truncation keeps.
  Status read(std::string_view text, const WordList& words, bool continues, Carry* carry,
              std::size_t enough) {
    text_ = text;
    words_ = words;
    clear();
    const bool keeps_start = request_.truncation.side == Side::Right;
    enough_ = keeps_start ? enough : kNoLimit;
    for (word_ = 0; word_ < words.size() && ids_.size() <= enough_; ++word_)
      TOKLOAD_TRY(add(words[word_], 0, continues && word_ == 0, nullptr));
    if (has_words()) return {};
    // Word ids and offsets count from the start, so they need all of the text.
    if (keeps_start || wants_details() || !request_.encoder.safe_cuts().are_independent())
      return add(text, 0, continues, carry);
    return read_end(continues, enough);
  }

  [[nodiscard]] Span<const TokenId> ids() const { return ids_; }
  [[nodiscard]] Span<const std::int32_t> word_ids() const { return word_ids_; }

  /// The offsets of token `at` of `window`, as the caller is given them.
  [[nodiscard]] Offset offset(const Window& window, std::size_t at) const {
    const std::size_t word = has_words() ? to_u32(word_ids_[at]) : 0;
    const Offset bytes = trimmed(at, has_words() ? words_[word] : text_, at == window.begin);
    if (request_.offset_unit == OffsetUnit::Bytes) return bytes;
    return {units_[word].units_before(bytes.begin), units_[word].units_before(bytes.end)};
  }

 private:
  [[nodiscard]] bool has_words() const { return words_.size() != 0; }
  [[nodiscard]] bool wants_details() const {
    return request_.wants_offsets || (request_.wants_word_ids && !has_words());
  }

  void clear() {
    ids_.clear();
    offsets_.clear();
    word_ids_.clear();
    units_.clear();
  }

  /// Reads an ever longer end of the text, until that has enough tokens.
  Status read_end(bool continues, std::size_t enough) {
    constexpr std::size_t kAmpleBytesPerId = 6;
    std::size_t begin = text_.size();
    std::size_t step = (std::min(enough, begin / kAmpleBytesPerId) + 1) * kAmpleBytesPerId;
    for (; begin != 0 && ids_.size() <= enough; step = text_.size() - begin) {
      begin = request_.encoder.safe_cuts().last(text_.substr(0, begin - std::min(step, begin)));
      clear();
      TOKLOAD_TRY(add(text_, begin, continues || begin != 0, nullptr));
    }
    return {};
  }

  /// Adds the tokens of the text, or of one of its words, from `begin` on.
  Status add(std::string_view text, std::size_t begin, bool continues, Carry* carry) {
    const Encoder& encoder = request_.encoder;
    const EncodeJob job{text, nullptr, encoder.parses_special(request_.options), wants_details()};
    TextPart part{begin, text.size(), continues, carry};
    if (enough_ != kNoLimit) part.wanted_ids = enough_ + 1 - ids_.size();
    bytes_read_ = 0;
    TOKLOAD_TRY(encode_chunks(encoder, job, part, *this));
    if (request_.wants_offsets && request_.offset_unit != OffsetUnit::Bytes)
      units_.emplace_back(text.substr(0, bytes_read_), request_.offset_unit);
    return {};
  }

  bool take(const Workspace& space, std::size_t end) override {
    const EncodeScratch& chunk = space.scratch;
    ids_.append(chunk.ids.data(), chunk.ids.size());
    for (const Range range : chunk.offsets) offsets_.push_back({range.begin, range.end});
    if (has_words()) {
      while (word_ids_.size() < ids_.size()) word_ids_.push_back(static_cast<std::int32_t>(word_));
    } else {
      for (const std::uint32_t word : chunk.word_ids)
        word_ids_.push_back(static_cast<std::int32_t>(word));
    }
    bytes_read_ = end;
    return ids_.size() <= enough_;
  }

  [[nodiscard]] Offset trimmed(std::size_t at, std::string_view text, bool is_first) const {
    const Encoder& encoder = request_.encoder;
    const Offset whole = offsets_[at];
    Offset offset = whole;
    for (const spec::Processor& processor : encoder.spec.processors) {
      const auto* byte_level = std::get_if<spec::ByteLevel>(&processor);
      if (byte_level == nullptr || !byte_level->trim_offsets) continue;
      // An added token is spelled with the white space that it took.
      const TokenId id = ids_[at];
      const bool added = encoder.tokens.is_added(id) && id != encoder.words.built().unk &&
                         whole.begin <= whole.end;
      const TokenSpaces spaces(added ? text.substr(whole.begin, whole.end - whole.begin)
                                     : encoder.tokens.spelling(id));
      offset = trim_offset(offset, text, spaces, is_first, *byte_level);
    }
    return offset;
  }

  const InputRequest& request_;
  std::string_view text_;
  WordList words_;
  std::size_t enough_ = kNoLimit, word_ = 0, bytes_read_ = 0;

  Buffer<TokenId> ids_;
  Buffer<Offset> offsets_;  ///< In bytes of the text, or of the token's word.
  Buffer<std::int32_t> word_ids_;
  std::vector<UnitIndex> units_;  ///< Of the text, or of each word.
};

/// The tokens of both texts of an input. It may read one input after another.
class InputTokens {
 public:
  explicit InputTokens(const InputRequest& request)
      : request_(request), texts_{TextTokens(request), TextTokens(request)} {}

  /// What it reads is cut by `kept_windows` just as the whole texts would be.
  Status read(const TextPair& input, Carry* carry) {
    const bool is_pair = input.second.has_value();
    TOKLOAD_ASSIGN(const std::size_t special_count, request_.special_count(is_pair));
    TOKLOAD_ASSIGN(const std::size_t room, room_for_texts(request_.truncation, special_count));
    const std::size_t enough = request_.keeps_overflow ? kNoLimit : room;
    const auto read_text = [&](std::size_t text, std::size_t count) {
      return text == 0 ? texts_[0].read(input.first, input.first_words, request_.options.continues,
                                        is_pair ? nullptr : carry, count)
                       : texts_[1].read(input.second.value_or(""), input.second_words, false,
                                        nullptr, count);
    };
    if (!is_pair || !favors_longer_text(request_.truncation, room)) {
      TOKLOAD_TRY(read_text(0, enough));
      return read_text(1, enough);
    }
    // To tell which is longer, it is enough to read one whole and to outdo it with the other.
    const std::size_t shorter =
        bytes_in(input.first, input.first_words) > bytes_in(*input.second, input.second_words) ? 1
                                                                                               : 0;
    TOKLOAD_TRY(read_text(shorter, kNoLimit));
    return read_text(1 - shorter, std::max(enough, texts_[shorter].ids().size()));
  }

  const TextTokens& operator[](std::size_t text) const { return texts_[text]; }

 private:
  const InputRequest& request_;
  std::array<TextTokens, 2> texts_;
};

}  // namespace tokload::TOKLOAD_DETAIL
