// An Encoding: tokens with their details, truncated and framed.
#pragma once

#include <array>
#include <optional>

#include "tokload/detail/encode/encode_ids.hpp"
#include "tokload/detail/stages/processors/trim_offsets.hpp"
#include "tokload/detail/stages/processors/truncation.hpp"

namespace tokload::TOKLOAD_DETAIL {

class FullEncoder final : private ChunkSink {
 public:
  FullEncoder(const Encoder& encoder, const FullOptions& options)
      : encoder_(encoder), options_(options) {}

  /// Not padded.
  Result<Encoding> encode(std::string_view first, std::optional<std::string_view> second) && {
    TOKLOAD_ASSIGN(framing_, encoder_.framing_for(options_));
    const Framing& framing = *framing_;
    if (second && !framing.has_pair())
      return fail(ErrorCode::InvalidArgument, {"the tokenizer has no template for a pair"});
    const Truncation truncation = options_.truncation.value_or(Truncation{kNoLimit});
    // The rest of a lone text is of no use once it is known to be too long.
    if (!second && !options_.keep_overflow && truncation.side == Side::Right)
      enough_ = truncation.max_length;

    texts_ = {first, second.value_or("")};
    for (current_ = 0; current_ < 2; ++current_) {
      const EncodeJob job{texts_[current_], nullptr, encoder_.parses_special(options_), true};
      TOKLOAD_TRY(encode_chunks(encoder_, job,
                                {0, job.text.size(), options_.continues && current_ == 0,
                                 current_ == 0 && !second ? options_.carry : nullptr},
                                *this));
    }
    const std::size_t special_count =
        options_.add_special ? framing.special_count(second.has_value()) : 0;
    TOKLOAD_ASSIGN(const auto kept, kept_sizes({tokens_[0].ids.size(), tokens_[1].ids.size()},
                                               second.has_value(), special_count, truncation));
    std::array<std::vector<Window>, 2> windows;
    for (std::size_t text = 0; text < 2; ++text) {
      TOKLOAD_ASSIGN(windows[text],
                     windows_of(tokens_[text], kept[text], truncation, options_.keep_overflow));
    }
    if (!second) windows[1][0].tokens = nullptr;
    return frame_all(windows, special_count);
  }

 private:
  bool take(const Workspace& space, std::size_t /*end*/) override {
    const EncodeScratch& chunk = space.scratch;
    Encoding& tokens = tokens_[current_];
    const std::size_t first = tokens.ids.size();
    tokens.ids.insert(tokens.ids.end(), chunk.ids.begin(), chunk.ids.end());
    tokens.offsets.resize(tokens.ids.size());
    tokens.word_ids.resize(tokens.ids.size());
    for (std::size_t at = 0; at < chunk.ids.size(); ++at) {
      tokens.offsets[first + at] = {chunk.offsets[at].begin, chunk.offsets[at].end};
      tokens.word_ids[first + at] = static_cast<std::int32_t>(chunk.word_ids[at]);
    }
    return tokens.ids.size() <= enough_;
  }

  /// Every window of one text goes with every window of the other, in the order of `tokenizers`.
  [[nodiscard]] Result<Encoding> frame_all(const std::array<std::vector<Window>, 2>& windows,
                                           std::size_t special_count) const {
    const auto largest =
        static_cast<double>(windows[0][0].size() + windows[1][0].size() + special_count);
    const auto count =
        static_cast<double>(windows[0].size()) * static_cast<double>(windows[1].size());
    const std::size_t own_ids = tokens_[0].ids.size() + tokens_[1].ids.size();
    if (largest * count > static_cast<double>(limits::kFillerIds + 4 * own_ids)) {
      return fail(ErrorCode::LimitExceeded,
                  {"truncation: the overflowing windows would repeat more than ",
                   limits::kFillerIds, " ids"});
    }
    const std::size_t outer =
        windows[1][0].tokens != nullptr && framing_->second_comes_first() ? 1 : 0;
    const std::size_t inner = 1 - outer;
    Encoding encoding = frame(windows[0][0], windows[1][0]);
    // The outer text's first window comes last, less the pair that is `encoding` itself.
    for (std::size_t step = 1; step <= windows[outer].size(); ++step) {
      std::array<std::size_t, 2> at{};
      at[outer] = step % windows[outer].size();
      for (at[inner] = at[outer] == 0 ? 1 : 0; at[inner] < windows[inner].size(); ++at[inner]) {
        encoding.overflowing.push_back(frame(windows[0][at[0]], windows[1][at[1]]));
      }
    }
    return encoding;
  }

  [[nodiscard]] TOKLOAD_NOINLINE Encoding frame(const Window& first, const Window& second) const {
    Encoding encoding =
        framing_->frame(first, second, options_.add_special,
                        [this](const Window& window, bool is_second, Offset* offsets) {
                          trim(window, texts_[is_second ? 1 : 0], offsets);
                        });
    if (encoding.ids.size() > options_.max_tokens) keep_first(encoding, options_.max_tokens);
    return encoding;
  }

  void trim(const Window& window, std::string_view text, Offset* offsets) const {
    for (const spec::Processor& processor : encoder_.spec.processors) {
      const auto* byte_level = std::get_if<spec::ByteLevel>(&processor);
      if (byte_level == nullptr || !byte_level->trim_offsets) continue;
      const TokenTable& tokens = encoder_.tokens;
      for (std::size_t at = 0; at < window.size(); ++at) {
        const TokenId id = window.tokens->ids[window.begin + at];
        const Offset whole = window.tokens->offsets[window.begin + at];
        // An added token is spelled with the white space that it took.
        const bool added =
            tokens.is_added(id) && id != encoder_.words.built().unk && whole.begin <= whole.end;
        const TokenSpaces spaces(added ? text.substr(whole.begin, whole.end - whole.begin)
                                       : tokens.spelling(id));
        offsets[at] = trim_offset(offsets[at], text, spaces, at == 0, *byte_level);
      }
    }
  }

  static void keep_first(Encoding& encoding, std::size_t count) {
    for_each_array(encoding, [count](auto& values) {
      values.erase(values.begin() + static_cast<std::ptrdiff_t>(count), values.end());
    });
  }

  const Encoder& encoder_;
  const FullOptions& options_;
  const Framing* framing_ = nullptr;
  std::array<std::string_view, 2> texts_;
  std::array<Encoding, 2> tokens_;
  std::size_t current_ = 0;
  std::size_t enough_ = kNoLimit;
};

}  // namespace tokload::TOKLOAD_DETAIL
