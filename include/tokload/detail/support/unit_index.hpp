#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "tokload/api/offset_unit.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Turns positions in a text from bytes into another unit, in any order and each in constant time.
/// It is made in one pass over the text, which may be any bytes, and for OffsetUnit::Bytes is free.
class UnitIndex {
 public:
  UnitIndex() = default;
  UnitIndex(std::string_view text, OffsetUnit unit) {
    const auto is_ascii = [](char byte) { return byte_of(byte) < 0x80; };
    if (unit == OffsetUnit::Bytes || std::all_of(text.begin(), text.end(), is_ascii)) return;
    blocks_.resize(text.size() / kBlock + 1);
    for (std::size_t at = 0; at < text.size();) {
      if (at % 8 == 0 && text.size() - at >= 8 &&
          (load<std::uint64_t>(&text[at]) & in_each_byte(0x80)) == 0) {
        mark(at, 0xFF);
        at += 8;
        continue;
      }
      const std::uint32_t size = utf8::decode_checked(text.substr(at)).size;
      mark(at, 1);
      if (size == 4 && unit == OffsetUnit::Utf16) mark(at + 1, 1);  // The second surrogate.
      at += size;
    }
    for (std::size_t at = 1; at < blocks_.size(); ++at)
      blocks_[at].before = blocks_[at - 1].before + count_bits(blocks_[at - 1].starts);
  }

  /// How many units come before `byte`, which is at most the size of the text.
  template <class Position>
  [[nodiscard]] Position units_before(Position byte) const {
    if (blocks_.empty()) return byte;
    const Block& block = blocks_[byte / kBlock];
    return static_cast<Position>(block.before + count_bits(block.starts & low_bits(byte % kBlock)));
  }

 private:
  static constexpr std::size_t kBlock = 64;

  struct Block {
    std::uint64_t starts = 0;  ///< A bit for each byte, set where a unit starts.
    std::size_t before = 0;    ///< The units in earlier blocks.
  };

  void mark(std::size_t at, std::uint64_t starts) {
    blocks_[at / kBlock].starts |= starts << at % kBlock;
  }

  std::vector<Block> blocks_;  ///< Empty if each byte is a unit.
};

}  // namespace tokload::TOKLOAD_DETAIL
