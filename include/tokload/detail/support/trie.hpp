#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/strings.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A double-array trie from byte strings to their positions in a list: one load for each byte.
class Trie {
 public:
  /// The child on byte `b` is at `base + b`, if the cell there has that label. No two nodes share
  /// a base, and leaves have the base 0, which has no children.
  struct Node {
    std::uint32_t base;
    std::uint32_t label : 9;
    std::uint32_t ending : 23;  ///< 1 + the position of the string that ends here, or 0.

    [[nodiscard]] std::int32_t value() const { return static_cast<std::int32_t>(ending) - 1; }
  };

  struct Match {
    std::int32_t value = -1;
    std::uint32_t size = 0;  ///< 0 if nothing matched.
  };

  Trie() : Trie(Strings{}, [](std::size_t) { return false; }) {}
  /// Holds the strings, empty ones aside, whose position `wanted` accepts. Of equal strings, the
  /// last is found.
  template <class Wanted>
  Trie(const Strings& strings, const Wanted& wanted);
  /// From `nodes()` that are `valid`.
  explicit Trie(Table<Node> nodes) : nodes_(std::move(nodes)) {}

  [[nodiscard]] const Table<Node>& nodes() const { return nodes_; }
  /// Whether walks stay inside `nodes`, and values below `value_count`.
  static bool valid(const Table<Node>& nodes, std::size_t value_count) {
    return nodes.size() >= 256 && holds_for_all(nodes, [last = to_u32(nodes.size() - 256),
                                                        count = to_u32(value_count)](Node node) {
             return static_cast<bool>(unsigned{node.base <= last} & unsigned{node.ending <= count});
           });
  }

  [[nodiscard]] Node root() const { return nodes_[0]; }

  /// Moves `node` to its child. If there is none, returns false and leaves `node` meaningless.
  TOKLOAD_ALWAYS_INLINE bool step(Node& node, char byte) const {
    node = nodes_[node.base + byte_of(byte)];
    return node.label == byte_of(byte);
  }

  /// The longest string that `text` starts with, below `node`.
  [[nodiscard]] Match longest(std::string_view text, Node node) const {
    Match match;
    for (std::uint32_t at = 0; at < text.size() && step(node, text[at]); ++at) {
      if (node.ending != 0) match = {node.value(), at + 1};
    }
    return match;
  }
  [[nodiscard]] Match longest(std::string_view text) const { return longest(text, root()); }

 private:
  Table<Node> nodes_;
};

/// Goes through the strings in order, and places a node's children once it has met them all.
class TrieBuilder {
 public:
  TOKLOAD_NOINLINE static Buffer<Trie::Node> build(const Strings& strings,
                                                   const Buffer<std::uint32_t>& positions) {
    TrieBuilder builder;
    builder.nodes_.room(4 * positions.size());
    std::string_view previous;
    for (const SortKey key : sorted(strings, positions)) {
      const std::string_view text = strings[key.position];
      builder.close_below(common_size(previous, text));
      for (std::size_t at = builder.first_child_.size() - 1; at < text.size(); ++at)
        builder.open(byte_of(text[at]));
      builder.open_.back().ending = (key.position + 1) & 0x7FFFFF;
      previous = text;
    }
    builder.close_below(0);
    builder.close();
    builder.nodes_[0] = builder.open_[0];
    return std::move(builder.nodes_);
  }

 private:
  static constexpr std::uint32_t kFree = 256;  // A label that no byte has.

  struct SortKey {
    std::uint64_t start;  ///< The first eight bytes.
    std::uint32_t position;
  };

  TrieBuilder() {
    open(kFree);
    grow();
    cells_taken_[0] = bases_taken_[0] = 1;
  }

  /// Stable, so that the last of equal strings sets the value last. A radix sort on the first
  /// bytes leaves few strings to compare.
  static Buffer<SortKey> sorted(const Strings& strings, const Buffer<std::uint32_t>& positions) {
    Buffer<SortKey> keys, spare;
    keys.room(positions.size());
    std::array<std::array<std::uint32_t, 256>, 8> places{};
    for (const std::uint32_t position : positions) {
      const std::string_view text = strings[position];
      keys.push_back({load_first(text.data(), lesser<std::size_t>(text.size(), 8)).low, position});
      TOKLOAD_UNROLL
      for (std::size_t at = 0; at < 8; ++at) ++places[at][keys.back().start >> 8 * at & 0xFF];
    }
    spare.resize(keys.size());
    for (std::size_t at = 8; at-- > 0; keys.swap(spare)) {
      std::exclusive_scan(places[at].begin(), places[at].end(), places[at].begin(), 0U);
      for (const SortKey key : keys) spare[places[at][key.start >> 8 * at & 0xFF]++] = key;
    }
    for (SortKey *first = keys.begin(), *end = first; first != keys.end(); first = end) {
      while (++end != keys.end() && end->start == first->start) {
      }
      if (end - first == 1) continue;
      std::sort(first, end, [&strings](SortKey a, SortKey b) {
        const int order = strings[a.position].compare(strings[b.position]);
        return order != 0 ? order < 0 : a.position < b.position;
      });
    }
    return keys;
  }

  TOKLOAD_ALWAYS_INLINE void open(std::uint32_t label) {
    open_.push_back({0, label & 0x1FF, 0});
    first_child_.push_back(to_u32(open_.size()));
  }

  TOKLOAD_ALWAYS_INLINE void close_below(std::size_t depth) {
    while (first_child_.size() > depth + 1) close();
  }

  /// Places the children of the deepest open node. The cursors never go back, so building is
  /// linear; narrow nodes fill the gaps that wide ones leave.
  TOKLOAD_ALWAYS_INLINE void close() {
    Trie::Node *const first = &open_[first_child_.back()], *const end = open_.end();
    first_child_.pop_back();
    if (first == end) return;
    std::uint32_t& cursor = cursors_[end - first == 1 ? 0 : end - first <= 4 ? 1 : 2];
    std::uint32_t base = cursor - first->label;
    for (;; base += 64) {
      if (TOKLOAD_UNLIKELY(base + 512 > nodes_.size())) grow();
      std::uint64_t taken = bits_from(bases_taken_, base);
      for (const Trie::Node* child = first; child != end; ++child)
        taken |= bits_from(cells_taken_, base + child->label);
      if (~taken == 0) continue;
      base += lowest_bit(~taken);
      break;
    }
    cursor = base + first->label;
    bases_taken_[base / 64] |= std::uint64_t{1} << base % 64;
    for (const Trie::Node* child = first; child != end; ++child) {
      const std::uint32_t cell = base + child->label;
      nodes_[cell] = *child;
      cells_taken_[cell / 64] |= std::uint64_t{1} << cell % 64;
    }
    first[-1].base = base;
    open_.set_end(first);
  }

  static std::uint64_t bits_from(const Buffer<std::uint64_t>& bits, std::uint32_t at) {
    return bits[at / 64] >> at % 64 | bits[at / 64 + 1] << 1 << (63 - at % 64);
  }

  TOKLOAD_NOINLINE void grow() {
    constexpr std::size_t kCells = 1024;
    nodes_.set_end(std::fill_n(nodes_.room(kCells), kCells, Trie::Node{0, kFree, 0}));
    for (Buffer<std::uint64_t>* bits : {&cells_taken_, &bases_taken_}) {
      bits->set_end(std::fill_n(bits->room(kCells / 64), kCells / 64, std::uint64_t{0}));
    }
  }

  /// The nodes on the way to the last string, each after its elder siblings.
  Buffer<Trie::Node> open_;
  Buffer<std::uint32_t> first_child_;  ///< By depth, in `open_`.
  Buffer<Trie::Node> nodes_;
  Buffer<std::uint64_t> cells_taken_, bases_taken_;
  std::array<std::uint32_t, 3> cursors_{256, 256, 256};
};

template <class Wanted>
Trie::Trie(const Strings& strings, const Wanted& wanted) {
  Buffer<std::uint32_t> keys;
  keys.room(strings.size());
  for (std::size_t at = 0; at < strings.size(); ++at) {
    if (!strings[at].empty() && wanted(at)) keys.push_back(to_u32(at));
  }
  nodes_ = TrieBuilder::build(strings, keys);
}

}  // namespace tokload::TOKLOAD_DETAIL
