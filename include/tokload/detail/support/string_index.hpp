// A hash index of strings, for the million look-ups of a load.
//
// Those cost what they mispredict and what they miss in the CPU's cache. So a bucket holds eight
// strings, and one byte of each one's hash: a single comparison of words names the only likely
// string, or shows that there is none. The string itself is always compared, so an index that a
// file has forged can hide a string, but can never give a wrong one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/strings.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Finds strings in a list of at most limits::kTokens. Of equal strings, the last is found.
///
/// The hash is fixed, so a file can make its strings collide. Hence a string lies within
/// kMostProbes buckets of its home, or else in a sorted list after the buckets, which no honest
/// file needs.
class StringIndex {
 public:
  static constexpr std::int32_t kAbsent = -1;

  StringIndex() : StringIndex(Strings{}) {}
  explicit StringIndex(Strings strings)
      : StringIndex(std::move(strings), [](std::size_t) { return true; }) {}

  /// Indexes the strings whose position `wanted` accepts.
  template <class Wanted>
  StringIndex(Strings strings, const Wanted& wanted)
      : strings_(std::move(strings)), bucket_count_(buckets_for(strings_.size())) {
    Buffer<std::uint32_t> slots(bucket_count_ * kSlots, 0), crowded;
    slots_ = {slots.data(), slots.size(), nullptr};
    std::array<std::uint64_t, kBatch> hashes{};
    for (std::size_t first = 0; first < strings_.size(); first += kBatch) {
      const std::size_t count = std::min(kBatch, strings_.size() - first);
      for (std::size_t i = 0; i < count; ++i) hashes[i] = prepare(strings_[first + i]);
      for (std::size_t i = 0; i < count; ++i) {
        if (!wanted(first + i)) continue;
        const Place place = locate(strings_[first + i], hashes[i]);
        if (TOKLOAD_LIKELY(place.bucket != nullptr)) {
          const_cast<Bucket*>(place.bucket)->set(place.slot, hashes[i], to_u32(first + i));
        } else {
          crowded.push_back(to_u32(first + i));
        }
      }
    }
    if (!crowded.empty()) append_sorted(crowded, slots);
    slots_ = std::move(slots);
  }

  /// From `slots()` that are `valid`.
  StringIndex(Strings strings, Table<std::uint32_t> slots)
      : strings_(std::move(strings)),
        bucket_count_(buckets_for(strings_.size())),
        slots_(std::move(slots)) {}

  [[nodiscard]] const Strings& strings() const { return strings_; }
  [[nodiscard]] const Table<std::uint32_t>& slots() const { return slots_; }
  /// Whether no look-up can leave `slots` or the strings. Positions in buckets are checked on use.
  static bool valid(const Table<std::uint32_t>& slots, std::size_t string_count) {
    const std::size_t in_buckets = buckets_for(string_count) * kSlots;
    return slots.size() >= in_buckets &&
           std::all_of(slots.begin() + in_buckets, slots.end(),
                       [string_count](std::uint32_t position) { return position < string_count; });
  }

  /// The position of `text` followed by `more`, or kAbsent.
  [[nodiscard]] std::int32_t find(std::string_view text, std::string_view more = {}) const {
    constexpr std::size_t kShort = 240;
    const std::size_t size = text.size() + more.size();
    if (size > limits::kTokenBytes) return kAbsent;
    char on_stack[kShort + 16];
    Buffer<char> on_heap;
    char* const padded = size <= kShort ? on_stack : on_heap.room(size);
    more.copy(padded + text.copy(padded, text.size()), more.size());
    std::memset(padded + size, 0, 16);
    return find_padded({padded, size});
  }

  /// The same for text that may be over-read by 16 bytes.
  [[nodiscard]] TOKLOAD_NOINLINE std::int32_t find_padded(std::string_view text) const {
    return find_prepared(text, hash_padded(text));
  }

  /// The same for many texts, in stages that each wait for memory once.
  TOKLOAD_LOAD_LOOP void find_many(Span<const std::string_view> padded, std::int32_t* found) const {
    const std::uint32_t* const offsets = strings_.offsets.data();
    const char* const bytes = strings_.bytes.data();
    std::fill_n(found, padded.size(), kAbsent);
    if (strings_.size() == 0) return;
    const std::uint32_t last = to_u32(strings_.size() - 1);
    for (std::size_t first = 0; first < padded.size(); first += kBatch) {
      const std::string_view* const texts = &padded[first];
      const std::size_t count = std::min(kBatch, padded.size() - first);
      std::array<std::uint64_t, kBatch> hashes;
      for (std::size_t i = 0; i < count; ++i) hashes[i] = prepare(texts[i]);

      // Texts that are surely absent drop out here, with no branch. The rest are nearly all found.
      std::array<std::uint32_t, kBatch> kept, likely;
      std::size_t kept_count = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Bucket& bucket = *home(hashes[i]);
        const std::uint64_t slots = bucket.matches(hashes[i]) | bucket.last_if_full();
        kept[kept_count] = to_u32(i);
        likely[kept_count] = lesser(bucket.position(lowest_bit(slots | kLastSlot) / 8), last);
        kept_count += slots != 0 ? 1 : 0;
      }
      for (std::size_t i = 0; i < kept_count; ++i) prefetch(bytes + offsets[likely[i]]);
      for (std::size_t i = 0; i < kept_count; ++i) {
        const std::string_view text = texts[kept[i]];
        const std::uint32_t at = likely[i];
        const bool is_it = equal_padded({bytes + offsets[at], offsets[at + 1] - offsets[at]}, text);
        found[first + kept[i]] =
            TOKLOAD_LIKELY(is_it) ? static_cast<std::int32_t>(at) : find_padded(text);
      }
    }
  }

  /// A look-up in two steps, so that a batch of them waits for memory once.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint64_t prepare(std::string_view padded) const {
    const std::uint64_t hash = hash_padded(padded);
    prefetch(home(hash));
    return hash;
  }
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::int32_t find_prepared(std::string_view padded,
                                                                 std::uint64_t hash) const {
    const Place place = locate(padded, hash);
    return TOKLOAD_LIKELY(place.bucket != nullptr) ? place.position : find_sorted(padded);
  }

 private:
  static constexpr std::size_t kSlots = 8, kBatch = 96, kMostProbes = 8;
  /// A set of slots is a word with the top bit of each one's byte set.
  static constexpr std::uint64_t kLastSlot = std::uint64_t{1} << 63;

  /// Slots fill from the first. Each has a tag, which is 0 while it is empty, and a position.
  struct Bucket {
    std::uint8_t bytes[kSlots + 3 * kSlots];  ///< The tags, then positions of three bytes.

    static std::uint8_t tag_of(std::uint64_t hash) {
      return static_cast<std::uint8_t>(greater(to_u32(hash) >> 24, 1U));
    }
    [[nodiscard]] std::uint64_t matches(std::uint64_t hash) const {
      return bytes_equal_to(load<std::uint64_t>(bytes), tag_of(hash));
    }
    [[nodiscard]] std::uint64_t empties() const {
      return bytes_equal_to(load<std::uint64_t>(bytes), 0);
    }
    [[nodiscard]] std::uint64_t last_if_full() const { return ~empties() & kLastSlot; }
    [[nodiscard]] std::uint32_t position(std::size_t slot) const {
      return load<std::uint32_t>(&bytes[kSlots + 3 * slot - 1]) >> 8;
    }
    void set(std::size_t slot, std::uint64_t hash, std::uint32_t position) {
      bytes[slot] = tag_of(hash);
      std::memcpy(&bytes[kSlots + 3 * slot], &position, 3);
    }
  };
  static_assert(sizeof(Bucket) == kSlots * sizeof(std::uint32_t) && limits::kTokens < 1 << 24);

  /// Where a string is, or else belongs. One that belongs in the sorted list has no bucket.
  struct Place {
    const Bucket* bucket;
    unsigned slot;
    std::int32_t position;
  };

  /// With 3.5 strings to a bucket, one bucket in thirty is full.
  static std::size_t buckets_for(std::size_t string_count) { return string_count * 2 / 7 + 1; }
  [[nodiscard]] const Bucket* buckets() const {
    return reinterpret_cast<const Bucket*>(slots_.data());
  }
  [[nodiscard]] const Bucket* home(std::uint64_t hash) const {
    return buckets() + scale_hash(hash, bucket_count_);
  }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Place locate(std::string_view padded,
                                                   std::uint64_t hash) const {
    const Bucket* bucket = home(hash);
    for (std::size_t left = kMostProbes; left > 0; --left) {
      for (std::uint64_t slots = bucket->matches(hash); slots != 0; slots &= slots - 1) {
        const unsigned slot = lowest_bit(slots) / 8;
        const std::uint32_t position = bucket->position(slot);
        if (position < strings_.size() && equal_padded(strings_[position], padded))
          return {bucket, slot, static_cast<std::int32_t>(position)};
      }
      if (bucket->empties() != 0) return {bucket, lowest_bit(bucket->empties()) / 8, kAbsent};
      if (++bucket == buckets() + bucket_count_) bucket = buckets();
    }
    return {nullptr, 0, kAbsent};
  }

  /// Of equal strings, the last comes first.
  TOKLOAD_NOINLINE void append_sorted(Buffer<std::uint32_t>& positions,
                                      Buffer<std::uint32_t>& slots) const {
    std::sort(positions.begin(), positions.end(), [this](std::uint32_t a, std::uint32_t b) {
      const int order = strings_[a].compare(strings_[b]);
      return order != 0 ? order < 0 : a > b;
    });
    slots.append(positions.data(), positions.size());
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::int32_t find_sorted(std::string_view text) const {
    const std::uint32_t* found =
        std::partition_point(slots_.begin() + bucket_count_ * kSlots, slots_.end(),
                             [&](std::uint32_t at) { return strings_[at] < text; });
    if (found == slots_.end() || strings_[*found] != text) return kAbsent;
    return static_cast<std::int32_t>(*found);
  }

  Strings strings_;
  std::size_t bucket_count_;
  Table<std::uint32_t> slots_;  ///< The buckets, then the sorted list.
};

}  // namespace tokload::TOKLOAD_DETAIL
