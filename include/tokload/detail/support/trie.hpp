#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "tokload/api/span.hpp"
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
  TOKLOAD_LOAD_LOOP static Buffer<Trie::Node> build(const Strings& strings,
                                                    const Buffer<std::uint32_t>& positions) {
    const Buffer<SortKey> keys = sorted(strings, positions);
    TrieBuilder builder(positions.size());
    std::string_view previous, next = keys.empty() ? "" : strings[keys[0].position];
    for (const SortKey* key = keys.begin(); key != keys.end(); ++key) {
      // The next string is fetched early, since the branches here keep the CPU from looking ahead.
      const std::string_view text = next;
      if (key + 1 != keys.end()) prefetch((next = strings[key[1].position]).data());
      const std::size_t shared = previous.empty() ? 0 : shared_size(previous, text);
      builder.close_below(shared);
      builder.open(text.substr(shared), key->position);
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
    std::array<std::uint8_t, 8> next;  ///< The bytes by which it is being sorted, or zeros.
    std::uint32_t position;
  };

  explicit TrieBuilder(std::size_t string_count)
      : open_(1, Trie::Node{0, kFree, 0}), first_child_(1, 1) {
    nodes_.room(4 * string_count);  // A string of a vocabulary adds two or three.
    prefault(nodes_.data(), 2 * string_count * sizeof(Trie::Node));
    grow();
    cells_taken_[0] = bases_taken_[0] = 1;
  }

  /// The size of the start that two padded strings share. Up to eight bytes take no branch.
  static std::size_t shared_size(std::string_view a, std::string_view b) {
    const std::size_t most = lesser(a.size(), b.size());
    for (std::size_t at = 0; at < most; at += 8) {
      const std::uint64_t differs = load<std::uint64_t>(&a[at]) ^ load<std::uint64_t>(&b[at]);
      if (differs != 0) return lesser<std::size_t>(at + lowest_bit(differs) / 8, most);
    }
    return most;
  }

  /// Of equal strings the last comes last, and so sets the value.
  static Buffer<SortKey> sorted(const Strings& strings, const Buffer<std::uint32_t>& positions) {
    Buffer<SortKey> keys, spare;
    keys.room_to_fill(positions.size());
    for (const std::uint32_t position : positions) keys.push_back({{}, position});
    sort(strings, {keys.data(), keys.size()}, spare.room_to_fill(keys.size()), 0);
    return keys;
  }

  /// Sorts strings that agree in their first `depth` bytes. A radix sort on the next eight leaves
  /// few to compare.
  TOKLOAD_NOINLINE static void sort(const Strings& strings, Span<SortKey> keys, SortKey* spare,
                                    std::size_t depth) {
    constexpr std::size_t kFewestForRadix = 256, kDeepest = 32;
    std::array<std::array<std::uint32_t, 256>, 8> places{};
    for (SortKey& key : keys) {
      const std::string_view text = strings[key.position];
      const std::size_t from = lesser(depth, text.size());
      store(&key.next,
            load_first(text.data() + from, lesser<std::size_t>(text.size() - from, 8)).low);
      TOKLOAD_UNROLL
      for (std::size_t at = 0; at < 8; ++at) ++places[at][key.next[at]];
    }
    SortKey *from = keys.data(), *to = spare;
    for (std::size_t at = 8; at-- > 0; std::swap(from, to)) {
      std::exclusive_scan(places[at].begin(), places[at].end(), places[at].begin(), 0U);
      for (const SortKey& key : Span<SortKey>(from, keys.size()))
        to[places[at][key.next[at]]++] = key;
    }
    for (SortKey *first = keys.begin(), *end = first; first != keys.end(); first = end) {
      const auto shared = load<std::uint64_t>(&first->next);
      while (++end != keys.end() && load<std::uint64_t>(&end->next) == shared) {
      }
      const auto count = static_cast<std::size_t>(end - first);
      if (count >= kFewestForRadix && depth < kDeepest) {
        sort(strings, {first, count}, spare, depth + 8);
      } else if (count > 1) {
        std::sort(first, end, [&strings](const SortKey& a, const SortKey& b) {
          const std::string_view one = strings[a.position], other = strings[b.position];
          const std::size_t at = shared_size(one, other);
          if (at < one.size() && at < other.size()) return byte_of(one[at]) < byte_of(other[at]);
          return std::pair(one.size(), a.position) < std::pair(other.size(), b.position);
        });
      }
    }
  }

  /// Opens a node for each byte of the `rest` of a string.
  TOKLOAD_ALWAYS_INLINE void open(std::string_view rest, std::uint32_t position) {
    std::uint32_t count = to_u32(open_.size());
    Trie::Node* node = open_.room(rest.size());
    std::uint32_t* first_child = first_child_.room(rest.size());
    for (const char byte : rest) {
      *node++ = {0, byte_of(byte), 0};
      *first_child++ = ++count;
    }
    node[-1].ending = (position + 1) & 0x7FFFFF;
    open_.set_end(node);
    first_child_.set_end(first_child);
  }

  TOKLOAD_ALWAYS_INLINE void close_below(std::size_t depth) {
    while (first_child_.size() > depth + 1) close();
  }

  /// Places the children of the deepest open node. Narrow nodes have cursors of their own, and so
  /// fill the gaps that wide ones leave.
  TOKLOAD_ALWAYS_INLINE void close() {
    Trie::Node* const first = &open_[first_child_.back()];
    const auto count = static_cast<std::size_t>(open_.end() - first);
    first_child_.pop_back();
    if (count == 0) return;
    first[-1].base = count == 1 ? place(first, 1, cursors_[0])
                                : place(first, count, cursors_[count <= 4 ? 1 : 2]);
    open_.set_end(first);
  }

  /// Gives the first base from `cursor` on that has room. As it never goes back, building is
  /// linear.
  TOKLOAD_ALWAYS_INLINE std::uint32_t place(const Trie::Node* children, std::size_t count,
                                            std::uint32_t& cursor) {
    std::uint32_t base = cursor - children->label;
    for (;; base += 64) {
      if (TOKLOAD_UNLIKELY(base + 512 > nodes_.size())) grow();
      std::uint64_t taken = bits_from(bases_taken_, base);
      for (std::size_t at = 0; at < count; ++at)
        taken |= bits_from(cells_taken_, base + children[at].label);
      if (~taken == 0) continue;
      base += lowest_bit(~taken);
      break;
    }
    cursor = base + children->label;
    bases_taken_[base / 64] |= std::uint64_t{1} << base % 64;
    for (std::size_t at = 0; at < count; ++at) {
      const std::uint32_t cell = base + children[at].label;
      nodes_[cell] = children[at];
      cells_taken_[cell / 64] |= std::uint64_t{1} << cell % 64;
    }
    return base;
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
