// The table of the words that ShortWords cannot hold: those with many bytes or many ids, and those
// whose bucket was full.
//
// Each has a record in a log, its bytes and then its cells, and a slot in an index that says where.
// A record is written once, before its slot, so any number of threads may read while one writes.
// Records are made of whole lines of 32 bytes. Loops then have no tail case, and never read into a
// record that is being written.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "tokload/detail/encode/short_words.hpp"
#include "tokload/detail/support/buffer.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Part of a word, with zeros after its end; or some of its cells.
struct WordLine {
  static constexpr std::size_t kBytes = 32, kCells = kBytes / sizeof(Cell);

  Bytes16 low, high;

  static constexpr std::size_t count_for(std::size_t bytes) {
    return (bytes + kBytes - 1) / kBytes;
  }

  /// Compares words of `size` bytes, which is not 0.
  static bool are_equal(const WordLine* a, const WordLine* b, std::size_t size) {
    for (const WordLine* const end = a + count_for(size);; ++b) {
      if (!(a->low == b->low && a->high == b->high)) return false;
      if (++a == end) return true;
    }
  }
};

/// Copies cells a line at a time, so it reads and writes up to the end of the last line.
TOKLOAD_ALWAYS_INLINE Cell* copy_cells(Span<const Cell> from, Cell* to) {
  return copy_in_blocks<WordLine::kBytes>(from.data(), from.size(), to);
}

/// Appends a padded word to `lines`, and returns its hash.
TOKLOAD_ALWAYS_INLINE std::uint64_t append_lines(std::string_view word, Buffer<WordLine>& lines) {
  WordLine* line = lines.room(WordLine::count_for(word.size()));
  std::uint64_t hash = word.size();
  for (;; word.remove_prefix(WordLine::kBytes)) {
    const std::size_t low_size = lesser<std::size_t>(word.size(), 16);
    const std::size_t high_size = lesser<std::size_t>(word.size() - low_size, 16);
    const WordLine part{load_first(word.data(), low_size), load_first(word.data() + 16, high_size)};
    *line++ = part;
    hash = stir(stir(hash + mix(part.low)) + mix(part.high));
    if (word.size() <= WordLine::kBytes) break;
  }
  lines.set_end(line);
  return hash;
}

class LongWords {
 public:
  static constexpr std::size_t kMostBytes = 2047, kMostCells = 2047;
  /// Of a table: all that a slot can address.
  static constexpr std::size_t kMostTableBytes = std::size_t{8} << 20;

  /// A word as `append_lines` left it.
  struct Key {
    const WordLine* lines;
    std::uint32_t size;
    std::uint64_t hash;
  };

  /// Where a record is, and enough of its word to tell it from most others. All zeros if free.
  class Slot {
   public:
    explicit Slot(std::uint64_t bits) : bits_(bits) {}
    Slot(const Key& key, std::size_t count, std::size_t line)
        : bits_(name_of(key) | std::uint64_t{count} << kLineBits | line) {}

    [[nodiscard]] std::uint64_t bits() const { return bits_; }
    [[nodiscard]] bool may_hold(const Key& key) const {
      return (bits_ ^ name_of(key)) >> kSizeShift == 0;
    }
    [[nodiscard]] std::size_t line() const { return to_u32(bits_ & low_bits(kLineBits)); }
    [[nodiscard]] std::size_t count() const { return to_u32(bits_ >> kLineBits) & kMostCells; }

   private:
    // From the top: 24 bits of the hash, the word's size, its number of cells, its first line.
    static constexpr unsigned kLineBits = 18, kSizeShift = kLineBits + 11;
    static constexpr unsigned kHashShift = kSizeShift + 11;

    /// A word that is too long gets the size 0, which no record has.
    static std::uint64_t name_of(const Key& key) {
      const std::uint64_t size = key.size <= kMostBytes ? key.size : 0;
      return key.hash >> kHashShift << kHashShift | size << kSizeShift;
    }

    std::uint64_t bits_;
  };

  /// The index takes a quarter of `bytes`, which is a power of two, and the log the rest.
  explicit LongWords(std::size_t bytes)
      : shift_(64 - highest_bit(bytes / 4 / sizeof(std::uint64_t))), memory_(bytes, bytes / 4) {
    TOKLOAD_ASSERT(bytes <= kMostTableBytes);
  }

  // A look-up has three steps, so that a batch of them waits for memory only twice.

  void prepare(std::uint64_t hash) const { prefetch(pair_of(hash)); }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Slot find_slot(const Key& key) const {
    const std::atomic<std::uint64_t>* const pair = pair_of(key.hash);
    const Slot first(pair[0].load(std::memory_order_acquire));
    const Slot second(pair[1].load(std::memory_order_acquire));
    const Slot slot(choose(first.may_hold(key), first.bits(),
                           choose(second.may_hold(key), second.bits(), std::uint64_t{0})));
    prefetch(log() + slot.line());
    return slot;
  }

  /// Empty if the word is not there. May be read to the end of its last line.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Span<const Cell> cells_of(const Key& key, Slot slot) const {
    const WordLine* const record = log() + slot.line();
    if (slot.count() == 0 || !WordLine::are_equal(record, key.lines, key.size)) return {};
    return {reinterpret_cast<const Cell*>(record + WordLine::count_for(key.size)), slot.count()};
  }

  // For the one thread that may write:

  /// `cells` may be read to the end of their last line.
  void insert(const Key& key, Span<const Cell> cells) {
    if (key.size > kMostBytes || cells.empty() || cells.size() > kMostCells || is_full()) return;
    WordLine* line = log() + used_;
    for (const WordLine& part : Span<const WordLine>(key.lines, WordLine::count_for(key.size)))
      *line++ = part;
    copy_cells(cells, reinterpret_cast<Cell*>(line));
    // If both slots are taken, the earlier word stays, being the more likely to be common.
    std::atomic<std::uint64_t>* const pair = pair_of(key.hash);
    pair[pair[0].load(std::memory_order_relaxed) != 0 ? 1 : 0].store(
        Slot(key, cells.size(), used_).bits(), std::memory_order_release);
    used_ += WordLine::count_for(key.size) + WordLine::count_for(cells.size() * sizeof(Cell));
  }

  [[nodiscard]] bool is_full() const { return used_ + kLongestRecord > line_count(); }

 private:
  static constexpr std::size_t kLongestRecord =
      WordLine::count_for(kMostBytes) + WordLine::count_for(kMostCells * sizeof(Cell));

  [[nodiscard]] std::size_t slot_count() const { return std::size_t{1} << (64 - shift_); }
  /// The log is three times the size of the index.
  [[nodiscard]] std::size_t line_count() const {
    return 3 * slot_count() * sizeof(std::uint64_t) / sizeof(WordLine);
  }
  [[nodiscard]] std::atomic<std::uint64_t>* slots() const {
    return static_cast<std::atomic<std::uint64_t>*>(memory_.data());
  }
  [[nodiscard]] WordLine* log() const {
    return reinterpret_cast<WordLine*>(slots() + slot_count());
  }
  [[nodiscard]] std::atomic<std::uint64_t>* pair_of(std::uint64_t hash) const {
    return slots() + (hash >> shift_ & ~std::uint64_t{1});
  }

  unsigned shift_;
  TableMemory memory_;
  alignas(kCacheLine) std::size_t used_ = 0;  ///< Lines of the log. Apart from what readers load.
};

}  // namespace tokload::TOKLOAD_DETAIL
