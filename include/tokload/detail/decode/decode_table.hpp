// Each id's bytes in a fixed-width slot, so that decoding a token is one load and one store.
#pragma once

#include <simdjson.h>
#include <cstring>
#include <optional>
#include <utility>

#include "tokload/api/decode_options.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/stages/decoders/chain.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What each token adds in the middle of a text, as a chain of decoders gives it. Joining those is
/// the same as running the chain, unless the result is in doubt: it is not UTF-8, or tokens spell
/// the pattern of the chain's Context between them.
class DecodeTable {
 public:
  DecodeTable(const TokenTable& tokens, const DecoderChain& chain)
      : pattern_(chain.context().pattern), is_usable_(!chain.context().anything) {
    StringsBuilder bytes;
    bytes.bytes.room(tokens.model_bytes());
    bytes.offsets.room(tokens.size());
    slots_.resize(tokens.size());
    TokenBatch scratch;
    bool failed = false;
    for (std::size_t id = 0; id < tokens.size(); ++id) {
      const TokenTable::Decoded token = tokens.decoded(static_cast<TokenId>(id));
      // If the chain fails on a token, that and the rest get no bytes.
      if (token.piece_type != TokenKind::Hole && !failed) {
        failed = !chain.rewrite({token.text, token.piece_type}, scratch, bytes.bytes);
        if (failed) bytes.bytes.resize(bytes.offsets.back());
      }
      bytes.close();
    }
    is_usable_ = is_usable_ && !failed;
    bytes_ = std::move(bytes).finish();
    // In a pass of its own: a wide load right after narrow stores would wait for them.
    for (TokenId id = 0; to_u32(id) < tokens.size(); ++id) {
      const bool skippable = tokens.is_added(id) && tokens.decoded(id).skippable;
      slots_[to_u32(id)] = slot_for(bytes_[to_u32(id)], skippable ? kSkippable : 0);
    }
  }

  /// If not, only `bytes` is of use.
  [[nodiscard]] bool is_usable() const { return is_usable_; }
  [[nodiscard]] const Strings& bytes() const { return bytes_; }

  /// The text of one token, unless that is in doubt.
  [[nodiscard]] std::optional<std::string_view> text_of(TokenId id, bool skip_special) const {
    if (TOKLOAD_UNLIKELY(to_u32(id) >= slots_.size())) return std::nullopt;
    const Bytes16& slot = slots_[to_u32(id)];
    const unsigned flags = flags_of(slot);
    if (TOKLOAD_UNLIKELY(flags & (kPartial | kStartsPattern | (skip_special ? kSkippable : 0))))
      return std::nullopt;
    if (TOKLOAD_UNLIKELY(flags & kOutside)) return bytes_[to_u32(id)];
    return std::string_view(reinterpret_cast<const char*>(&slot), flags & kSize);
  }

  /// Appends the text of `ids`, and returns whether that is beyond doubt. The ids that follow the
  /// tokens, up to `id_count`, have no text.
  bool append_text(Span<const TokenId> ids, const DecodeOptions& options, std::size_t id_count,
                   Buffer<char>& out) const {
    const std::size_t begin = out.size();
    unsigned seen = 0;
    bool is_sure = copy(ids, options.skip_special, id_count, out, seen);
    const std::string_view text(out.data() + begin, out.size() - begin);
    if (is_sure && (seen & kPartial) != 0)
      is_sure = options.raw_bytes || simdjson::validate_utf8(text);
    if (is_sure && (seen & kStartsPattern) != 0) {
      is_sure = text.find(pattern_) == text.npos && partial_match_size(text, pattern_) == 0;
    }
    return is_sure;
  }

 private:
  // The last byte of a slot: the size of its bytes, and flags.
  static constexpr unsigned kSize = 0x0F;
  static constexpr unsigned kOutside = 0x10;  ///< The bytes are too many for the slot, or none.
  static constexpr unsigned kSkippable = 0x20;
  static constexpr unsigned kPartial = 0x40;        ///< They are not UTF-8 by themselves.
  static constexpr unsigned kStartsPattern = 0x80;  ///< They end with a start of `pattern_`.

  static unsigned flags_of(const Bytes16& slot) {
    return byte_of(reinterpret_cast<const char*>(&slot)[kSize]);
  }

  [[nodiscard]] Bytes16 slot_for(std::string_view token, unsigned flags) const {
    const bool fits = !token.empty() && token.size() <= kSize;
    const Bytes16 first = load_first(token.data(), fits ? token.size() : 0);
    const bool is_ascii = fits && ((first.low | first.high) & in_each_byte(0x80)) == 0;
    flags |= fits ? to_u32(token.size()) : kOutside;
    if (!is_ascii && valid_prefix_size(token) != token.size()) flags |= kPartial;
    if (partial_match_size(token, pattern_) != 0) flags |= kStartsPattern;
    return {first.low, first.high | std::uint64_t{flags} << 56};
  }

  /// Adds the flags of the tokens to `seen`. Returns false to leave them, and any error, to the
  /// chain.
  TOKLOAD_ALWAYS_INLINE bool copy(Span<const TokenId> ids, bool skip_special, std::size_t id_count,
                                  Buffer<char>& out, unsigned& seen) const {
    constexpr std::size_t kBlock = 512;
    static_assert(sizeof(Bytes16) <= kPadding, "the last slot of a block goes into the padding");
    const Bytes16* const slots = slots_.data();
    const std::size_t slot_count = slots_.size();
    const unsigned unusual = skip_special ? kOutside | kSkippable : kOutside;
    for (const TokenId* at = ids.begin(); at != ids.end();) {
      const std::size_t count = std::min(kBlock, static_cast<std::size_t>(ids.end() - at));
      const TokenId* const block_end = at + count;
      char* to = out.room(count * kSize);
      unsigned block_flags = 0;
      for (; at != block_end; ++at) {
        const std::size_t id = to_u32(*at);
        if (TOKLOAD_UNLIKELY(id >= slot_count)) break;
        const unsigned flags = flags_of(slots[id]);
        if (TOKLOAD_UNLIKELY(flags & unusual)) break;
        std::memcpy(to, &slots[id], sizeof(Bytes16));
        to += flags & kSize;
        block_flags |= flags;
      }
      out.set_end(to);
      seen |= block_flags;
      if (at != block_end && !copy_unusual(*at++, skip_special, id_count, out, seen)) return false;
      if (out.size() > limits::kTextBytes) return false;
    }
    return true;
  }

  TOKLOAD_NOINLINE bool copy_unusual(TokenId id, bool skip_special, std::size_t id_count,
                                     Buffer<char>& out, unsigned& seen) const {
    if (to_u32(id) >= slots_.size()) return to_u32(id) < id_count;
    const unsigned flags = flags_of(slots_[to_u32(id)]);
    const std::string_view token =
        skip_special && (flags & kSkippable) != 0 ? "" : bytes_[to_u32(id)];
    // Inside a character, a token with no text may end a run of byte tokens, and so break it.
    if (token.empty()) return (seen & kPartial) == 0 || ends_with_whole_char(view(out));
    append(out, token);
    seen |= flags;
    return true;
  }

  /// Of bytes that are not empty.
  static bool ends_with_whole_char(std::string_view bytes) {
    const std::string_view end = bytes.substr(bytes.size() - lesser<std::size_t>(bytes.size(), 4));
    const std::string_view last = end.substr(utf8::char_start(end, end.size() - 1));
    return valid_prefix_size(last) == last.size();
  }

  Strings bytes_;
  Buffer<Bytes16> slots_;
  std::string pattern_;
  bool is_usable_;
};

}  // namespace tokload::TOKLOAD_DETAIL
