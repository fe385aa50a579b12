#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/hash.hpp"
#include "tokload/detail/support/strings.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Finds strings in a list of at most limits::kTokens. Of equal strings, the last is found.
///
/// The hash is fixed, so a file can make its strings collide. Hence a string lies within
/// kMostProbes slots of its home, or else in a sorted list after the slots, which no honest file
/// needs.
class StringIndex {
 public:
  static constexpr std::int32_t kAbsent = -1;

  StringIndex() : StringIndex(Strings{}) {}
  explicit StringIndex(Strings strings)
      : StringIndex(std::move(strings), [](std::size_t) { return true; }) {}

  /// Indexes the strings whose position `wanted` accepts.
  template <class Wanted>
  StringIndex(Strings strings, const Wanted& wanted)
      : strings_(std::move(strings)), width_(width_for(strings_.size())) {
    Buffer<std::uint32_t> slots(width_, kEmpty), crowded;
    slots_ = {slots.data(), slots.size(), nullptr};
    std::array<std::uint64_t, kBatch> hashes{};
    for (std::size_t first = 0; first < strings_.size(); first += kBatch) {
      const std::size_t count = std::min(kBatch, strings_.size() - first);
      for (std::size_t i = 0; i < count; ++i) hashes[i] = prepare(strings_[first + i]);
      for (std::size_t i = 0; i < count; ++i) {
        if (!wanted(first + i)) continue;
        const std::size_t at = slot_of(strings_[first + i], hashes[i]);
        if (TOKLOAD_LIKELY(at != kCrowded)) {
          slots[at] = tag_of(hashes[i]) | to_u32(first + i);
        } else {
          crowded.push_back(to_u32(first + i));
        }
      }
    }
    if (!crowded.empty()) append_sorted(crowded, slots);
    slots_ = std::move(slots);
  }

  /// From `slots()` that are `valid`.
  StringIndex(Strings strings, Table<std::uint32_t> slots)
      : strings_(std::move(strings)),
        width_(width_for(strings_.size())),
        slots_(std::move(slots)) {}

  [[nodiscard]] const Strings& strings() const { return strings_; }
  [[nodiscard]] const Table<std::uint32_t>& slots() const { return slots_; }
  /// Whether every probe stays in `slots`, and gives a position below `string_count`.
  static bool valid(const Table<std::uint32_t>& slots, std::size_t string_count) {
    const auto is_position = [count = to_u32(string_count)](std::uint32_t at) {
      return at < count;
    };
    return slots.size() >= width_for(string_count) &&
           std::all_of(slots.begin() + width_for(string_count), slots.end(), is_position) &&
           holds_for_all(slots, [is_position](std::uint32_t slot) {
             return static_cast<bool>(unsigned{slot == kEmpty} |
                                      unsigned{is_position(slot & kPositionMask)});
           });
  }

  /// The position of `text` followed by `more`, or kAbsent.
  [[nodiscard]] std::int32_t find(std::string_view text, std::string_view more = {}) const {
    constexpr std::size_t kShort = 240;
    const std::size_t size = text.size() + more.size();
    if (size > limits::kTokenBytes) return kAbsent;
    char on_stack[kShort + 16];
    Buffer<char> on_heap;
    char* const padded = size <= kShort ? on_stack : on_heap.room(size);
    more.copy(padded + text.copy(padded, text.size()), more.size());
    std::memset(padded + size, 0, 16);
    return find_padded({padded, size});
  }

  /// The same for text that may be over-read by 16 bytes.
  [[nodiscard]] std::int32_t find_padded(std::string_view text) const {
    return find_prepared(text, hash_padded(text));
  }

  /// The same for many texts, in stages that each wait for memory once.
  TOKLOAD_NOINLINE void find_many(Span<const std::string_view> padded, std::int32_t* found) const {
    std::array<std::uint64_t, kBatch> hashes;
    for (std::size_t first = 0; first < padded.size(); first += kBatch) {
      const std::size_t count = std::min(kBatch, padded.size() - first);
      for (std::size_t i = 0; i < count; ++i) hashes[i] = prepare(padded[first + i]);
      std::array<std::uint32_t, kBatch> likely;
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t position =
            slots_[scale_hash(hashes[i], slots_.size())] ^ tag_of(hashes[i]);
        likely[i] = position < strings_.size() ? position : 0;
        prefetch(strings_.offsets.data() + likely[i]);
      }
      for (std::size_t i = 0; i < count && strings_.size() != 0; ++i)
        prefetch(strings_[likely[i]].data());
      for (std::size_t i = 0; i < count; ++i)
        found[first + i] = find_prepared(padded[first + i], hashes[i]);
    }
  }

  /// A look-up in two steps, so that a batch of them waits for memory once.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint64_t prepare(std::string_view padded) const {
    const std::uint64_t hash = hash_padded(padded);
    prefetch(&slots_[scale_hash(hash, width_)]);
    return hash;
  }
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::int32_t find_prepared(std::string_view padded,
                                                                 std::uint64_t hash) const {
    const std::size_t at = slot_of(padded, hash);
    if (TOKLOAD_UNLIKELY(at == kCrowded)) return find_sorted(padded);
    const std::uint32_t slot = slots_[at];
    return slot == kEmpty ? kAbsent : static_cast<std::int32_t>(slot & kPositionMask);
  }

 private:
  // A slot holds a position, under bits of the hash that spare most comparisons.
  static constexpr std::uint32_t kPositionMask = limits::kTokens;
  static constexpr std::uint32_t kEmpty = 0xFFFFFFFF;
  static constexpr std::size_t kBatch = 32, kMostProbes = 64, kCrowded = ~std::size_t{0};

  static std::size_t width_for(std::size_t string_count) { return 3 * string_count + 1; }
  static std::uint32_t tag_of(std::uint64_t hash) { return to_u32(hash) & ~kPositionMask; }

  /// The slot that holds `padded`, the empty one where it belongs, or kCrowded.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::size_t slot_of(std::string_view padded,
                                                          std::uint64_t hash) const {
    std::size_t at = scale_hash(hash, width_);
    for (std::size_t left = kMostProbes; left > 0; --left, at = at + 1 == width_ ? 0 : at + 1) {
      const std::uint32_t slot = slots_[at];
      if (slot == kEmpty) return at;
      const std::uint32_t position = slot ^ tag_of(hash);
      if (position <= kPositionMask && equal_padded(strings_[position], padded)) return at;
    }
    return kCrowded;
  }

  /// Of equal strings, the last comes first.
  TOKLOAD_NOINLINE void append_sorted(Buffer<std::uint32_t>& positions,
                                      Buffer<std::uint32_t>& slots) const {
    std::sort(positions.begin(), positions.end(), [this](std::uint32_t a, std::uint32_t b) {
      const int order = strings_[a].compare(strings_[b]);
      return order != 0 ? order < 0 : a > b;
    });
    slots.append(positions.data(), positions.size());
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::int32_t find_sorted(std::string_view text) const {
    const std::uint32_t* found =
        std::partition_point(slots_.begin() + width_, slots_.end(),
                             [&](std::uint32_t at) { return strings_[at] < text; });
    if (found == slots_.end() || strings_[*found] != text) return kAbsent;
    return static_cast<std::int32_t>(*found);
  }

  Strings strings_;
  std::size_t width_;  ///< The slots before the sorted list.
  Table<std::uint32_t> slots_;
};

}  // namespace tokload::TOKLOAD_DETAIL
