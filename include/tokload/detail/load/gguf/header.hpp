// Reads a GGUF from its file as far as its header goes. No field gives that length, so it is found
// by walking the header while it arrives.
#pragma once

#include <cstdint>

#include "tokload/detail/load/gguf/metadata.hpp"
#include "tokload/detail/support/input_file.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// A Cursor that only passes over values, and reads more of the file when it needs to.
class ReadingCursor {
 public:
  explicit ReadingCursor(InputFile& input) : input_(&input) {}

  [[nodiscard]] bool ok() const { return ok_; }

  void take(std::uint64_t count, std::size_t size_each = 1) {
    if (count > (held_.size() - at_) / size_each) {
      held_ = read_more(*input_, at_, count, size_each);
      ok_ = ok_ && count <= (held_.size() - at_) / size_each;
    }
    if (ok_) at_ += static_cast<std::size_t>(count) * size_each;
  }
  template <class T>
  T number() {
    take(sizeof(T));
    return ok_ ? load<T>(held_.data() + at_ - sizeof(T)) : T{};
  }
  void string() { take(number<std::uint64_t>()); }

 private:
  /// Reads nothing for a length that is wrong on its face.
  static std::string_view read_more(InputFile& input, std::size_t at, std::uint64_t count,
                                    std::size_t size_each) {
    constexpr std::size_t kAhead = std::size_t{128} << 10;  // It stays in the CPU's cache.
    const std::uint64_t end =
        std::min<std::uint64_t>(input.size().value_or(UINT64_MAX), limits::kFileBytes);
    if (count <= (end - at) / size_each) {
      input.read_to(std::min(end, at + count * size_each + kAhead));
    }
    return input.bytes();
  }

  InputFile* input_;
  std::string_view held_;
  std::size_t at_ = 0;
  bool ok_ = true;
};

/// Stops at any damage, and leaves it to `parse_metadata` to report.
inline void read_header(InputFile& input) {
  constexpr std::size_t kUsualMost = std::size_t{24} << 20;  // Room costs nothing until it is used.
  input.reserve(kUsualMost);
  ReadingCursor cursor(input);
  cursor.take(8);  // The mark and the version.
  auto tensors = cursor.number<std::uint64_t>();
  auto pairs = cursor.number<std::uint64_t>();
  if (pairs > limits::kGgufPairs) return;
  for (; pairs > 0 && cursor.ok(); --pairs) {
    cursor.string();
    if (!skip_values(cursor, cursor.number<Type>(), 1)) return;
  }
  for (; tensors > 0 && cursor.ok(); --tensors) {
    cursor.string();
    cursor.take(cursor.number<std::uint32_t>(), 8);  // Its shape.
    cursor.take(12);                                 // Its type and its offset.
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
