// The table that answers nearly every word of a text, with one cache line.
//
// A word of up to 15 bytes is its own key, and has up to four cells of value. A bucket holds two
// such entries. An entry is written once and never changed, so any number of threads may read while
// one writes: the writer stores `tail` last, and a reader looks at the cells only after it has
// found the `tail` that it expected.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "tokload/api/span.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/table_memory.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What is remembered of a word is a list of cells. As a rule, each is one of its ids.
using Cell = std::int32_t;

/// A word's first eight bytes, and its next seven under its size. Zeros follow its end.
struct ShortKey {
  static constexpr std::size_t kMostBytes = 15;
  static constexpr unsigned kSizeShift = 56;

  std::uint64_t head, tail;
};

class ShortWords {
 public:
  static constexpr std::size_t kMostCells = 4;

  struct Entry {
    /// A ShortKey, with the number of cells in the top bits of `tail`. Zeros if the entry is free.
    std::atomic<std::uint64_t> head, tail;
    std::array<Cell, kMostCells> cells;
  };
  struct Bucket {
    Entry first, second;
  };
  /// All four cells may be read. The count is 0 if the word was not found.
  struct Found {
    const Cell* cells;
    std::uint32_t count;
  };

  /// Finds buckets. A loop keeps a copy, so that it stays in registers.
  struct Homes {
    const Bucket* buckets;
    unsigned shift;

    [[nodiscard]] std::size_t number_of(ShortKey key) const {
      const std::uint64_t hash = (key.head + key.tail * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15;
      return static_cast<std::size_t>(hash >> shift);
    }
    [[nodiscard]] const Bucket* of(ShortKey key) const { return buckets + number_of(key); }
  };

  /// `bytes` is a power of two.
  explicit ShortWords(std::size_t bytes)
      : memory_(bytes, bytes),
        buckets_(static_cast<Bucket*>(memory_.data()), bytes / sizeof(Bucket)),
        homes_{buckets_.data(), 64 - highest_bit(buckets_.size())} {}

  /// Whether such a word can be here, if its bucket has room.
  static bool suits(std::size_t size, std::size_t count) {
    return size <= ShortKey::kMostBytes && count != 0 && count <= kMostCells;
  }

  /// `padded` is not empty. All words that are too long get one key, which is never stored.
  TOKLOAD_ALWAYS_INLINE static ShortKey key_of(const char* padded, std::size_t size) {
    const std::size_t shape = lesser(size, ShortKey::kMostBytes + 1);
    return {load<std::uint64_t>(padded) & kShapes.head_masks[shape],
            (load<std::uint64_t>(padded + 8) & kShapes.tail_masks[shape]) | kShapes.sizes[shape]};
  }

  [[nodiscard]] Homes homes() const { return homes_; }
  [[nodiscard]] std::size_t bucket_count() const { return buckets_.size(); }

  /// Has no branch, because whether a word is known cannot be predicted.
  TOKLOAD_ALWAYS_INLINE static Found find(const Bucket& bucket, ShortKey key) {
    const bool is_first = bucket.first.head.load(std::memory_order_relaxed) == key.head;
    const Entry* const entry = choose(is_first, &bucket.first, &bucket.second);
    const std::uint64_t tail = entry->tail.load(std::memory_order_acquire);
    const std::uint64_t head = entry->head.load(std::memory_order_relaxed);
    const bool matches = ((head ^ key.head) | (tail ^ key.tail) << kCountBits) == 0;
    // The cells of any other entry may be being written.
    const Entry& found = *choose(matches, entry, &kNoEntry);
    return {found.cells.data(), to_u32(tail_of(found) >> kCountShift)};
  }

  // For the one thread that may write:

  /// Returns whether the table now holds the word, which must suit it. Four cells must be readable.
  bool insert(ShortKey key, Span<const Cell> cells) {
    Bucket& bucket = buckets_[homes_.number_of(key)];
    // `find` takes the first entry if its head fits, so a second with that head would be hidden.
    const bool takes_first = tail_of(bucket.first) == 0 || head_of(bucket.first) == key.head;
    Entry& entry = *choose(takes_first, &bucket.first, &bucket.second);
    if (tail_of(entry) != 0) return find(bucket, key).count != 0;
    entry.cells = load<decltype(Entry::cells)>(cells.data());
    entry.head.store(key.head, std::memory_order_relaxed);
    entry.tail.store(key.tail | std::uint64_t{cells.size()} << kCountShift,
                     std::memory_order_release);
    return true;
  }

 private:
  static constexpr unsigned kCountBits = 4, kCountShift = 64 - kCountBits;
  /// The tail of no word and no free entry: it has a byte, but a size of 0.
  static constexpr std::uint64_t kTooLong = 1;
  static constexpr Entry kNoEntry{};

  /// What makes a key of 16 bytes of text, by the word's size.
  struct Shapes {
    std::array<std::uint64_t, ShortKey::kMostBytes + 2> head_masks, tail_masks, sizes;
  };
  static constexpr Shapes kShapes = [] {
    Shapes shapes{};
    for (std::size_t size = 0; size <= ShortKey::kMostBytes; ++size) {
      shapes.head_masks[size] = kFirstBytes[size].low;
      shapes.tail_masks[size] = kFirstBytes[size].high;
      shapes.sizes[size] = std::uint64_t{size} << ShortKey::kSizeShift;
    }
    shapes.sizes[ShortKey::kMostBytes + 1] = kTooLong;
    return shapes;
  }();

  static std::uint64_t head_of(const Entry& entry) {
    return entry.head.load(std::memory_order_relaxed);
  }
  static std::uint64_t tail_of(const Entry& entry) {
    return entry.tail.load(std::memory_order_relaxed);
  }

  TableMemory memory_;
  Span<Bucket> buckets_;
  Homes homes_;
};

}  // namespace tokload::TOKLOAD_DETAIL
