#pragma once

#include <array>
#include <vector>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/unicode/char_set.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Gives each character a byte with a bit for each of up to eight sets, a block of text at a time.
class CharFlags {
 public:
  /// Bit `i` stands for `sets[i]`.
  TOKLOAD_COLD explicit CharFlags(std::vector<CharSet> sets) : basic_(kBasicPlane, 0) {
    for (std::size_t bit = 0; bit < sets.size(); ++bit) {
      for (const CharRange range : sets[bit].ranges()) {
        mark(range.first, std::min<char32_t>(range.last + 1, kBasicPlane), 1U << bit);
      }
    }
    ascii_ = simd::AsciiTable(basic_.data());
    sets_ = std::move(sets);
    for (unsigned lead = 0xC2; lead < 0xF0; ++lead) {
      const std::size_t first = lead < 0xE0 ? (lead & 0x1F) << 6 : (lead & 0x0F) << 12,
                        count = lead < 0xE0 ? 64 : 4096;
      const bool uniform = std::memcmp(&basic_[first], &basic_[first + 1], count - 1) == 0;
      if (uniform && basic_[first] == basic_[kHan])
        common_leads_.add(static_cast<std::uint8_t>(lead));
    }
    for (std::size_t bit = 0; bit < 8; ++bit)
      common_flags_[bit] = 0 - std::uint64_t{basic_[kHan] >> bit & 1U};
  }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint8_t of(char32_t code) const {
    return code < kBasicPlane ? basic_[code] : search(code);
  }

  template <class Block>
  struct Classified {
    Block bytes;
    Block flags;           ///< For each byte, those of its character, unless that is a common one.
    std::uint64_t inside;  ///< The bytes that are part of the text.
    std::uint64_t wide;    ///< Those of them that are not ASCII.
    std::uint64_t continuations;
    std::uint64_t common;
    const std::uint64_t* common_flags;

    /// The bytes of the characters that are in set `N`.
    template <int N>
    [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint64_t in_set() const {
      return flags.template bit<N>() | (common & common_flags[N]);
    }
  };

  /// The first block of `rest`, which starts with a character.
  template <class Block>
  TOKLOAD_ALWAYS_INLINE Classified<Block> classify(std::string_view rest) const {
    const Block bytes(rest.data());
    const std::uint64_t inside = low_bits(rest.size()), wide = bytes.template bit<7>() & inside;
    Classified<Block> block{bytes, bytes, inside, wide, 0, 0, common_flags_.data()};
    block.flags.translate(ascii_);
    if (wide == 0) return block;

    block.continuations = wide & ~bytes.template bit<6>();
    const std::uint64_t common = bytes.in(common_leads_) & wide,
                        leads = wide ^ block.continuations ^ common;
    block.common = common | ((((common << 1) + block.continuations) ^ block.continuations) &
                             block.continuations);
    alignas(simd::kBlock) std::uint8_t flags[simd::kBlock + 4];
    block.flags.store(flags);
    // Each length has its own loop, so that none branches on it.
    const std::uint64_t longer = leads & bytes.template bit<5>();
    const std::uint64_t longest = longer & bytes.template bit<4>();
    fill<2>(rest.data(), leads ^ longer, flags);
    fill<3>(rest.data(), longer ^ longest, flags);
    fill<4>(rest.data(), longest, flags);
    block.flags = Block(flags);
    return block;
  }

 private:
  static constexpr char32_t kBasicPlane = 0x10000, kHan = 0x5000;

  template <std::size_t Size>
  TOKLOAD_ALWAYS_INLINE void fill(const char* text, std::uint64_t leads,
                                  std::uint8_t* flags) const {
    for (; leads != 0; leads &= leads - 1) {
      const unsigned at = lowest_bit(leads);
      const char32_t code = utf8::decode_sized<Size>(text + at);
      std::memset(flags + at, Size < 4 ? basic_[code] : search(code), Size);
    }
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
  Buffer<std::uint8_t> basic_;
  std::vector<CharSet> sets_;
  /// The first bytes whose characters all have the flags of Han, and so need no look-up.
  ByteSet common_leads_;
  std::array<std::uint64_t, 8> common_flags_{};  ///< All ones or all zeros.
};

}  // namespace tokload::TOKLOAD_DETAIL
