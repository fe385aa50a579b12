// Text on its way through the pipeline, and where in the input each byte of it came from.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Bytes from `begin` up to `end`.
struct Range {
  std::uint32_t begin, end;
  [[nodiscard]] std::uint32_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin == end; }
};

/// A view of valid UTF-8 that may be over-read by kPadding.
struct Text {
  std::string_view bytes;
  /// For each byte, the input that its character came from. Null if the text is the input from
  /// `base` on, unchanged, or if origins are not being tracked.
  const Range* origins = nullptr;
  std::uint32_t base = 0;

  [[nodiscard]] std::uint32_t size() const { return to_u32(bytes.size()); }
  [[nodiscard]] std::string_view operator[](Range range) const {
    TOKLOAD_ASSERT(range.begin <= range.end && range.end <= size());
    return {bytes.data() + range.begin, range.size()};
  }

  [[nodiscard]] Range origin(std::size_t at) const {
    TOKLOAD_ASSERT(at < size());
    if (origins != nullptr) return origins[at];
    const std::uint32_t start = to_u32(utf8::char_start(bytes, at));
    return {base + start, base + start + utf8::char_size(bytes[start])};
  }
  /// The origin of a range that is not empty.
  [[nodiscard]] Range origin(Range range) const {
    return {origin(range.begin).begin, origin(range.end - 1).end};
  }
  /// `range` is not empty.
  [[nodiscard]] Text slice(Range range) const {
    TOKLOAD_ASSERT(!range.empty());
    if (origins == nullptr) return {(*this)[range], nullptr, base + range.begin};
    return {(*this)[range], origins + range.begin, origins[range.begin].begin};
  }
};

/// Holds a rewritten Text.
struct TextBuffer {
  Buffer<char> bytes;
  Buffer<Range> origins;

  [[nodiscard]] std::size_t bytes_held() const { return bytes.bytes_held() + origins.bytes_held(); }
};

/// Two buffers for stages that rewrite a text in turn.
class TextBuffers {
 public:
  /// The one that does not hold `text`.
  TextBuffer& beside(const Text& text) {
    return buffers_[text.bytes.data() == buffers_[0].bytes.data() ? 1 : 0];
  }
  [[nodiscard]] std::size_t bytes_held() const {
    return buffers_[0].bytes_held() + buffers_[1].bytes_held();
  }

 private:
  std::array<TextBuffer, 2> buffers_;
};

/// Rewrites a text by edits given from left to right. What lies between edits is copied in bulk,
/// and a text with no edits is not copied at all. Without tracking, origins cost one predictable
/// branch an edit.
class Rewriter {
 public:
  Rewriter(const Text& input, TextBuffer& output, bool tracks_origins)
      : input_(input), output_(output), tracks_origins_(tracks_origins) {
    TOKLOAD_ASSERT(is_padded(input.bytes));
    output.bytes.clear();
    output.origins.clear();
  }

  [[nodiscard]] const Text& input() const { return input_; }
  [[nodiscard]] bool tracks_origins() const { return tracks_origins_; }
  /// Bytes written so far.
  [[nodiscard]] std::size_t size() const { return output_.bytes.size(); }

  /// Drops the input from `begin` up to `end`; what `write` is given next takes its place.
  TOKLOAD_ALWAYS_INLINE void remove(std::size_t begin, std::size_t end) {
    TOKLOAD_ASSERT(copied_ <= begin && begin <= end && end <= input_.size());
    edited_ = true;
    copy_up_to(begin);
    copied_ = end;
  }

  /// Makes the last removal reach up to `end`.
  void remove_up_to(std::size_t end) { copied_ = end; }

  /// Appends `text`, which comes from the input character that holds the byte at `source`.
  void write(std::string_view text, std::size_t source) {
    if (text.size() == 1) {
      output_.bytes.push_back(text[0]);
    } else {
      append(output_.bytes, text);
    }
    if (tracks_origins_) assign_origin_of(source);
  }
  /// Appends `text`, which comes from `origin` in the original input.
  void write(std::string_view text, Range origin) {
    append(output_.bytes, text);
    if (tracks_origins_) assign_origin(origin);
  }

  /// What has been written, for a caller that keeps the origins in step itself.
  [[nodiscard]] TextBuffer& output() { return output_; }

  /// Copies the rest of the input, so that the whole output can be changed in place.
  TextBuffer& flush() {
    remove(input_.size(), input_.size());
    return output_;
  }

  /// Drops all edits and takes another input, which must live until `flush`.
  void restart(const Text& input) {
    input_ = input;
    copied_ = 0;
    output_.bytes.clear();
    output_.origins.clear();
  }

  [[nodiscard]] Text finish() {
    if (!edited_) return input_;
    if (copied_ < input_.size()) flush();
    return {view(output_.bytes), tracks_origins_ ? output_.origins.data() : nullptr, input_.base};
  }

 private:
  TOKLOAD_ALWAYS_INLINE void copy_up_to(std::size_t end) {
    constexpr std::size_t kShort = 64;  // Up to here, one fixed copy into the padding is quicker.
    const std::size_t count = end - copied_;
    const char* from = input_.bytes.data() + copied_;
    char* to = output_.bytes.room(count);
    if (count <= kShort) {
      std::memcpy(to, from, kShort);
    } else {
      std::memcpy(to, from, count);
    }
    output_.bytes.set_end(to + count);
    if (tracks_origins_) copy_origins_up_to(end);
  }

  TOKLOAD_NOINLINE void copy_origins_up_to(std::size_t end) {
    if (input_.origins != nullptr) {
      output_.origins.append(input_.origins + copied_, end - copied_);
      return;
    }
    Range* to = output_.origins.room(end - copied_);  // Up to three more go into the padding.
    const std::uint32_t base = input_.base;
    for (std::size_t at = copied_; at < end;) {
      if (end - at >= 8 && (load<std::uint64_t>(&input_.bytes[at]) & 0x8080808080808080) == 0) {
        const std::uint32_t begin = base + to_u32(at);
        for (std::uint32_t i = 0; i < 8; ++i) to[i] = {begin + i, begin + i + 1};
        to += 8;
        at += 8;
        continue;
      }
      const std::uint32_t size = utf8::char_size(input_.bytes[at]);
      const Range origin{base + to_u32(at), base + to_u32(at) + size};
      to[0] = to[1] = to[2] = to[3] = origin;
      to += size;
      at += size;
    }
    output_.origins.set_end(to);
  }

  TOKLOAD_NOINLINE void assign_origin_of(std::size_t source) {
    assign_origin(input_.origin(source));
  }

  void assign_origin(Range origin) {
    const std::size_t count = output_.bytes.size() - output_.origins.size();
    output_.origins.set_end(std::fill_n(output_.origins.room(count), count, origin));
  }

  Text input_;
  TextBuffer& output_;
  std::size_t copied_ = 0;
  bool tracks_origins_;
  bool edited_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
