// What a tokenizer remembers of the words that it has encoded. All its threads share this, so each
// word is worked out once, and a new thread starts warm. No thread ever waits for another.
//
// Words are only added to a table, by one Writer at a time; a thread that finds another writing
// leaves its words for a later call. Nothing is evicted. Instead a table that has had its day is
// replaced by an empty one, so that the cache follows the text in bounded memory. New tables are
// larger once enough work has gone by to pay for their memory.
//
// A Writer frees a replaced table after its last Reader has left. So the cache has two sides, of
// which one is current. A Reader counts itself in on the current side, and then checks that the
// side is still current. A Writer changes only the other side, and only while it counts nobody. The
// counts and `current_` are sequentially consistent, so either the Writer sees the Reader's count,
// or the Reader sees that its side is no longer current.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "tokload/detail/encode/long_words.hpp"
#include "tokload/detail/encode/short_words.hpp"

namespace tokload::TOKLOAD_DETAIL {

class WordCache {
  struct Side {
    std::shared_ptr<ShortWords> short_words;  ///< Both sides may hold the same one.
    std::unique_ptr<LongWords> long_words;
  };

 public:
  WordCache() {
    sides_[0] = {std::make_shared<ShortWords>(kStartBytes),
                 std::make_unique<LongWords>(kStartBytes)};
  }

  /// Threads count their readers in different lanes, so that they write to different cache lines.
  static unsigned next_lane() {
    static std::atomic<unsigned> next{0};
    return next.fetch_add(1, std::memory_order_relaxed) % kLanes;
  }

  /// Keeps a cache's tables alive, and so the cells that were found in them. The cache must outlive
  /// it.
  class Reader {
   public:
    explicit Reader(unsigned lane) : lane_(lane) {}
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { leave(); }

    /// Moves to the cache's current tables. Cells that were found before may then be gone.
    void follow(WordCache& cache) {
      for (unsigned side; side_ != &cache.sides_[side = cache.current_];) {
        leave();
        side_ = &cache.sides_[side];
        count_ = &cache.lanes_[lane_].readers[side];
        ++*count_;
      }
    }

    [[nodiscard]] const ShortWords& short_words() const { return *side_->short_words; }
    [[nodiscard]] const LongWords& long_words() const { return *side_->long_words; }

   private:
    void leave() {
      if (count_ != nullptr) --*count_;
    }

    unsigned lane_;
    const Side* side_ = nullptr;
    std::atomic<unsigned>* count_ = nullptr;
  };

  /// The right to add words, unless another thread has it.
  class Writer {
   public:
    explicit Writer(WordCache& cache)
        : cache_(cache), may_write_(!cache.has_writer_.exchange(true, std::memory_order_acquire)) {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() {
      if (may_write_) cache_.has_writer_.store(false, std::memory_order_release);
    }

    explicit operator bool() const { return may_write_; }

    /// `cells` may be read to the end of their last line.
    TOKLOAD_ALWAYS_INLINE void insert(const LongWords::Key& word, Span<const Cell> cells) {
      const Side& side = cache_.sides_[cache_.current_.load(std::memory_order_relaxed)];
      if (ShortWords::suits(word.size, cells.size())) {
        const char* const bytes = reinterpret_cast<const char*>(word.lines);
        if (side.short_words->insert(ShortWords::key_of(bytes, word.size), cells)) return;
        ++cache_.wear_.crowded_out;
      }
      side.long_words->insert(word, cells);
    }

    /// Frees what was replaced and replaces what is worn, as far as the readers allow. First counts
    /// look-ups that found a word among the long ones although it suits the short.
    TOKLOAD_NOINLINE void renew(std::size_t crowded_out) {
      Wear& wear = cache_.wear_;
      wear.crowded_out += crowded_out;
      const unsigned current = cache_.current_;
      const Side& side = cache_.sides_[current];
      Side& other = cache_.sides_[1 - current];
      if (other.short_words != nullptr) {
        if (cache_.has_readers(1 - current)) return;
        other = {};
      }

      // The first tables only keep a few calls small, so both go at the first sign of real use.
      const bool are_first = wear.long_renewals == 0;
      const bool outgrown = are_first && (wear.crowded_out > 16 || side.long_words->is_full());
      const bool short_is_worn =
          wear.crowded_out > kDetoursPerBucket * side.short_words->bucket_count();
      const bool renews_short = outgrown || short_is_worn;
      if (!renews_short && !side.long_words->is_full()) return;

      // The long table goes in either case. A word that it holds is never new again, so one that
      // was crowded out would stay out of the next short table too.
      const std::size_t short_bytes = are_first ? kUsualBytes : kBulkBytes;
      const std::size_t long_bytes = wear.long_renewals < kUsualRenewals ? kUsualBytes : kBulkBytes;
      other = {renews_short ? std::make_shared<ShortWords>(short_bytes) : side.short_words,
               std::make_unique<LongWords>(long_bytes)};
      wear = {renews_short ? 0 : wear.crowded_out, wear.long_renewals + 1};
      cache_.current_ = 1 - current;
    }

   private:
    WordCache& cache_;
    bool may_write_;
  };

 private:
  static constexpr unsigned kLanes = 64;

  // The sizes of a table. Fresh memory is dear: in a virtual machine, a huge page can cost as much
  // as 50,000 new words.
  static constexpr std::size_t kStartBytes = std::size_t{32} << 10, kUsualBytes = kHugePage,
                               kBulkBytes = LongWords::kMostTableBytes;
  /// The table of long words is replaced when it is full, at first by one of the usual size.
  static constexpr std::size_t kUsualRenewals = 16;
  /// That of short words is replaced when the words that it had no room for have cost about twice
  /// as much as filling it again will.
  static constexpr std::size_t kDetoursPerBucket = 16;

  struct Wear {
    std::size_t crowded_out = 0;  ///< Uses of words that the current short table had no room for.
    std::size_t long_renewals = 0;
  };

  struct alignas(kCacheLine) Lane {
    std::array<std::atomic<unsigned>, 2> readers{};  ///< By side.
  };

  [[nodiscard]] bool has_readers(unsigned side) const {
    return std::any_of(lanes_.begin(), lanes_.end(),
                       [side](const Lane& lane) { return lane.readers[side] != 0; });
  }

  std::atomic<unsigned> current_{0};
  std::array<Side, 2> sides_;
  alignas(kCacheLine) std::atomic<bool> has_writer_{false};
  Wear wear_;  ///< The Writer's.
  std::array<Lane, kLanes> lanes_;
};

}  // namespace tokload::TOKLOAD_DETAIL
