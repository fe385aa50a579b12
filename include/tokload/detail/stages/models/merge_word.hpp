// Merging one word of any length. merge_batch.hpp does the same faster for many short ones.
#pragma once

#include <algorithm>
#include <array>

#include "tokload/detail/stages/models/merge_table.hpp"
#include "tokload/detail/stages/models/model.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A word's tokens as a linked list, with a tournament tree that finds the next merge in
/// logarithmic time: the lowest rank, and of those the leftmost.
class MergingWord {
 public:
  struct Symbol {
    std::uint32_t id, begin, previous, next;
  };

  /// Works in `memory`, with room for `capacity` symbols.
  MergingWord(const MergeTable& table, ModelOutput& memory, std::size_t capacity) : table_(table) {
    const std::size_t count = capacity + 2, key_count = count + count / (kFan - 1) + kFan * kDepth;
    keys_ = memory.reserve_scratch<std::uint64_t>(key_count + 2 * count);
    symbols_ = reinterpret_cast<Symbol*>(keys_ + key_count);
    add(MergeTable::kNone, 0);
  }

  /// Appends a symbol that covers `size` bytes.
  void add(std::uint32_t id, std::size_t size) {
    symbols_[count_] = {id, end_, count_ - 1, count_ + 1};
    ++count_;
    end_ += to_u32(size);
  }

  /// Merges as far as possible, and returns the highest rank used, or 0. Where the table does not
  /// tell the result, `resolve(left, right)` does, given the two symbols' places.
  template <class Resolve>
  std::uint32_t merge(const Resolve& resolve) {
    add(MergeTable::kNone, 0);
    plant_tree();
    std::uint32_t highest = 0;
    for (std::uint64_t key; (key = keys_[levels_[depth_]]) >> 32 < table_.rank_count();) {
      const std::uint32_t rank = to_u32(key >> 32), at = to_u32(key), right = symbols_[at].next;
      const std::uint32_t result = table_.result(rank), before = symbols_[at].previous;
      highest = std::max(highest, rank);
      symbols_[at].id = result != MergeTable::kNone ? result : resolve(at, right);
      link(at, symbols_[right].next);
      keys_[right] = kNoKey;
      keys_[at] = key_at(at);
      keys_[before] = key_at(before);
      replay({before, at, right});
    }
    return highest;
  }

  /// Undoes the merge of `at`, whose id was `left_id`, with `right`, if it is still a symbol.
  void unmerge(std::uint32_t at, std::uint32_t left_id, std::uint32_t right) {
    if (symbols_[symbols_[at].previous].next != at || symbols_[at].next != symbols_[right].next)
      return;
    symbols_[at].id = left_id;
    link(right, symbols_[at].next);
    link(at, right);
  }

  const Symbol& operator[](std::uint32_t at) const { return symbols_[at]; }

  /// After `merge`, calls `visit(id, bytes)` for each symbol.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t at = symbols_[0].next; at != count_ - 1; at = symbols_[at].next) {
      visit(symbols_[at].id, Range{symbols_[at].begin, symbols_[symbols_[at].next].begin});
    }
  }

 private:
  static constexpr std::size_t kFan = 8, kDepth = 12;
  static constexpr std::uint64_t kNoKey = ~std::uint64_t{0};

  void link(std::uint32_t left, std::uint32_t right) {
    symbols_[left].next = right;
    symbols_[right].previous = left;
  }

  /// The rank of the pair that starts at `at`, above `at`.
  [[nodiscard]] std::uint64_t key_at(std::uint32_t at) const {
    const std::uint32_t right = symbols_[at].next;
    if (at == 0 || right == count_ - 1) return kNoKey;
    return std::uint64_t{table_.rank(symbols_[at].id, symbols_[right].id)} << 32 | at;
  }

  void play(std::size_t level, std::size_t group) {
    const std::uint64_t* keys = &keys_[levels_[level] + group * kFan];
    keys_[levels_[level + 1] + group] =
        lesser(lesser(lesser(keys[0], keys[1]), lesser(keys[2], keys[3])),
               lesser(lesser(keys[4], keys[5]), lesser(keys[6], keys[7])));
  }

  TOKLOAD_NOINLINE void plant_tree() {
    std::size_t size = count_ - 1;
    for (std::uint32_t at = 0; at < size; ++at) keys_[at] = key_at(at);
    for (; size > 1; ++depth_) {
      const std::size_t groups = (size + kFan - 1) / kFan;
      levels_[depth_ + 1] = levels_[depth_] + groups * kFan;
      std::fill(&keys_[levels_[depth_] + size], &keys_[levels_[depth_ + 1]], kNoKey);
      for (std::size_t group = 0; group < groups; ++group) play(depth_, group);
      size = groups;
    }
  }

  /// Updates the tree above three changed keys, given in order.
  void replay(std::array<std::size_t, 3> places) {
    for (std::size_t level = 0; level < depth_; ++level) {
      for (std::size_t& place : places) place /= kFan;
      play(level, places[0]);
      if (places[2] == places[0]) continue;
      play(level, places[1]);
      play(level, places[2]);
    }
  }

  const MergeTable& table_;
  Symbol* symbols_;  ///< Between two that merge with nothing.
  std::uint64_t* keys_;
  std::array<std::size_t, kDepth> levels_{};  ///< Where each level of the tree starts in `keys_`.
  std::size_t depth_ = 0;
  std::uint32_t count_ = 0, end_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
