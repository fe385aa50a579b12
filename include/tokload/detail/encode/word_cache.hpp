#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/api/info.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/text.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A negative id is a stand-in: it keeps the place of a word whose ids the model has yet to give.
/// One may be in the queue or the cache while a call runs, and never in a result.
inline bool has_no_stand_in(Span<const TokenId> ids) {
  return std::none_of(ids.begin(), ids.end(), [](TokenId id) { return id < 0; });
}

/// One thread's memory of the ids of recent words, about 3 MiB shared by all its tokenizers.
/// Words must be over-readable by kPadding, and so are the ids that it gives.
class WordCache {
  static constexpr std::size_t kShortBytes = 15, kShortIds = 4, kLongBytes = 255;

  /// The key's last byte is the tokenizer's tag over the word's size.
  struct Entry {
    Bytes16 key;
    /// With fewer, the last is the complement of their number.
    std::array<TokenId, kShortIds> ids;
    [[nodiscard]] std::uint32_t count() const {
      return std::min<std::uint32_t>(~to_u32(ids[3]), kShortIds);
    }
  };
  using Bucket = std::array<Entry, 2>;  // A cache line; the newer comes first.

 public:
  static constexpr Slot kSlot = Slot::WordCache;

  [[nodiscard]] std::size_t bytes_held() const { return sum_of_bytes(buckets_, index_, log_); }

  /// Directs the next calls to one tokenizer's words. If a failure left stand-ins behind, forgets
  /// everything.
  void select(std::uint64_t tokenizer) {
    if (owners_[to_u32(tag_ >> kTagShift)] != tokenizer || holds_stand_ins_) switch_to(tokenizer);
  }

  /// Look-ups of short words, started as words come and finished later, so that the wait for
  /// memory is shared even among short texts.
  class Probes {
   public:
    static constexpr std::size_t kCapacity = 128;

    [[nodiscard]] std::size_t room() const { return kCapacity - count_; }
    void clear() { count_ = 0; }

    /// Keeps the place of one id, or stand-in, among the words.
    void add_id(TokenId id) {
      TOKLOAD_ASSERT(room() != 0);
      set_id(count_++, id);
    }

    /// `stand_in_for(word)` takes the place of a word that is not short.
    template <class StandInFor>
    void add_words(const WordCache& cache, const char* text, Span<const Range> words,
                   const StandInFor& stand_in_for) {
      TOKLOAD_ASSERT(words.size() <= room());
      const Bucket* const buckets = cache.buckets_.data();
      const std::uint64_t tag = cache.tag_;
      const unsigned shift = cache.bucket_shift_;
      std::size_t at = count_;
      for (const Range word : words) {
        if (word.size() <= kShortBytes) {
          const Bytes16 key = keys_[at] = key_of(text + word.begin, word.size(), tag);
          prefetch(homes_[at] = &buckets[mix(key) >> shift]);
        } else {
          set_id(at, stand_in_for(std::string_view(text + word.begin, word.size())));
        }
        ++at;
      }
      count_ = at;
    }

    /// Appends the ids. For a word that is missing, that is `stand_in_for(word)`, now and until
    /// `insert` or `erase_stand_in`.
    template <class StandInFor>
    void finish(WordCache& cache, Buffer<TokenId>& ids, const StandInFor& stand_in_for) {
      TokenId* out = ids.room(kCapacity * kShortIds);
      for (std::size_t at = 0, count = std::exchange(count_, 0); at < count; ++at) {
        const Entry* entry = homes_[at]->data();
        entry += equal16(&entry[1].key, &keys_[at]) ? 1 : 0;
        if (equal16(&entry->key, &keys_[at])) {
          store(out, entry->ids);
          out += entry->count();
        } else {
          *out = stand_in_for(std::string_view(reinterpret_cast<const char*>(&keys_[at]),
                                               keys_[at].high >> 56 & 15));
          cache.insert_stand_in(keys_[at], *out++);
        }
      }
      ids.set_end(out);
    }

   private:
    /// By a bucket of its own, which the loop finds as it does any other.
    void set_id(std::size_t at, TokenId id) {
      own_[at][1] = {keys_[at] = {}, {id, 0, 0, ~1}};
      homes_[at] = &own_[at];
    }

    std::size_t count_ = 0;
    std::array<Bytes16, kCapacity + 1> keys_;  ///< One more, as padding.
    std::array<const Bucket*, kCapacity> homes_;
    std::array<Bucket, kCapacity> own_;
  };

  /// For a word that turns out to be among the long ones.
  void erase_stand_in(std::string_view word) {
    if (word.size() > kShortBytes) return;
    const Bytes16 key = key_of(word.data(), word.size());
    Bucket& bucket = buckets_[bucket_of(key)];
    if (bucket[0].key == key) bucket[0] = std::exchange(bucket[1], {});
    if (bucket[1].key == key) bucket[1] = {};
  }

  /// Says that every stand-in has been replaced. The cache starts small, so that a few calls cost
  /// little memory, and grows here once it is in use.
  void settle() {
    holds_stand_ins_ = false;
    if (bucket_shift_ != 64 - kBucketBits && inserted_ > buckets_.size()) grow();
  }

  void prefetch_short(const char* word, std::size_t size) const {
    prefetch(&buckets_[bucket_of(key_of(word, size))]);
  }

  [[nodiscard]] Span<const TokenId> find_short(std::string_view word) const {
    const Bytes16 key = key_of(word.data(), word.size());
    const Bucket& bucket = buckets_[bucket_of(key)];
    const Entry& entry = bucket[std::size_t{bucket[1].key == key}];
    return {entry.ids.data(), entry.key == key ? entry.count() : 0};
  }

  /// Starts fetching what `find_long` and `insert` need, and returns the hash to give them.
  [[nodiscard]] std::uint64_t prepare_long(std::string_view word) const {
    const std::uint64_t hash = hash_padded({word.data(), lesser(word.size(), kLongBytes)});
    prefetch(&index_[to_u32(hash >> kIndexShift)]);
    return hash;
  }

  /// Among the words with too many bytes or ids to be short. Empty if it is not there.
  [[nodiscard]] Span<const TokenId> find_long(std::string_view word, std::uint64_t hash) const {
    if (word.size() > kLongBytes) return {};
    const std::uint32_t place = index_[to_u32(hash >> kIndexShift)] ^ (to_u32(hash) & ~kPlaceMask);
    if (place - 1 >= kPlaceMask) return {};
    const std::uint32_t header = to_u32(log_[place]), count = header >> 16;
    const char* bytes = reinterpret_cast<const char*>(&log_[place + 1 + count]);
    if ((header & 0xFFFF) != header_of(word) || !equal_padded({bytes, word.size()}, word))
      return {};
    return {&log_[place + 1], count};
  }

  /// `ids` are not negative. Ends the life of the ids that the cache gave.
  void insert(std::string_view word, std::uint64_t hash, Span<const TokenId> ids) {
    TOKLOAD_ASSERT(has_no_stand_in(ids) && is_padded(word));
    ++inserted_;
    if (word.size() > kShortBytes) return insert_long(word, hash, ids);
    const Bytes16 key = key_of(word.data(), word.size());
    Bucket& bucket = buckets_[bucket_of(key)];
    Entry& entry = bucket[std::size_t{bucket[1].key == key}];
    if (!(entry.key == key)) bucket[1] = bucket[0];
    entry = {key, load<decltype(Entry::ids)>(ids.data())};
    entry.ids[3] = ids.size() < kShortIds ? ~static_cast<TokenId>(ids.size()) : ids[3];
    if (ids.size() <= kShortIds) return;
    entry.key = {};
    insert_long(word, hash, ids);
  }

  /// Copies in fixed runs; both sides are padded.
  TOKLOAD_ALWAYS_INLINE static TokenId* copy(Span<const TokenId> from, TokenId* to) {
    constexpr std::size_t kRun = 16;
    std::size_t done = 0;
    do {
      std::memcpy(to + done, from.data() + done, kRun * sizeof(TokenId));
    } while ((done += kRun) < from.size());
    return to + from.size();
  }

 private:
  static constexpr unsigned kFirstBucketBits = 9, kBucketBits = 15, kTagShift = 60;
  // Long words go to a log, which starts again when full: a header, the ids, then the bytes. An
  // entry of the index is a place in the log under bits of the hash.
  static constexpr std::size_t kLogWords = std::size_t{1} << 18;
  static constexpr std::uint32_t kPlaceMask = kLogWords - 1;
  static constexpr std::size_t kClauseBytes = 30;
  static constexpr unsigned kIndexShift = 64 - 15;

  /// Of a word that is short.
  static Bytes16 key_of(const char* word, std::size_t size, std::uint64_t tag) {
    const Bytes16 bytes = load_first(word, size);
    return {bytes.low, bytes.high | std::uint64_t{size} << 56 | tag};
  }
  /// A word that is not short gets a key that is never stored.
  [[nodiscard]] Bytes16 key_of(const char* word, std::size_t size) const {
    return key_of(word, size <= kShortBytes ? size : 0, tag_);
  }
  [[nodiscard]] std::size_t bucket_of(Bytes16 key) const {
    return static_cast<std::size_t>(mix(key) >> bucket_shift_);
  }
  [[nodiscard]] std::uint32_t header_of(std::string_view word) const {
    return to_u32(tag_ >> kTagShift << 8 | word.size());
  }

  void insert_stand_in(Bytes16 key, TokenId stand_in) {
    TOKLOAD_ASSERT(stand_in < 0);
    Bucket& bucket = buckets_[bucket_of(key)];
    bucket[1] = bucket[0];
    bucket[0] = {key, {stand_in, 0, 0, ~1}};
    holds_stand_ins_ = true;
  }

  void insert_long(std::string_view word, std::uint64_t hash, Span<const TokenId> ids) {
    if (word.size() > kLongBytes || ids.size() > kLongBytes) return;
    if (log_.size() + 2 * kLongBytes >= kLogWords) clear_long();
    const std::size_t place = log_.size(), end = place + 1 + ids.size() + (word.size() + 3) / 4;
    // Few words as long as a clause come again, so they are only noted at first.
    std::uint32_t& entry = index_[to_u32(hash >> kIndexShift)];
    const std::uint32_t noted = to_u32(hash) & ~kPlaceMask;
    if (std::exchange(entry, noted) != noted && word.size() > kClauseBytes) return;
    entry = noted | to_u32(place);
    log_.room(end - place);
    log_[place] = static_cast<TokenId>(ids.size() << 16 | header_of(word));
    char* bytes = reinterpret_cast<char*>(copy(ids, &log_[place + 1]));
    for (std::size_t at = 0; at < word.size(); at += 64) std::memcpy(bytes + at, &word[at], 64);
    log_.set_end(&log_[end]);
  }

  /// When the tags run out, everything is forgotten.
  TOKLOAD_NOINLINE void switch_to(std::uint64_t tokenizer) {
    auto* owner =
        std::find_if(&owners_[1], owners_.data() + owners_.size(),
                     [&](std::uint64_t other) { return other == tokenizer || other == 0; });
    if (buckets_.empty() || holds_stand_ins_ || owner == owners_.data() + owners_.size()) {
      owners_ = {};
      tag_ = 0;
      owner = &owners_[1];
      log_.resize(kLogWords);
      clear_long();
      buckets_.assign(std::size_t{1} << (64 - bucket_shift_), {});
      holds_stand_ins_ = false;
    }
    *owner = tokenizer;
    tag_ = static_cast<std::uint64_t>(owner - owners_.data()) << kTagShift;
  }

  TOKLOAD_NOINLINE void grow() {
    const Buffer<Bucket> old = std::exchange(buckets_, {std::size_t{1} << kBucketBits, {}});
    bucket_shift_ = 64 - kBucketBits;
    for (const Bucket& bucket : old) {
      for (const Entry& entry : bucket) buckets_[bucket_of(entry.key)][0] = entry;
    }
  }

  TOKLOAD_NOINLINE void clear_long() {
    index_.assign(std::size_t{1} << (64 - kIndexShift), 0);
    log_.resize(1);
  }

  Buffer<Bucket> buckets_;
  Buffer<std::uint32_t> index_;
  Buffer<TokenId> log_;
  std::array<std::uint64_t, 16> owners_{};  ///< By tag. No tokenizer has the number or the tag 0.
  std::uint64_t tag_ = 0;
  std::size_t inserted_ = 0;
  unsigned bucket_shift_ = 64 - kFirstBucketBits;
  bool holds_stand_ins_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
