// What a tokenizer remembers of the words that it has encoded. All its threads share this, so each
// word is worked out once, and a new thread starts warm. No thread ever waits for another.
//
// Words are only added to a table, by one Writer at a time; a thread that finds another writing
// leaves its words for a later call. A table that is full is replaced by a larger copy or, at its
// largest, by an empty one, so that the cache follows the text in bounded memory.
//
// A replaced table is freed when its last Reader has left. For that the cache has two sides, of
// which one is current. A Reader counts itself in on the current side, and then checks that the
// side is still current. A Writer changes only the other side, and only while it counts nobody.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "tokload/detail/encode/long_words.hpp"
#include "tokload/detail/encode/short_words.hpp"

namespace tokload::TOKLOAD_DETAIL {

class WordCache {
  struct Side {
    std::shared_ptr<ShortWords> short_words;
    std::shared_ptr<LongWords> long_words;
  };

 public:
  WordCache() { sides_[0] = {std::make_shared<ShortWords>(0), std::make_shared<LongWords>(0)}; }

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

    /// Moves to the cache's current tables.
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
      const ShortKey key = ShortWords::key_of(reinterpret_cast<const char*>(word.lines), word.size);
      if (!side.short_words->insert(key, cells)) side.long_words->insert(word, cells);
    }

    /// Frees what was replaced, and replaces what is full, as far as the readers allow.
    void renew() {
      const unsigned current = cache_.current_;
      const Side& side = cache_.sides_[current];
      Side& other = cache_.sides_[1 - current];
      if (other.short_words != nullptr) {
        if (cache_.has_readers(1 - current)) return;
        other = {};
      }
      if (!side.short_words->is_full() && !side.long_words->is_full()) return;
      Side next = side;
      if (side.short_words->is_full() && replace(next.short_words))
        side.long_words->offer_to(*next.short_words);
      if (side.long_words->is_full()) replace(next.long_words);
      other = std::move(next);
      cache_.current_ = 1 - current;
    }

   private:
    /// By a larger copy, and then returns true; or else by an empty table.
    template <class Words>
    TOKLOAD_NOINLINE static bool replace(std::shared_ptr<Words>& words) {
      const bool grows = words->step() + 1 < Words::kSteps.size();
      auto next = std::make_shared<Words>(words->step() + (grows ? 1 : 0));
      if (grows) next->copy_from(*words);
      words = std::move(next);
      return grows;
    }

    WordCache& cache_;
    bool may_write_;
  };

 private:
  static constexpr unsigned kLanes = 64;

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
  std::array<Lane, kLanes> lanes_;
};

}  // namespace tokload::TOKLOAD_DETAIL
