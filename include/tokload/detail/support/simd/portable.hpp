// A block in plain C++, for any CPU.
#pragma once

#include <cstring>

#include "tokload/detail/support/simd/block.hpp"

namespace tokload::TOKLOAD_DETAIL::simd {

class Portable {
 public:
  using Lanes = std::uint64_t;

  explicit Portable(const void* from) { std::memcpy(bytes_.data(), from, kBlock); }
  void store(void* to) const { std::memcpy(to, bytes_.data(), kBlock); }

  template <int N>
  [[nodiscard]] std::uint64_t bit() const {
    return gather([](std::uint64_t word) { return word >> N; });
  }
  [[nodiscard]] Planes planes() const { return planes_one_by_one(*this); }
  [[nodiscard]] std::uint64_t equal(std::uint8_t byte) const {
    return gather([byte](std::uint64_t word) { return bytes_equal_to(word, byte) >> 7; });
  }
  [[nodiscard]] std::uint64_t in(const ByteSet& set) const {
    std::uint64_t mask = 0;
    for (std::size_t at = 0; at < kBlock; ++at)
      mask |= std::uint64_t{set.contains(bytes_[at])} << at;
    return mask;
  }
  void translate(const AsciiTable& table) {
    for (std::uint8_t& byte : bytes_) byte = byte < 128 ? table.values()[byte] : std::uint8_t{0};
  }
  void translate(const LeadTable& table) {
    for (std::uint8_t& byte : bytes_) byte = table.values()[byte & 63];
  }
  void take_if_less(const Portable& a, const Portable& b, const Portable& from) {
    for (std::size_t at = 0; at < kBlock; ++at) {
      if ((a.bytes_[at] ^ 0x80) < (b.bytes_[at] ^ 0x80)) bytes_[at] = from.bytes_[at];
    }
  }
  static unsigned lowest(std::uint64_t bits) { return lowest_bit(bits | std::uint64_t{1} << 63); }
  static std::uint32_t least(const std::uint32_t* numbers, std::size_t count) {
    std::uint32_t least = numbers[0];
    for (std::size_t at = 0; at < 16 * count; ++at) least = lesser(least, numbers[at]);
    return least;
  }
  static unsigned place_in_seven(const std::uint32_t* numbers, std::uint32_t wanted) {
    return find_in_seven(numbers, wanted);
  }

 private:
  /// Collects the lowest bit of each byte of `flags(word)`.
  template <class Flags>
  [[nodiscard]] std::uint64_t gather(const Flags& flags) const {
    std::uint64_t mask = 0;
    for (std::size_t at = 0; at < kBlock; at += 8) {
      mask |= ((flags(load<std::uint64_t>(&bytes_[at])) & in_each_byte(1)) * 0x0102040810204080) >>
              56 << at;
    }
    return mask;
  }

  std::array<std::uint8_t, kBlock> bytes_;
};

}  // namespace tokload::TOKLOAD_DETAIL::simd
