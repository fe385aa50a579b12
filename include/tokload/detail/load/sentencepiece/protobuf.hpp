// Protocol Buffers' wire format, as far as reading a SentencePiece model needs it.
#pragma once

#include <cstdint>
#include <string_view>

#include "tokload/detail/support/bits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Walks the fields of one message: `while (reader.next()) switch (reader.tag()) ...`.
class ProtobufReader {
 public:
  /// The tag of a field with this number and type.
  static constexpr std::uint64_t varint(unsigned field) { return field << 3; }
  static constexpr std::uint64_t bytes(unsigned field) { return field << 3 | 2; }
  static constexpr std::uint64_t fixed32(unsigned field) { return field << 3 | 5; }

  explicit ProtobufReader(std::string_view message) : rest_(message) {}

  /// False at the end, and at damage.
  bool next() {
    if (rest_.empty()) return false;
    damaged_ = !read_field();
    return !damaged_;
  }
  [[nodiscard]] bool damaged() const { return damaged_; }

  [[nodiscard]] std::uint64_t tag() const { return tag_; }
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::string_view content() const { return content_; }

 private:
  bool read_field() {
    if (!read_varint(tag_) || tag_ < 8) return false;
    switch (tag_ & 7) {
      case 0: return read_varint(number_);
      case 1: return read_content(8);
      case 2: return read_varint(number_) && read_content(number_);
      case 5: return read_content(4);
      default: return false;
    }
  }

  bool read_varint(std::uint64_t& value) {
    value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const std::uint64_t byte = byte_of(rest_[0]);
      rest_.remove_prefix(1);
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return true;
    }
    return false;
  }

  bool read_content(std::uint64_t size) {
    if (size > rest_.size()) return false;
    content_ = {rest_.data(), static_cast<std::size_t>(size)};
    rest_.remove_prefix(content_.size());
    return true;
  }

  std::string_view rest_, content_;
  std::uint64_t tag_ = 0, number_ = 0;
  bool damaged_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
