// What the backtracker runs: a graph of instructions, each of which names its successor.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "tokload/detail/regex/analysis.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

/// Stands for the next byte at the end of the text. It never occurs in UTF-8.
inline constexpr std::uint8_t kEndOfText = 0xFF;

/// The bytes that may come next if a match is to succeed. It may hold too many, never too few.
class NextBytes {
 public:
  NextBytes() = default;
  /// The first bytes of the characters in `set`.
  TOKLOAD_NOINLINE explicit NextBytes(const CharSet& set) {
    const auto lead = [](char32_t code) -> unsigned {
      if (code < 0x800) return code < 0x80 ? code : 0xC0 | code >> 6;
      return code < 0x10000 ? 0xE0 | code >> 12 : 0xF0 | code >> 18;
    };
    for (const CharRange range : set.ranges()) {
      for (unsigned byte = lead(range.first); byte <= lead(range.last); ++byte) add(byte);
    }
    words_[2] = 0;  // A range may span the continuation bytes.
  }
  static NextBytes all() {
    NextBytes bytes;
    bytes.words_ = {~0ULL, ~0ULL, 0, ~0ULL};
    return bytes;
  }

  void add(unsigned byte) { words_[byte >> 6] |= std::uint64_t{1} << (byte & 63); }
  [[nodiscard]] bool contains(unsigned byte) const {
    return (words_[byte >> 6] >> (byte & 63)) & 1;
  }
  [[nodiscard]] bool empty() const { return (words_[0] | words_[1] | words_[3]) == 0; }

  friend NextBytes operator|(NextBytes a, const NextBytes& b) {
    for (std::size_t at = 0; at < 4; ++at) a.words_[at] |= b.words_[at];
    return a;
  }
  friend NextBytes operator&(NextBytes a, const NextBytes& b) {
    for (std::size_t at = 0; at < 4; ++at) a.words_[at] &= b.words_[at];
    return a;
  }

 private:
  std::array<std::uint64_t, 4> words_{};
};

/// A CharSet with a bitmap of its lowest code points.
class FastSet {
 public:
  TOKLOAD_NOINLINE explicit FastSet(const CharSet& set) : set_(set) {
    // The basic plane takes 8 KB, which only a set that is slow to search deserves.
    constexpr std::size_t kManyRanges = 32;
    bitmap_limit_ = set.ranges().size() >= kManyRanges ? 0x10000 : 0x80;
    bitmap_.resize(bitmap_limit_ / 64);
    for (const CharRange range : set.ranges()) {
      const char32_t end = std::min<char32_t>(range.last + 1, bitmap_limit_);
      for (char32_t code = range.first; code < end; code = (code | 63) + 1) {
        bitmap_[code / 64] |= low_bits(end - code) << (code % 64);
      }
    }
  }

  [[nodiscard]] const CharSet& chars() const { return set_; }
  [[nodiscard]] std::size_t bitmap_bytes() const { return bitmap_limit_ / 8; }
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE bool contains(char32_t code) const {
    return code < bitmap_limit_ ? in_bitmap(code) : search(code);
  }
  /// The size of the character at `at` if it is a member, or else 0.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE std::uint32_t match(const char* at) const {
    if (byte_of(*at) < 0x80) {
      if (in_bitmap(byte_of(*at))) return 1;  // A branch, so that the next load need not wait.
      return 0;
    }
    const utf8::Char next = utf8::decode(at);
    return contains(next.code) ? next.size : 0;
  }
  /// Moves `at` past up to `most` members, and returns their number.
  TOKLOAD_ALWAYS_INLINE std::uint32_t skip(std::string_view text, std::uint32_t& at,
                                           std::uint32_t most) const {
    std::uint32_t count = 0;
    for (; count < most && at < text.size(); ++count) {
      const std::uint32_t size = match(text.data() + at);
      if (size == 0) break;
      at += size;
    }
    return count;
  }

 private:
  [[nodiscard]] bool in_bitmap(char32_t code) const {
    return (bitmap_[code / 64] >> (code % 64)) & 1;
  }
  [[nodiscard]] TOKLOAD_NOINLINE bool search(char32_t code) const { return set_.contains(code); }

  std::vector<std::uint64_t> bitmap_;
  char32_t bitmap_limit_;
  CharSet set_;
};

enum class Op : std::uint8_t {
  Fail,
  Match,
  Char,           ///< Takes a character of set `index`.
  CharBefore,     ///< Steps back over a character of set `index`.
  Run,            ///< Takes `min` to `max` characters of set `index`, and may give some back.
  Peek,           ///< The next character is in set `index`, or is not if `negated`.
  Assert,         ///< `anchor` holds; a word boundary has set `index` and `negated`.
  Split,          ///< Tries `next`, and then `other`.
  Switch,         ///< Goes where table `index` says for the next byte.
  Mark,           ///< Opens a scope. Like Split, but a Cut can find it.
  Cut,            ///< Closes a scope, dropping its choices; if `rewinds`, back where it opened.
  Save,           ///< Puts the position in register `index`.
  Progress,       ///< Goes to `other` if register `index` holds the position.
  BackReference,  ///< Takes the text between registers `index` and `index` + 1.
};

/// How many runs of a program can remember a stretch in which they failed.
inline constexpr std::uint8_t kMemos = 8;

struct Instruction {
  NextBytes viable;  ///< Without one of these next, the end of the scope cannot be reached.
  Op op = Op::Fail;
  Anchor anchor = Anchor::TextStart;
  bool certain = false;  ///< The end of the scope is reached from here whatever the text.
  bool negated = false, rewinds = false, gives_back = false;
  std::uint8_t memo = kMemos;  ///< kMemos for none.
  std::uint32_t next = 0, other = 0, index = 0, min = 0, max = 0;
};

struct Program {
  static constexpr std::uint32_t kFail = 0, kMatch = 1;

  std::vector<Instruction> code;
  std::vector<FastSet> sets;
  std::vector<std::uint32_t> tables;  ///< 256 entries each.
  std::uint32_t entry = kFail;
  std::uint32_t registers = 0;
  /// Whether failing from an instruction at a position means failing there every time.
  bool failures_repeat = true;
  Starts starts = Starts::Anywhere;
  ByteSet first_bytes;  ///< The entry's viable bytes, for SIMD.
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
