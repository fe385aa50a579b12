// BPE on many words side by side.
//
// Within a word, each merge waits for the look-ups of the one before, and those miss the CPU's
// cache. So the words go in rounds. A round finds the best pair of every word, merges them all, and
// then looks all the new pairs up. Each word sees just the steps that it would see alone, but the
// three loops have no branch to mispredict, and their iterations overlap.
#pragma once

#include <array>

#include "tokload/detail/stages/models/merge_table.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

class MergeBatch {
 public:
  /// Every symbol of the batch has a place. A word takes whole rows of places.
  static constexpr std::size_t kRow = simd::kBlock / sizeof(std::uint32_t), kRows = 128;
  /// In a word. Finding its best pair takes time in proportion.
  static constexpr std::size_t kMostSymbols = 512;

  /// How many of `words` fit a batch, if none has more symbols than bytes.
  static std::size_t count_that_fit(Span<const std::string_view> words) {
    std::size_t count = 0;
    for (std::size_t rows = 0; count < words.size(); ++count) {
      if ((rows += rows_for(lesser(words[count].size(), kMostSymbols))) > kRows) break;
    }
    return count;
  }

  /// Starts words of ASCII, whose first pairs need no look-up in the large table.
  struct AsciiStart {
    const std::uint32_t* ids;    ///< By character.
    const std::uint32_t* ranks;  ///< By two characters read as one number.
  };
  /// A word's first place.
  using Place = std::uint16_t;

  void clear() { used_ = finished_count_ = unranked_count_ = narrow_count_ = wide_count_ = 0; }

  /// Where to write the next word's symbols, before `add`.
  std::uint32_t* next_ids() { return &ids_[used_]; }
  /// Likewise for their scripts, as MergeTable tells them.
  std::uint8_t* next_scripts() { return &scripts_[used_]; }

  /// Adds a word of 1 to kMostSymbols symbols.
  TOKLOAD_ALWAYS_INLINE Place add(std::size_t count) {
    for (std::size_t at = 0; at < count; at += kRow) {
      count_row(&unranked_[unranked_count_ + at], used_ + at);
      store(&keys_[used_ + at], kNoKeys);
    }
    unranked_count_ += count - 1;
    return link(count);
  }

  /// Adds a padded word of 1 to kMostSymbols ASCII characters.
  TOKLOAD_ALWAYS_INLINE Place add_ascii(std::string_view word, AsciiStart ascii) {
    constexpr std::size_t kRun = 8;
    for (std::size_t run = 0, first = used_; run < word.size(); run += kRun, first += kRun) {
      std::memset(&scripts_[first], 0, kRun);
      TOKLOAD_UNROLL
      for (std::size_t at = 0; at < kRun; ++at) {
        const std::uint32_t two = load<std::uint16_t>(word.data() + run + at) & 0x7F7FU;
        ids_[first + at] = ascii.ids[two & 0xFF];
        keys_[first + at] = key_of(ascii.ranks[two], first + at);
      }
    }
    // No pair starts at the last character, or after it.
    store(&keys_[used_ + word.size() - 1], kNoKeys);
    return link(word.size());
  }

  /// Adds a word that is one symbol. Such words lie together at the end. There is room there, as
  /// `count_that_fit` gave each of them a row.
  Place add_finished(std::uint32_t id) {
    const auto place = static_cast<Place>(kPlaces - ++finished_count_);
    ids_[place] = id;
    next_[place] = kNowhere;
    return place;
  }

  /// Where the table does not tell a merge's result, `resolve(left, right)` does, given the two
  /// ids.
  template <class Resolve>
  void merge(const MergeTable& table, const Resolve& resolve) {
    simd::run<MergeBatch>(*this, table, resolve);
  }

  /// Writes the ids of a merged word, and up to three more. Returns the end of its own, and raises
  /// `highest` to the highest of them.
  TOKLOAD_ALWAYS_INLINE TokenId* write(Place word, TokenId* out, std::uint32_t& highest) const {
    std::size_t at = word;
    do {
      // The list ends in a loop, so that most words take the same number of steps.
      TOKLOAD_UNROLL
      for (int step = 0; step < 4; ++step, at = next_[at]) {
        highest = greater(highest, ids_[at]);
        *out = static_cast<TokenId>(ids_[at]);
        out += at < kNowhere ? 1 : 0;
      }
    } while (at != kNowhere);
    return out;
  }

  template <class Block, class Resolve>
  static TOKLOAD_ALWAYS_INLINE void run(MergeBatch& batch, const MergeTable& table,
                                        const Resolve& resolve) {
    const MergeTable::Pairs pairs = table.pairs();
    batch.ids_[kNowhere] = batch.scripts_[kNowhere] = 0;
    batch.next_[kNowhere] = kNowhere;
    batch.rank_first_pairs<Block>(pairs);
    const Key no_merge = key_of(table.rank_count(), 0);
    for (std::size_t narrow = batch.narrow_count_, wide = batch.wide_count_;;) {
      narrow = batch.find_best<Block, false>(batch.narrow_.data(), narrow, no_merge);
      wide = batch.find_best<Block, true>(batch.wide_.data(), wide, no_merge);
      if (narrow + wide == 0) return;
      std::size_t count = batch.apply({batch.narrow_.data(), narrow}, table, resolve, 0);
      count = batch.apply({batch.wide_.data(), wide}, table, resolve, count);
      batch.rank_pairs<Block>({batch.unranked_.data(), count}, pairs);
    }
  }

 private:
  /// A pair's rank above the place of its left symbol. So the least key of a word is its next
  /// merge: that of the lowest rank and, of those, the leftmost.
  using Key = std::uint32_t;
  static constexpr unsigned kPlaceBits = 11;
  static constexpr std::size_t kPlaces = kRows * kRow;
  static_assert(kPlaces == 1U << kPlaceBits && MergeTable::kNone < 1U << (32 - kPlaceBits));

  static constexpr std::size_t rows_for(std::size_t symbols) { return (symbols + kRow - 1) / kRow; }
  static constexpr Key key_of(std::uint32_t rank, std::size_t place) {
    return (rank << kPlaceBits) + to_u32(place);
  }
  static constexpr std::uint32_t rank_in(Key key) { return key >> kPlaceBits; }
  static constexpr std::size_t place_in(Key key) { return key % kPlaces; }

  /// The neighbour of a word's first and last symbols. Writing there does no harm.
  static constexpr Place kNowhere = kPlaces + kRow;
  static constexpr Key kNoKey = 0xFFFFFFFF;
  static constexpr std::array<Key, kRow> kNoKeys = [] {
    std::array<Key, kRow> keys{};
    for (Key& key : keys) key = kNoKey;
    return keys;
  }();

  /// Writes a row of places, counting from `first`.
  TOKLOAD_ALWAYS_INLINE static void count_row(Place* to, std::size_t first) {
    for (Place at = 0; at < kRow; ++at) to[at] = static_cast<Place>(static_cast<Place>(first) + at);
  }

  struct Rows {
    Place first, count;
  };

  /// Makes the next `count` places a word.
  TOKLOAD_ALWAYS_INLINE Place link(std::size_t count) {
    const Rows rows{static_cast<Place>(used_), static_cast<Place>(rows_for(count))};
    std::size_t at = used_;
    do {
      count_row(&previous_[at], at - 1);
      count_row(&next_[at], at + 1);
      word_of_row_[at / kRow] = rows;
    } while ((at += kRow) < rows.first + count);
    used_ = at;
    previous_[rows.first] = next_[rows.first + count - 1] = kNowhere;
    narrow_[narrow_count_] = wide_[wide_count_] = rows.first;
    narrow_count_ += rows.count == 1 ? 1U : 0U;
    wide_count_ += rows.count == 1 ? 0U : 1U;
    return rows.first;
  }

  /// Each of `words` is some key of a word. Replaces them by the least keys of the words that still
  /// have a merge, and returns their number.
  template <class Block, bool Wide>
  TOKLOAD_ALWAYS_INLINE std::size_t find_best(Key* words, std::size_t count, Key no_merge) const {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = place_in(words[i]) / kRow;
      const Rows rows = Wide ? word_of_row_[row] : Rows{static_cast<Place>(row * kRow), 1};
      const Key best = Block::least(&keys_[rows.first], rows.count);
      words[kept] = best;
      kept += best < no_merge ? 1U : 0U;
    }
    return kept;
  }

  /// Makes the merges, and lists their new pairs after the first `count` unranked ones. Returns the
  /// number of all.
  template <class Resolve>
  TOKLOAD_ALWAYS_INLINE std::size_t apply(Span<const Key> merges, const MergeTable& table,
                                          const Resolve& resolve, std::size_t count) {
    const MergeTable::Results results = table.results();
    for (const Key key : merges) {
      const std::size_t at = place_in(key), before = previous_[at];
      const std::size_t right = next_[at], after = next_[right];
      next_[at] = static_cast<Place>(after);
      previous_[after] = static_cast<Place>(at);
      const std::uint32_t result = results[rank_in(key)];
      ids_[at] =
          TOKLOAD_LIKELY(result != MergeTable::kNone) ? result : resolve(ids_[at], ids_[right]);
      keys_[at] = keys_[right] = kNoKey;
      unranked_[count] = static_cast<Place>(before);
      count += before < kNowhere ? 1U : 0U;
      unranked_[count] = static_cast<Place>(at);
      count += after < kNowhere ? 1U : 0U;
    }
    return count;
  }

  template <class Block>
  TOKLOAD_ALWAYS_INLINE void rank_first_pairs(const MergeTable::Pairs& pairs) {
    for (std::size_t first = 0; first < unranked_count_; first += kMostQueries)
      rank_pairs<Block>({&unranked_[first], lesser(kMostQueries, unranked_count_ - first)}, pairs);
  }

  /// Sets the keys of the pairs that start at `lefts`.
  template <class Block>
  TOKLOAD_ALWAYS_INLINE void rank_pairs(Span<const Place> lefts, const MergeTable::Pairs& pairs) {
    for (std::size_t i = 0; i < lefts.size(); ++i) {
      const std::size_t right = next_[lefts[i]];
      queries_[i] = pairs.prepare(ids_[lefts[i]], ids_[right], scripts_[right]);
    }
    for (std::size_t i = 0; i < lefts.size(); ++i)
      keys_[lefts[i]] = key_of(MergeTable::Pairs::rank<Block>(queries_[i]), lefts[i]);
  }

  static constexpr std::size_t kMostQueries = 2 * kRows;
  template <class T>
  using ByPlace = std::array<T, kNowhere + 1>;

  // The symbols of each word are a linked list.
  alignas(kCacheLine) ByPlace<Key> keys_;  ///< Of the pair that starts there.
  alignas(kCacheLine) ByPlace<std::uint32_t> ids_;
  alignas(kCacheLine) ByPlace<Place> previous_;
  alignas(kCacheLine) ByPlace<Place> next_;
  ByPlace<std::uint8_t> scripts_;
  std::array<Rows, kRows> word_of_row_;

  ByPlace<Place> unranked_;  ///< The left symbols of the pairs whose rank is not known.
  std::array<MergeTable::Query, kMostQueries> queries_;
  /// The words that are still merging: those of one row, and the others.
  std::array<Key, kRows + 1> narrow_, wide_;
  std::size_t used_ = 0, finished_count_ = 0, unranked_count_ = 0, narrow_count_ = 0,
              wide_count_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
