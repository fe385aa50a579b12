// The text of each token in a slot of 16 bytes, so that decoding a token is one wide copy.
//
// Joining those texts is the same as running the chain of decoders, unless the result is in doubt:
// it is not UTF-8, or tokens spell the pattern of the chain's Context between them.
//
// A token gets its slot when it is first decoded. Megabytes of text use a tenth of a large
// vocabulary, so no call pays for the rest, and the slots in use lie together in the CPU's cache.
// A slot is written once, under a lock, before the id's entry points to it. So reading takes no
// lock.
#pragma once

#include <simdjson.h>
#include <atomic>
#include <cstring>
#include <forward_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "tokload/api/decode_options.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/decode/token_text.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/worker_thread.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Safe to share between threads.
class DecodeTable {
 public:
  /// Refers to both.
  DecodeTable(const TokenTable& tokens, const DecoderChain& chain)
      : tokens_(tokens),
        chain_(chain),
        size_(tokens.size()),
        entries_(std::make_unique<std::atomic<std::uint32_t>[]>(size_)),
        slots_(new Slot[size_]),
        filler_(std::make_unique<Filler>()) {}

  [[nodiscard]] bool is_usable() const { return !chain_.context().anything; }

  /// The text of one token, unless that is in doubt.
  [[nodiscard]] std::optional<std::string_view> text_of(TokenId id, bool skip_special) const {
    if (TOKLOAD_UNLIKELY(to_u32(id) >= size_)) return std::nullopt;
    const Entry entry = entry_of_first({&id, 1});
    if (TOKLOAD_UNLIKELY(
            entry.has(kFailed | kPartial | kStartsPattern | (skip_special ? kSkippable : 0)))) {
      return std::nullopt;
    }
    return text_of(entry);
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
      const std::string& pattern = chain_.context().pattern;
      is_sure = text.find(pattern) == text.npos && partial_match_size(text, pattern) == 0;
    }
    return is_sure;
  }

 private:
  static constexpr std::size_t kBlock = 512;  ///< Ids that are copied at a time.

  union Slot {
    char bytes[16];
    const std::string* elsewhere;  ///< A text that is empty, or too long for `bytes`.
  };

  // The flags of an Entry.
  static constexpr unsigned kInSlot = 0x20;
  static constexpr unsigned kElsewhere = 0x40;
  static constexpr unsigned kFailed = 0x80;  ///< There is no text, so the chain must decide.
  static constexpr unsigned kSkippable = 0x100;
  static constexpr unsigned kPartial = 0x200;        ///< The text is not UTF-8 by itself.
  static constexpr unsigned kStartsPattern = 0x400;  ///< It ends with a start of the pattern.

  /// From the lowest bit: the size of a text in its slot, flags, and the number of the slot. It is
  /// zero until the id is first decoded.
  struct Entry {
    static constexpr unsigned kSizeMask = 0x1F, kSlotShift = 11;
    static_assert(limits::kTokens >> (32 - kSlotShift) == 0);

    std::uint32_t bits;

    [[nodiscard]] bool has(unsigned flags) const { return (bits & flags) != 0; }
    [[nodiscard]] std::size_t size() const { return bits & kSizeMask; }
    [[nodiscard]] std::size_t slot() const { return bits >> kSlotShift; }
  };

  /// All that only `fill` touches.
  struct Filler {
    std::mutex mutex;
    const long process = this_process();
    std::uint32_t slots_used = 0;
    std::size_t bytes_used = 0;
    std::forward_list<std::string> texts_elsewhere;
    Buffer<char> text;
    TokenBatch scratch;
  };

  [[nodiscard]] Entry entry_at(std::size_t id) const {
    return {entries_[id].load(std::memory_order_acquire)};
  }

  /// Of the first of `ids`. If that is new, the new ones among the rest get their slots with it.
  [[nodiscard]] Entry entry_of_first(Span<const TokenId> ids) const {
    const Entry entry = entry_at(to_u32(ids[0]));
    if (TOKLOAD_LIKELY(entry.bits != 0)) return entry;
    return fill(ids) ? entry_at(to_u32(ids[0])) : Entry{kFailed};
  }

  [[nodiscard]] std::string_view text_of(Entry entry) const {
    const Slot& slot = slots_[entry.slot()];
    if (TOKLOAD_UNLIKELY(entry.has(kElsewhere))) return *slot.elsewhere;
    return {slot.bytes, entry.size()};
  }

  /// Works in passes, so that the cache misses of many tokens overlap. Returns whether it could.
  TOKLOAD_NOINLINE bool fill(Span<const TokenId> ids) const {
    TOKLOAD_ASSERT(ids.size() <= kBlock);
    TokenId room[kBlock];
    std::size_t count = 0;
    for (const TokenId id : ids) {
      room[count] = id;
      count += to_u32(id) < size_ && entry_at(to_u32(id)).bits == 0 ? 1U : 0U;
    }
    const Span<const TokenId> new_ids(room, count);
    for (const TokenId id : new_ids) tokens_.prefetch_decoded(id);

    std::unique_lock<std::mutex> lock(filler_->mutex, std::try_to_lock);
    if (!lock) {
      // In the child of a fork(), the thread that has the lock may not exist.
      if (this_process() != filler_->process) return false;
      lock.lock();
    }
    for (const TokenId id : new_ids) {
      if (entry_at(to_u32(id)).bits != 0) continue;
      const Entry entry = make_entry(tokens_.decoded(id), *filler_);
      entries_[to_u32(id)].store(entry.bits, std::memory_order_release);
    }
    return true;
  }

  Entry make_entry(const TokenTable::Decoded& token, Filler& filler) const {
    filler.text.resize(0);
    if (filler.bytes_used > limits::kTextBytes ||
        !append_token_text(token, chain_, filler.scratch, filler.text)) {
      return {kFailed};
    }
    const std::string_view text = view(filler.text);
    std::uint32_t bits = filler.slots_used << Entry::kSlotShift;
    Slot& slot = slots_[filler.slots_used];
    if (!text.empty() && text.size() <= sizeof slot.bytes) {
      std::memcpy(slot.bytes, text.data(), sizeof slot.bytes);
      bits |= kInSlot | to_u32(text.size());
    } else {
      slot.elsewhere = &filler.texts_elsewhere.emplace_front(text);
      bits |= kElsewhere;
    }
    ++filler.slots_used;
    filler.bytes_used += text.size();
    if (token.skippable) bits |= kSkippable;
    if (!is_short_ascii(text) && valid_prefix_size(text) != text.size()) bits |= kPartial;
    if (partial_match_size(text, chain_.context().pattern) != 0) bits |= kStartsPattern;
    return {bits};
  }

  /// Adds the flags of the tokens to `seen`. Returns false to leave them, and any error, to the
  /// chain.
  TOKLOAD_ALWAYS_INLINE bool copy(Span<const TokenId> ids, bool skip_special, std::size_t id_count,
                                  Buffer<char>& out, unsigned& seen) const {
    const std::atomic<std::uint32_t>* const entries = entries_.get();
    const Slot* const slots = slots_.get();
    const std::size_t size = size_;
    const unsigned telling = skip_special ? kInSlot | kSkippable : kInSlot;
    for (const TokenId* at = ids.begin(); at != ids.end();) {
      const std::size_t count = std::min(kBlock, static_cast<std::size_t>(ids.end() - at));
      const TokenId* const block_end = at + count;
      char* to = out.room(count * sizeof(Slot));
      unsigned block_flags = 0;
      for (; at != block_end; ++at) {
        const std::size_t id = to_u32(*at);
        if (TOKLOAD_UNLIKELY(id >= size)) break;
        const Entry entry{entries[id].load(std::memory_order_acquire)};
        if (TOKLOAD_UNLIKELY((entry.bits & telling) != kInSlot)) break;
        std::memcpy(to, &slots[entry.slot()], sizeof(Slot));
        to += entry.size();
        block_flags |= entry.bits;
      }
      out.set_end(to);
      seen |= block_flags;
      if (at != block_end) {
        const Span<const TokenId> rest(at, static_cast<std::size_t>(block_end - at));
        if (!copy_unusual(rest, skip_special, id_count, out, seen)) return false;
        ++at;
      }
      if (out.size() > limits::kTextBytes) return false;
    }
    return true;
  }

  /// Copies the first of `ids`.
  TOKLOAD_NOINLINE bool copy_unusual(Span<const TokenId> ids, bool skip_special,
                                     std::size_t id_count, Buffer<char>& out,
                                     unsigned& seen) const {
    if (to_u32(ids[0]) >= size_) return to_u32(ids[0]) < id_count;
    const Entry entry = entry_of_first(ids);
    if (entry.has(kFailed)) return false;
    const std::string_view token = skip_special && entry.has(kSkippable) ? "" : text_of(entry);
    // Inside a character, a token with no text may end a run of byte tokens, and so break it.
    if (token.empty()) return (seen & kPartial) == 0 || ends_with_whole_char(view(out));
    append(out, token);
    seen |= entry.bits;
    return true;
  }

  static bool is_short_ascii(std::string_view padded) {
    if (padded.size() >= sizeof(Bytes16)) return false;
    const Bytes16 bytes = load_first(padded.data(), padded.size());
    return ((bytes.low | bytes.high) & in_each_byte(0x80)) == 0;
  }

  /// Of bytes that are not empty.
  static bool ends_with_whole_char(std::string_view bytes) {
    const std::string_view end = bytes.substr(bytes.size() - lesser<std::size_t>(bytes.size(), 4));
    const std::string_view last = end.substr(utf8::char_start(end, end.size() - 1));
    return valid_prefix_size(last) == last.size();
  }

  const TokenTable& tokens_;
  const DecoderChain& chain_;
  std::size_t size_;
  std::unique_ptr<std::atomic<std::uint32_t>[]> entries_;  ///< By id.
  std::unique_ptr<Slot[]> slots_;  ///< In the order of first use. The rest is not touched.
  std::unique_ptr<Filler> filler_;
};

}  // namespace tokload::TOKLOAD_DETAIL
