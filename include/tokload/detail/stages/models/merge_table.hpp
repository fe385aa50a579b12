#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>

#include "tokload/detail/stages/models/ranked_merges.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// For a pair of tokens, the rank of its merge; for a rank, the token that it makes.
///
/// Look-ups cost what they miss in the CPU's cache. So pairs lie in regions by the script that the
/// right token starts with, which leaves a text only a small part of the table to touch.
class MergeTable {
 public:
  /// An id that merges with nothing, and the rank of a pair that does not merge.
  static constexpr std::uint32_t kNone = limits::kTokens;

  /// By a character's first byte: ASCII, the inside of a character, Latin and Greek, Cyrillic,
  /// Arabic, Indic and symbols, Chinese and Japanese, the rest.
  static constexpr std::size_t kScripts = 8;
  static constexpr std::array<std::uint8_t, 256> kScriptOf = [] {
    std::array<std::uint8_t, 256> scripts{};
    for (const std::size_t first : {0x80U, 0xC0U, 0xD0U, 0xD4U, 0xE0U, 0xE3U, 0xEAU}) {
      for (std::size_t byte = first; byte < 256; ++byte) ++scripts[byte];
    }
    return scripts;
  }();

  /// A cache line, searched without a branch. A search that fails ends on the last rank, which is
  /// kNone, or kOverflow if some pairs did not fit and went to the next bucket.
  struct Bucket {
    std::array<std::uint32_t, 8> tags, ranks;
  };

  /// A look-up in two steps, so that a batch of them waits for memory once.
  struct Query {
    const Bucket* home;
    std::uint32_t tag;
  };

  /// Finds pairs.
  ///
  /// A pair is two ids side by side, and its tag is the low 32 bits of that. The hash permutes
  /// pairs, so those that share a tag have homes far apart, which no run of full buckets joins.
  class Pairs {
   public:
    Pairs() = default;
    /// The tags of the first bucket are the numbers of homes in each region.
    Pairs(const Bucket* buckets, std::size_t count, std::size_t vocab_size)
        : id_bits_(id_bits_for(vocab_size)),
          id_mask_(to_u32(low_bits(id_bits_))),
          multiplier_(0x9E3779B97F4A7C15 * (2 * std::uint64_t{count} + 1) << (64 - 2 * id_bits_)) {
      const Bucket* first = buckets + 1;
      for (std::size_t script = 0; script < kScripts; ++script) {
        regions_[script] = {first, buckets->tags[script]};
        first += buckets->tags[script] + kLongestRun;
      }
    }

    /// `script` is that of the right token's first byte.
    [[nodiscard]] TOKLOAD_ALWAYS_INLINE Query prepare(std::uint32_t left, std::uint32_t right,
                                                      std::size_t script) const {
      const std::uint64_t pair = std::uint64_t{left} << id_bits_ | (right & id_mask_);
      const Bucket* home =
          regions_[script].first + scale_hash(pair * multiplier_, regions_[script].homes);
      prefetch(home);
      return {home, to_u32(pair)};
    }

    template <class Block = simd::Portable>
    [[nodiscard]] static TOKLOAD_ALWAYS_INLINE std::uint32_t rank(Query query) {
      for (;; ++query.home) {
        const std::uint32_t rank =
            query.home->ranks[Block::place_in_seven(query.home->tags.data(), query.tag)];
        if (TOKLOAD_LIKELY(rank != kOverflow)) return rank;
      }
    }

   private:
    struct Region {
      const Bucket* first;
      std::size_t homes;
    };
    std::array<Region, kScripts> regions_{};
    unsigned id_bits_ = 0;
    std::uint32_t id_mask_ = 0;
    std::uint64_t multiplier_ = 0;
  };

  TOKLOAD_COLD MergeTable(RankedMerges& merges, const SurfaceVocabulary& vocabulary)
      : size_(to_u32(vocabulary.size())) {
    TableStore& store = vocabulary.store();
    scripts_ = store.get<std::uint8_t>(
        "merges.scripts", [&] { return make_scripts(vocabulary.forms()); },
        [&](const auto& scripts) { return scripts.size() == size_ + 1; });
    results_ = store.get<std::uint32_t>(
        "merges.results", [&] { return make_results(merges); },
        [size = size_](const auto& results) {
          return results.size() <= kNone && holds_for_all(results, [size](std::uint32_t id) {
                   return (id == kNone ? 0 : id) < size;
                 });
        });
    buckets_ = store.get<Bucket>("merges.pairs", [&] { return make_buckets(merges); }, valid);
    pairs_ = {buckets_.data(), buckets_.size(), size_};
  }

  /// Ranks are below this.
  [[nodiscard]] std::uint32_t rank_count() const {
    return results_.empty() ? size_ : to_u32(results_.size());
  }

  /// The token that each rank makes: kNone if the rank alone does not tell it, or if the token may
  /// be split up again.
  struct Results {
    const std::uint32_t* ids;  ///< Null where ranks are ids.
    std::uint32_t operator[](std::uint32_t rank) const { return ids == nullptr ? rank : ids[rank]; }
  };
  [[nodiscard]] Results results() const { return {results_.empty() ? nullptr : results_.data()}; }
  [[nodiscard]] std::uint32_t result(std::uint32_t rank) const { return results()[rank]; }

  [[nodiscard]] const Pairs& pairs() const { return pairs_; }
  [[nodiscard]] std::uint32_t rank(std::uint32_t left, std::uint32_t right) const {
    return Pairs::rank(pairs_.prepare(left, right, scripts_[lesser(right, size_)] % kScripts));
  }

  /// A list of merges that makes this table again, for a model that goes by a list.
  [[nodiscard]] TOKLOAD_COLD Buffer<spec::Merge> list() const {
    const unsigned id_bits = id_bits_for(size_);
    Buffer<spec::Merge> merges;
    for (std::size_t at = 1; at < buckets_.size(); ++at) {
      for (std::size_t place = 0; place < lesser(buckets_[at].tags[7], 7U); ++place) {
        const std::uint32_t tag = buckets_[at].tags[place], its_rank = buckets_[at].ranks[place];
        const std::uint32_t right = to_u32(tag & low_bits(id_bits));
        if (right >= size_ || its_rank >= rank_count()) continue;  // A file can hold anything.
        // The tag lacks the top bits of the left id, so each value of those is tried.
        for (std::uint32_t left = tag >> id_bits; left < size_; left += 1U << (32 - id_bits)) {
          if (rank(left, right) != its_rank) continue;
          merges.push_back({static_cast<TokenId>(left), static_cast<TokenId>(right),
                            static_cast<TokenId>(its_rank)});
        }
      }
    }
    std::sort(merges.begin(), merges.end(), [](spec::Merge a, spec::Merge b) {
      return std::pair(a.result, a.left) < std::pair(b.result, b.left);
    });
    // Until here, each has had its rank in place of its result.
    for (spec::Merge& merge : merges)
      merge.result = static_cast<TokenId>(result(to_u32(merge.result)));
    return merges;
  }

 private:
  static constexpr std::uint32_t kOverflow = 0xFFFFFFFF;
  static constexpr std::size_t kLongestRun = 30;

  /// Enough that kNone, cut to this width, is no id; and that a pair fills its tag.
  static unsigned id_bits_for(std::size_t vocab_size) {
    return std::max(16U, highest_bit(vocab_size | 1) + 1);
  }

  /// Whether every search starts and ends inside `buckets`.
  static bool valid(const Table<Bucket>& buckets) {
    if (buckets.empty()) return false;
    const auto& last = buckets.end()[-1].ranks;
    return size_for(buckets[0]) == buckets.size() &&
           std::find(last.begin(), last.end(), kOverflow) == last.end();
  }
  static std::uint64_t size_for(const Bucket& header) {
    return std::accumulate(header.tags.begin(), header.tags.end(),
                           std::uint64_t{1 + kScripts * kLongestRun});
  }

  TOKLOAD_LOAD_LOOP static Buffer<std::uint8_t> make_scripts(const Strings& forms) {
    Buffer<std::uint8_t> scripts(forms.size() + 1, 0);
    for (std::size_t id = 0; id < forms.size(); ++id)
      scripts[id] = forms[id].empty() ? std::uint8_t{0} : kScriptOf[byte_of(forms[id][0])];
    return scripts;
  }

  /// The hash changes with the size, so pairs that crowd one table are spread in the next. A file
  /// can be made to crowd any known series of sizes, so in the end the clock has a say.
  [[nodiscard]] TOKLOAD_NOINLINE Buffer<Bucket> make_buckets(RankedMerges& merges) const {
    Bucket header{}, empty{};
    empty.ranks.fill(kNone);
    for (const spec::Merge merge : merges.list())
      ++header.tags[scripts_[to_u32(merge.right)] % kScripts];
    const std::uint32_t fewest = to_u32(kLongestRun + 2) << (2 * id_bits_for(size_) - 32);
    for (std::uint32_t& homes : header.tags) homes = std::max(fewest, homes * 2 / 7);
    for (int tried = 1;; ++tried) {
      Buffer<Bucket> buckets(static_cast<std::size_t>(size_for(header)), empty);
      buckets[0] = header;
      if (fill(buckets, merges)) return buckets;
      for (std::uint32_t& homes : header.tags) homes += homes / 64 + 1;
      if (tried < 16) continue;
      header.tags[0] +=
          to_u32(std::chrono::steady_clock::now().time_since_epoch().count() & 0xFFFF);
    }
  }

  TOKLOAD_LOAD_LOOP bool fill(Buffer<Bucket>& buckets, RankedMerges& merges) const {
    // Each pair waits in a queue while its bucket is fetched.
    struct Waiting {
      Query query;
      std::uint32_t rank;
    };
    std::array<Waiting, 32> queue{};
    std::size_t queued = 0;
    bool fits = true;
    const auto enqueue = [&](Waiting next) {
      const Waiting oldest = std::exchange(queue[queued++ % queue.size()], next);
      if (oldest.query.home == nullptr || !fits) return;
      fits = insert(buckets.data() + (oldest.query.home - buckets.data()), oldest.query.tag,
                    oldest.rank, buckets);
    };
    merges.for_each([&, pairs = Pairs(buckets.data(), buckets.size(), size_)](spec::Merge merge,
                                                                              std::uint32_t rank) {
      enqueue({pairs.prepare(to_u32(merge.left), to_u32(merge.right),
                             scripts_[to_u32(merge.right)] % kScripts),
               rank});
    });
    for (std::size_t left = queue.size(); left > 0; --left) enqueue({});
    return fits;
  }

  /// A repeated pair takes the later rank. The last tag, which is no pair's, counts the pairs.
  static bool insert(Bucket* bucket, std::uint32_t tag, std::uint32_t rank,
                     const Buffer<Bucket>& buckets) {
    for (;; ++bucket) {
      std::uint32_t& count = bucket->tags[7];
      const std::uint32_t place = lesser(find_in_seven(bucket->tags.data(), tag), count);
      if (place < 7) {
        bucket->tags[place] = tag;
        bucket->ranks[place] = rank;
        count += place == count ? 1 : 0;
        return true;
      }
      if (std::exchange(bucket->ranks[7], kOverflow) == kOverflow) continue;
      const Bucket *first = bucket, *end = bucket;
      while (first != buckets.begin() && first[-1].ranks[7] == kOverflow) --first;
      while (end != buckets.end() && end->ranks[7] == kOverflow) ++end;
      if (end == buckets.end() || static_cast<std::size_t>(end - first) >= kLongestRun)
        return false;
    }
  }

  /// Empty where ranks are ids.
  TOKLOAD_LOAD_LOOP static Buffer<std::uint32_t> make_results(RankedMerges& merges) {
    Buffer<std::uint32_t> results;
    if (merges.ranks_are_ids()) return results;
    std::uint32_t* const ids = results.room(merges.list().size());
    std::uint32_t count = 0, last = kNone;
    merges.for_each([&](spec::Merge merge, std::uint32_t rank) {
      const std::uint32_t id = merges.is_undone(merge.result) ? kNone : to_u32(merge.result);
      // Whether a merge shares its rank cannot be predicted, and whether it then differs can.
      const std::uint32_t differs = (last ^ id) * (count - rank);
      ids[rank] = last = differs != 0 ? kNone : id;
      count = rank + 1;
    });
    results.set_end(ids + count);
    return results;
  }

  std::uint32_t size_;  ///< Of the vocabulary.
  Table<Bucket> buckets_;
  Pairs pairs_;
  Table<std::uint8_t> scripts_;  ///< By id.
  Table<std::uint32_t> results_;
};

}  // namespace tokload::TOKLOAD_DETAIL
