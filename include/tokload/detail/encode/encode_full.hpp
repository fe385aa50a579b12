// An Encoding: tokens with their details, truncated, framed and padded.
#pragma once

#include <array>
#include <vector>

#include "tokload/detail/encode/encode_batch.hpp"
#include "tokload/detail/encode/input_tokens.hpp"
#include "tokload/detail/stages/processors/padding.hpp"

namespace tokload::TOKLOAD_DETAIL {

template <class Visit>
void for_each_array(Encoding& encoding, const Visit& visit) {
  visit(encoding.ids);
  visit(encoding.offsets);
  visit(encoding.word_ids);
  visit(encoding.sequence_ids);
  visit(encoding.type_ids);
  visit(encoding.attention_mask);
  visit(encoding.special_tokens_mask);
}

/// Adds `count` ids that stand for no text.
TOKLOAD_NOINLINE inline void add_filler(Encoding& out, Side side, std::size_t count, TokenId id,
                                        std::uint32_t type_id, bool attended) {
  const auto add = [&](auto& values, auto value) {
    values.insert(side == Side::Left ? values.begin() : values.end(), count, value);
  };
  add(out.ids, id);
  add(out.offsets, Offset{});
  add(out.word_ids, kNoWord);
  add(out.sequence_ids, std::int8_t{-1});
  add(out.type_ids, type_id);
  add(out.attention_mask, std::uint8_t{attended});
  add(out.special_tokens_mask, std::uint8_t{1});
}

/// Pads a batch and its overflowing windows. An encoding that is already longer stays as it is.
inline Status pad(Span<Encoding> batch, const Padding& asked, TokenId pad_token) {
  TOKLOAD_ASSIGN(const Padding padding, settle_padding(asked, pad_token, "Padding::id"));
  std::size_t longest = 0;
  for (const Encoding& encoding : batch) longest = std::max(longest, encoding.ids.size());
  const std::size_t length = padded_length(padding, longest);
  const auto fill = [&](Encoding& encoding) {
    add_filler(encoding, padding.side, length - std::min(length, encoding.ids.size()), padding.id,
               padding.type_id, false);
  };
  for (Encoding& encoding : batch) {
    fill(encoding);
    for (Encoding& window : encoding.overflowing) fill(window);
  }
  return {};
}

/// Makes the Encoding of one input after another, not padded.
class FullEncoder {
 public:
  FullEncoder(const Encoder& encoder, const Framing& framing, const FullOptions& options)
      : request_{encoder, options, framing, options.truncation.value_or(Truncation{kNoLimit})} {
    request_.keeps_overflow = options.keep_overflow;
    request_.wants_word_ids = request_.wants_offsets = true;
    request_.offset_unit = options.offset_unit;
  }

  Result<Encoding> encode(const TextPair& input, Carry* carry) {
    TOKLOAD_TRY(tokens_.read(input, carry));
    is_pair_ = input.second.has_value();
    TOKLOAD_ASSIGN(special_count_, request_.special_count(is_pair_));
    const std::array<std::size_t, 2> sizes{tokens_[0].ids().size(), tokens_[1].ids().size()};
    const Truncation& truncation = request_.truncation;
    TOKLOAD_ASSIGN(const Windows kept, kept_windows(sizes, is_pair_, special_count_, truncation));
    Result<Encoding> encoding = request_.keeps_overflow ? frame_all(sizes, kept) : frame(kept);
    // A text that was not read to its end has still given more tokens than are kept.
    if (encoding && kept[0].size() + kept[1].size() < sizes[0] + sizes[1])
      encoding->truncated = true;
    return encoding;
  }

 private:
  /// Every window of one text goes with every window of the other, in the order of `tokenizers`.
  [[nodiscard]] Result<Encoding> frame_all(const std::array<std::size_t, 2>& sizes,
                                           const Windows& kept) const {
    std::array<std::vector<Window>, 2> windows;
    for (std::size_t text = 0; text < 2; ++text) {
      TOKLOAD_ASSIGN(windows[text], all_windows(sizes[text], kept[text], request_.truncation));
    }
    const auto largest =
        static_cast<double>(windows[0][0].size() + windows[1][0].size() + special_count_);
    const auto count =
        static_cast<double>(windows[0].size()) * static_cast<double>(windows[1].size());
    const std::size_t own_ids = tokens_[0].ids().size() + tokens_[1].ids().size();
    if (largest * count > static_cast<double>(limits::kFillerIds + 4 * own_ids)) {
      return fail(ErrorCode::LimitExceeded,
                  {"truncation: the overflowing windows would repeat more than ",
                   limits::kFillerIds, " ids"});
    }
    const std::size_t outer = is_pair_ && request_.framing.second_comes_first() ? 1 : 0;
    const std::size_t inner = 1 - outer;
    Encoding encoding = frame({windows[0][0], windows[1][0]});
    // The outer text's first window comes last, less the pair that is `encoding` itself.
    for (std::size_t step = 1; step <= windows[outer].size(); ++step) {
      std::array<std::size_t, 2> at{};
      at[outer] = step % windows[outer].size();
      for (at[inner] = at[outer] == 0 ? 1 : 0; at[inner] < windows[inner].size(); ++at[inner]) {
        encoding.overflowing.push_back(frame({windows[0][at[0]], windows[1][at[1]]}));
      }
    }
    return encoding;
  }

  [[nodiscard]] TOKLOAD_NOINLINE Encoding frame(const Windows& windows) const {
    Encoding out;
    const std::size_t size = windows[0].size() + windows[1].size() + special_count_;
    for_each_array(out, [size](auto& values) { values.reserve(size); });
    request_.framing.lay_out(
        windows, is_pair_, request_.options.add_special,
        [&](TokenId id, std::uint32_t type) { add_filler(out, Side::Right, 1, id, type, true); },
        [&](std::size_t text, std::uint32_t type) { add_window(out, text, windows[text], type); });
    if (const std::size_t most = request_.options.max_tokens; out.ids.size() > most) {
      out.truncated = true;
      for_each_array(out, [most](auto& values) {
        values.erase(values.begin() + static_cast<std::ptrdiff_t>(most), values.end());
      });
    }
    return out;
  }

  TOKLOAD_NOINLINE void add_window(Encoding& out, std::size_t text, const Window& window,
                                   std::uint32_t type_id) const {
    const TextTokens& tokens = tokens_[text];
    const auto copy = [&](auto& to, auto from) { to.insert(to.end(), from.begin(), from.end()); };
    copy(out.ids, window.of(tokens.ids()));
    copy(out.word_ids, window.of(tokens.word_ids()));
    for (std::size_t at = window.begin; at < window.end; ++at)
      out.offsets.push_back(tokens.offset(window, at));
    out.sequence_ids.resize(out.ids.size(), static_cast<std::int8_t>(text));
    out.type_ids.resize(out.ids.size(), type_id);
    out.attention_mask.resize(out.ids.size(), 1);
    out.special_tokens_mask.resize(out.ids.size(), 0);
  }

  InputRequest request_;
  InputTokens tokens_{request_};
  bool is_pair_ = false;
  std::size_t special_count_ = 0;
};

inline Result<Encoding> encode_full(const Encoder& encoder, const TextPair& input,
                                    const FullOptions& options) {
  TOKLOAD_ASSIGN(const Framing* const framing, encoder.framing_for(options));
  TOKLOAD_ASSIGN(Encoding encoding,
                 FullEncoder(encoder, *framing, options).encode(input, options.carry));
  if (options.padding) TOKLOAD_TRY(pad({&encoding, 1}, *options.padding, encoder.info.roles.pad));
  return encoding;
}

inline Result<std::vector<Encoding>> encode_full_batch(const Encoder& encoder, InputList inputs,
                                                       const FullOptions& options) {
  TOKLOAD_ASSIGN(const Framing* const framing, encoder.framing_for(options));
  std::vector<Encoding> batch(inputs.size());
  const auto encode = [&](std::size_t at, std::size_t end, const EncodeOptions&) -> Status {
    for (FullEncoder each(encoder, *framing, options); at < end; ++at) {
      Result<Encoding> encoding = each.encode(inputs[at], nullptr);
      if (!encoding) return within_input(at, encoding.error());
      batch[at] = std::move(*encoding);
    }
    return {};
  };
  TOKLOAD_TRY(for_each_run(
      inputs.size(), [&](std::size_t at) { return bytes_in(inputs[at]); }, options, encode));
  if (options.padding) TOKLOAD_TRY(pad(batch, *options.padding, encoder.info.roles.pad));
  return batch;
}

}  // namespace tokload::TOKLOAD_DETAIL
