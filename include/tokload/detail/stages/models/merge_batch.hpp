#pragma once

#include <array>

#include "tokload/detail/stages/models/merge_table.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Merges many short words side by side.
///
/// Within a word, each merge waits for the last one's look-ups, which miss the cache. So a round
/// makes one merge in every word and then looks all the new pairs up, in two loops that have no
/// branch to mispredict and whose iterations the CPU can overlap.
class MergeBatch {
 public:
  static constexpr std::size_t kWords = 32;
  static constexpr std::size_t kSymbols = simd::kBlock;

  /// How words of ASCII start, for which nothing has to be looked up in the large tables.
  struct AsciiStart {
    const std::uint32_t* ids;    ///< By character.
    const std::uint32_t* ranks;  ///< By two characters read as one number.
  };

  void clear() { size_ = 0; }

  /// Where to write the next word's symbols, and a few more, before `add`.
  std::uint32_t* next_ids() { return &ids_[size_ * kSymbols]; }
  /// Likewise for their scripts, as MergeTable tells them.
  std::uint8_t* next_scripts() { return &scripts_[size_ * kSymbols]; }
  /// Adds a word of 1 to kSymbols symbols.
  void add(std::size_t symbol_count) { words_[size_++] = {nullptr, symbol_count}; }
  /// Adds a padded word of 1 to kSymbols ASCII characters.
  void add_ascii(std::string_view word) { words_[size_++] = {word.data(), word.size()}; }

  void merge(const MergeTable& table, AsciiStart ascii) {
    simd::run<MergeBatch>(*this, table, ascii);
  }

  /// Writes the ids of a merged word, with room for kSymbols, and returns their end.
  TOKLOAD_ALWAYS_INLINE TokenId* write(std::size_t word, TokenId* out,
                                       std::uint32_t& highest) const {
    for (std::size_t at = word * kSymbols; at != kNowhere; at = next_[at]) {
      highest = std::max(highest, ids_[at]);
      *out++ = static_cast<TokenId>(ids_[at]);
    }
    return out;
  }

  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(MergeBatch& batch, const MergeTable& table,
                                        AsciiStart ascii) {
    std::uint32_t* const least = batch.least_.data();
    const std::uint32_t key_limit = table.rank_count() << kRankShift;
    const MergeTable::Pairs pairs = table.pairs();
    std::size_t pair_count = batch.start<Block>(ascii);
    for (std::size_t active = batch.size_; active != 0;) {
      batch.look_up(pair_count, pairs);
      std::size_t merging = 0;
      for (std::size_t i = 0; i < active; ++i) {
        const std::uint32_t key = Block::least(&batch.keys_[least[i] & kWordMask]);
        least[merging] = key;
        merging += key < key_limit ? 1U : 0U;
      }
      active = merging;
      pair_count = 0;
      for (std::size_t i = 0; i < active; ++i) batch.apply(least[i], table, pair_count);
    }
  }

 private:
  // A symbol has a place in the batch. A key is a pair's rank above the place of its left symbol.
  using Place = std::uint16_t;
  static constexpr unsigned kRankShift = 11;
  static constexpr std::uint32_t kPlaces = 1U << kRankShift;
  static constexpr Place kNowhere = kPlaces;
  static constexpr std::uint32_t kWordMask = (kPlaces - 1) & ~(kSymbols - 1);

  static constexpr std::uint32_t kNoKey = 0xFFFFFFFF;
  static_assert(kWords * kSymbols == kPlaces);

  /// From one below 0 on.
  static constexpr std::array<Place, kPlaces + 2> kCounting = [] {
    std::array<Place, kPlaces + 2> places{};
    for (std::size_t at = 1; at < places.size(); ++at) places[at] = static_cast<Place>(at - 1);
    return places;
  }();

  /// Links the symbols, lists the pairs that have no rank yet, and returns their number.
  template <class Block>
  TOKLOAD_ALWAYS_INLINE std::size_t start(AsciiStart ascii) {
    constexpr std::array<std::uint32_t, 16> kNoKeys = [] {
      std::array<std::uint32_t, 16> keys{};
      for (std::uint32_t& key : keys) key = kNoKey;
      return keys;
    }();
    const Block no_keys(kNoKeys.data());
    std::size_t pair_count = 0;
    for (std::size_t word = 0; word < size_; ++word) {
      const std::size_t first = word * kSymbols, count = words_[word].count;
      TOKLOAD_UNROLL
      for (std::size_t at = 0; at < kSymbols; at += kNoKeys.size())
        no_keys.store(&keys_[first + at]);
      for (std::size_t at = 0; at < count; at += simd::kBlock / sizeof(Place)) {
        Block(&kCounting[first + at]).store(&previous_[first + at]);
        Block(&kCounting[first + at + 1]).store(&pairs_[pair_count + at]);
        Block(&kCounting[first + at + 2]).store(&next_[first + at]);
      }
      previous_[first] = next_[first + count - 1] = kNowhere;
      least_[word] = to_u32(first);
      const char* const text = words_[word].ascii;
      if (text == nullptr) {
        pair_count += count - 1;
        continue;
      }
      for (std::size_t run = 0; run < count; run += 8) {
        store(&scripts_[first + run], std::uint64_t{0});
        TOKLOAD_UNROLL
        for (std::size_t at = run; at < run + 8; ++at) {
          const std::uint32_t two = load<std::uint16_t>(text + at) & 0x7F7FU;
          ids_[first + at] = ascii.ids[two & 0xFF];
          keys_[first + at] = (ascii.ranks[two] << kRankShift) + to_u32(first + at);
        }
      }
      no_keys.store(&keys_[first + count - 1]);
    }
    return pair_count;
  }

  TOKLOAD_ALWAYS_INLINE void look_up(std::size_t count, const MergeTable::Pairs& pairs) {
    constexpr std::size_t kAtOnce = 128;
    MergeTable::Query queries[kAtOnce];
    for (std::size_t first = 0; first < count; first += kAtOnce) {
      const Place* const lefts = &pairs_[first];
      const std::size_t size = lesser(kAtOnce, count - first);
      for (std::size_t i = 0; i < size; ++i) {
        const std::size_t right = next_[lefts[i]];
        queries[i] = pairs.prepare(ids_[lefts[i]], ids_[right], scripts_[right]);
      }
      for (std::size_t i = 0; i < size; ++i)
        keys_[lefts[i]] = MergeTable::Pairs::rank(queries[i]) << kRankShift | lefts[i];
    }
  }

  TOKLOAD_ALWAYS_INLINE void apply(std::uint32_t key, const MergeTable& table,
                                   std::size_t& pair_count) {
    const auto at = static_cast<Place>(key % kPlaces);
    const Place before = previous_[at], right = next_[at], after = next_[right];
    next_[at] = after;
    previous_[after] = at;
    ids_[at] = table.result(key >> kRankShift);
    keys_[before] = keys_[at] = keys_[right] = kNoKey;
    pairs_[pair_count] = before;
    pair_count += before < kNowhere ? 1U : 0U;
    pairs_[pair_count] = at;
    pair_count += after < kNowhere ? 1U : 0U;
  }

  alignas(kCacheLine) std::array<std::uint32_t, kPlaces + 32> keys_;
  std::array<std::uint32_t, kPlaces + 16> ids_;
  std::array<std::uint8_t, kPlaces + 16> scripts_;
  std::array<Place, kPlaces + 32> previous_, next_;
  std::array<Place, kPlaces + 32> pairs_;  ///< The left symbols of pairs whose rank is not known.
  struct Word {
    const char* ascii;
    std::size_t count;
  };
  std::array<Word, kWords> words_;
  std::array<std::uint32_t, kWords> least_;  ///< For each word still merging, its least key.
  std::size_t size_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
