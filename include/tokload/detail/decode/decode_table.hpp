// Each id's bytes in a fixed-width slot, so that decoding a token is one load and one store.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/api/span.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/strings.hpp"

namespace tokload::TOKLOAD_DETAIL {

class DecodeTable {
 public:
  // The last byte of a slot: the size of its bytes, and flags.
  static constexpr unsigned kSize = 0x0F;
  static constexpr unsigned kOutside = 0x10;  ///< The bytes are too many for the slot, or none.
  static constexpr unsigned kSpecial = 0x20;
  static constexpr unsigned kPartial = 0x40;  ///< They are not UTF-8 by themselves.
  static constexpr unsigned kWatched = 0x80;  ///< They end with a start of ChainShape::watched.

  DecodeTable() = default;
  DecodeTable(Strings bytes, std::string_view watched) : bytes_(std::move(bytes)) {
    slots_.resize(bytes_.size());
    for (std::size_t id = 0; id < bytes_.size(); ++id) {
      const std::string_view token = bytes_[id];
      const bool fits = !token.empty() && token.size() <= kSize;
      const Bytes16 first = load_first(token.data(), fits ? token.size() : 0);
      const bool is_ascii = fits && ((first.low | first.high) & 0x8080808080808080) == 0;
      unsigned flags = fits ? to_u32(token.size()) : kOutside;
      if (!is_ascii && valid_prefix_size(token) != token.size()) flags |= kPartial;
      if (partial_match_size(token, watched) != 0) flags |= kWatched;
      slots_[id] = {first.low, first.high | std::uint64_t{flags} << 56};
    }
  }
  void mark_special(std::size_t id) { slots_[id].high |= std::uint64_t{kSpecial} << 56; }

  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  [[nodiscard]] const Strings& bytes() const { return bytes_; }
  [[nodiscard]] unsigned flags(std::size_t id) const { return flags_of(slots_[id]); }
  [[nodiscard]] std::string_view operator[](std::size_t id) const {
    if (TOKLOAD_UNLIKELY(flags(id) & kOutside)) return bytes_[id];
    return {reinterpret_cast<const char*>(&slots_[id]), flags(id) & kSize};
  }

  /// What `copy` met.
  struct Seen {
    unsigned flags = 0;    ///< Those of all tokens.
    bool empty = false;    ///< A token with no bytes.
    bool skipped = false;  ///< A special token that was left out.
    bool refused = false;  ///< An id from `id_limit` up, or too much text; the copy stopped.
  };

  /// Appends the bytes of `ids`. Those from size() up to `id_limit` have none.
  TOKLOAD_ALWAYS_INLINE Seen copy(Span<const TokenId> ids, bool skip_special, std::size_t id_limit,
                                  Buffer<char>& out) const {
    const Bytes16* const slots = slots_.data();
    const std::size_t slot_count = slots_.size();
    const unsigned unusual = skip_special ? kOutside | kSpecial : kOutside;
    unsigned all_flags = 0;
    Seen seen;
    for (const TokenId* at = ids.begin(); at != ids.end() && !seen.refused;) {
      const std::size_t count = std::min(kBlock, static_cast<std::size_t>(ids.end() - at));
      const TokenId* const block_end = at + count;
      char* to = out.room(count * kSize);
      for (; at != block_end; ++at) {
        const std::size_t id = to_u32(*at);
        if (TOKLOAD_UNLIKELY(id >= slot_count)) break;
        const unsigned flags = flags_of(slots[id]);
        if (TOKLOAD_UNLIKELY(flags & unusual)) break;
        std::memcpy(to, &slots[id], sizeof(Bytes16));
        to += flags & kSize;
        all_flags |= flags;
      }
      out.set_end(to);
      if (at != block_end) copy_unusual(to_u32(*at++), skip_special, id_limit, out, seen);
      if (out.size() > limits::kTextBytes) seen.refused = true;
    }
    seen.flags |= all_flags;
    return seen;
  }

 private:
  static constexpr std::size_t kBlock = 512;

  static unsigned flags_of(const Bytes16& slot) {
    return byte_of(reinterpret_cast<const char*>(&slot)[kSize]);
  }

  TOKLOAD_NOINLINE void copy_unusual(std::size_t id, bool skip_special, std::size_t id_limit,
                                     Buffer<char>& out, Seen& seen) const {
    if (id >= size()) {
      seen.refused = id >= id_limit;
    } else if (skip_special && (flags(id) & kSpecial)) {
      seen.skipped = true;
    } else {
      append(out, bytes_[id]);
      seen.flags |= flags(id);
      seen.empty = seen.empty || bytes_[id].empty();
    }
  }

  Strings bytes_;
  Buffer<Bytes16> slots_;
};

}  // namespace tokload::TOKLOAD_DETAIL
