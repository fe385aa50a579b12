// Tells which of up to eight sets each character of a text is in, 64 bytes at a time.
//
// A character's flags are a byte with a bit for each set. They are first put at the place of the
// character's first byte, by the cheapest means that knows them:
//   - ASCII comes from one table.
//   - Most scripts fill the start or the end of a lead byte's range with characters that are all
//     alike, as Han does, or the capitals and then the small letters of Cyrillic. Tables of those
//     two stretches answer for a whole block at once.
//   - The rest are decoded and looked up one by one.
// The flags are then transposed into a mask for each set, and each mask is extended over the other
// bytes of its characters, which may lie in the next block.
#pragma once

#include <array>
#include <type_traits>
#include <vector>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/masks.hpp"
#include "tokload/detail/unicode/char_set.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A part of a text as masks. Past the end of the text, only `inside` means anything.
template <class Block>
struct Classified {
  std::array<Masks<Block>, 8> sets;  ///< For each set, all the bytes of the characters in it.
  Masks<Block> inside;               ///< The bytes that are part of the text.
  ByteRuns<Block> continuations;     ///< The bytes that start no character.
  bool has_continuations = false;
};

class CharFlags {
 public:
  /// Bit `i` stands for `sets[i]`. Characters that are in no set take the slowest way.
  TOKLOAD_COLD explicit CharFlags(std::vector<CharSet> sets) : basic_(kBasicPlane, 0) {
    for (std::size_t bit = 0; bit < sets.size(); ++bit) {
      for (const CharRange range : sets[bit].ranges()) {
        mark(range.first, std::min<char32_t>(range.last + 1, kBasicPlane), 1U << bit);
      }
    }
    ascii_ = simd::AsciiTable(basic_.data());
    first_ = stretches(false);
    last_ = stretches(true);
    sets_ = std::move(sets);
  }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint8_t of(char32_t code) const {
    return code < kBasicPlane ? basic_[code] : search(code);
  }

  /// The masks of a stretch of text that stays in the CPU's nearest cache.
  struct alignas(simd::kBlock) Stripe {
    static constexpr std::size_t kBlocks = 4 * simd::kMostLanes, kBytes = kBlocks * simd::kBlock;
    using Row = std::uint64_t[kBlocks];

    Row sets[8];  ///< Only right at the first byte of each character.
    Row inside, continuations;
  };

  /// Fills `stripe` from the start of `rest`, as far as that goes.
  TOKLOAD_NOINLINE void classify(std::string_view rest, Stripe& stripe) const {
    simd::run_widest<CharFlags>(*this, rest.data(), lesser(rest.size(), Stripe::kBytes), stripe);
  }

  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(const CharFlags& self, const char* text, std::size_t size,
                                        Stripe& stripe) {
    // A load would wait for single bytes that were just stored, so all stores come first.
    alignas(simd::kBlock) std::uint8_t flags[Stripe::kBytes];
    const std::size_t blocks = (size - 1) / simd::kBlock + 1;
    for (std::size_t block = 0, at = 0; block < blocks; ++block, at += simd::kBlock) {
      const Block bytes(text + at);
      const std::uint64_t inside = low_bits(size - at), wide = bytes.template bit<7>() & inside;
      Block known = bytes;
      known.translate(self.ascii_);
      stripe.inside[block] = inside;
      stripe.continuations[block] = 0;
      if (wide == 0) {
        known.store(flags + at);
        continue;
      }
      std::uint64_t leads = wide & bytes.template bit<6>();
      stripe.continuations[block] = wide ^ leads;
      if (!std::is_same_v<Block, simd::Portable> && count_bits(leads) > kQuickerOneByOne)
        leads &= self.add_stretches(text + at, known);
      known.store(flags + at);
      for (; leads != 0; leads &= leads - 1) {
        const std::size_t lead = at + lowest_bit(leads);
        flags[lead] = self.of_wide(text + lead);
      }
    }
    for (std::size_t block = 0; block < blocks; ++block) {
      const simd::Planes planes = Block(flags + block * simd::kBlock).planes();
      TOKLOAD_UNROLL
      for (std::size_t set = 0; set < planes.size(); ++set) stripe.sets[set][block] = planes[set];
    }
  }

  /// Gives the parts of one text, in order.
  template <class Block>
  class Reader {
   public:
    using Mask = Masks<Block>;

    /// The Mask::kBlocks blocks of `text` from `at`.
    TOKLOAD_ALWAYS_INLINE const Classified<Block>& next(const CharFlags& flags,
                                                        std::string_view text, std::size_t at,
                                                        Stripe& stripe) {
      const std::size_t block = at / simd::kBlock % Stripe::kBlocks;
      if (block == 0) {
        const std::string_view rest(&text[at], text.size() - at);
        if (Mask::kBlocks > 1 && rest.size() < Stripe::kBytes) clear_last_part(stripe, rest.size());
        flags.classify(rest, stripe);
      }
      const Mask later = Mask::from(stripe.continuations + block);
      part_.inside = Mask::from(stripe.inside + block);
      part_.continuations = {later, later.advanced(1, part_.continuations.bytes)};
      part_.has_continuations = later.any();
      if (!part_.has_continuations) {
        TOKLOAD_UNROLL
        for (std::size_t set = 0; set < 8; ++set)
          part_.sets[set] = Mask::from(stripe.sets[set] + block);
        return part_;
      }
      TOKLOAD_UNROLL
      for (std::size_t set = 0; set < 8; ++set) {
        // Adding 1 at a character's second byte carries through the rest of it, and clears it.
        Mask bytes = Mask::from(stripe.sets[set] + block) & ~later;
        bytes |= later & ~(later + (bytes << 1));
        part_.sets[set] = bytes | (later & ~(later + bytes.carries(part_.sets[set])));
      }
      return part_;
    }

   private:
    static TOKLOAD_ALWAYS_INLINE void clear_last_part(Stripe& stripe, std::size_t size) {
      const std::size_t block = (size - 1) / simd::kBlock / Mask::kBlocks * Mask::kBlocks;
      for (Stripe::Row& row : stripe.sets) Mask().store(row + block);
      Mask().store(stripe.inside + block);
      Mask().store(stripe.continuations + block);
    }

    Classified<Block> part_;
  };

 private:
  static constexpr char32_t kBasicPlane = 0x10000;
  static constexpr unsigned kQuickerOneByOne = 4;  ///< Characters in a block.

  /// For each lead byte, a stretch of characters with the same flags at one end of its range.
  struct Stretches {
    simd::LeadTable flags;
    simd::LeadTable limits;  ///< The nearest second byte that is outside the stretch.
  };

  [[nodiscard]] TOKLOAD_COLD Stretches stretches(bool at_end) const {
    std::uint8_t flags[64] = {}, limits[64] = {};
    for (unsigned lead = 0xC2; lead < 0xF0; ++lead) {
      const std::size_t step = lead < 0xE0 ? 1 : 64;  // The characters for each second byte.
      const std::uint8_t* const range = &basic_[(lead & 0x1F) * step * 64];
      const std::uint8_t wanted = range[at_end ? 64 * step - 1 : 0];
      unsigned count = 0;
      for (; count < 64; ++count) {
        const std::uint8_t* const some = range + (at_end ? 63 - count : count) * step;
        if (*some != wanted || std::memcmp(some, some + 1, step - 1) != 0) break;
      }
      flags[lead & 63] = wanted;
      limits[lead & 63] = static_cast<std::uint8_t>(at_end ? 0xBF - count : 0x80 + count);
    }
    return {simd::LeadTable(flags), simd::LeadTable(limits)};
  }

  /// Puts in the flags of the characters that are in a stretch, and anything at continuations.
  /// Returns a mask that holds the first bytes of the other characters.
  template <class Block>
  TOKLOAD_ALWAYS_INLINE std::uint64_t add_stretches(const char* text, Block& flags) const {
    static constexpr std::uint8_t kZeros[simd::kBlock] = {};
    const Block bytes(text), seconds(text + 1), zeros(kZeros);
    Block found = zeros, first = bytes, first_limits = bytes, last = bytes, last_limits = bytes;
    first.translate(first_.flags);
    first_limits.translate(first_.limits);
    found.take_if_less(seconds, first_limits, first);
    last.translate(last_.flags);
    last_limits.translate(last_.limits);
    found.take_if_less(last_limits, seconds, last);
    flags.take_if_less(bytes, zeros, found);
    return found.equal(0);
  }

  /// Has no branch between two bytes and three, which many texts mix.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint8_t of_wide(const char* text) const {
    const unsigned lead = byte_of(text[0]);
    if (TOKLOAD_UNLIKELY(lead >= 0xF0)) return search(utf8::decode_sized<4>(text));
    const unsigned as_three =
        (lead & 0x1F) << 12 | (byte_of(text[1]) & 63U) << 6 | (byte_of(text[2]) & 63U);
    return basic_[as_three >> (lead < 0xE0 ? 6 : 0)];
  }

  TOKLOAD_NOINLINE void mark(char32_t begin, char32_t end, unsigned flag) {
    std::uint8_t* const basic = basic_.data();
    for (; begin + 8 <= end; begin += 8) {
      store(basic + begin, load<std::uint64_t>(basic + begin) | flag * in_each_byte(1));
    }
    for (; begin < end; ++begin) basic[begin] |= static_cast<std::uint8_t>(flag);
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::uint8_t search(char32_t code) const {
    unsigned flags = 0;
    for (std::size_t bit = 0; bit < sets_.size(); ++bit)
      flags |= unsigned{sets_[bit].contains(code)} << bit;
    return static_cast<std::uint8_t>(flags);
  }

  simd::AsciiTable ascii_;
  Buffer<std::uint8_t> basic_;  ///< The flags of each character of the basic plane.
  Stretches first_, last_;
  std::vector<CharSet> sets_;
};

}  // namespace tokload::TOKLOAD_DETAIL
