#pragma once

#include "tokload/detail/stages/models/surface_vocabulary.hpp"
#include "tokload/detail/support/cut_words.hpp"
#include "tokload/detail/support/simd.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Cuts text for SentencePiece-style models, which have no words of their own: no token can lie
/// across two characters that no token holds side by side.
class Junctions {
 public:
  /// What else ties neighbours together in the model.
  struct Ties {
    /// Runs of unknown characters do, so only a space, which is known, can start a word.
    bool unknown_runs = false;
    /// A token that fuses with unknown neighbours.
    std::string_view sticky_token;
    /// Tokens hold parts of characters, so only pairs of bytes tell.
    bool partial_characters = false;
  };

  Junctions(const SurfaceVocabulary& vocabulary, Ties ties)
      : cuts_wide_(!ties.unknown_runs && !ties.partial_characters) {
    wide_leads_.add(kFirstWideLead, kLastWideLead);
    bytes_ = vocabulary.store().get<std::uint8_t>(
        "junctions.bytes", [&] { return make_bytes(vocabulary.forms(), ties); },
        [](const auto& bytes) { return bytes.size() == 256 * 256; });
    wide_ = vocabulary.store().get<std::uint64_t>(
        "junctions.wide", [&] { return make_wide(vocabulary.forms(), ties, wide_leads_); },
        [](const auto& wide) { return !wide.empty(); });
    letters_.add('a', 'z');
    letters_.add('A', 'Z');
    letters_.add(0x80, 0xFF);
  }

  /// Whether a token may lie across these two bytes.
  [[nodiscard]] bool joins(char left, char right) const {
    const char pair[] = {left, right};
    return bytes_[load<std::uint16_t>(pair)] != 0;
  }

  /// Looks for cuts in the bytes `window` of `text`, which starts after the piece's first byte.
  /// Appends the words that end there, the first of them from `start`, and moves `start` on.
  void cut(const char* text, Range window, std::uint32_t& start, Buffer<Range>& words) const {
    simd::run<Junctions>(*this, text, window, start, words);
  }

  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(const Junctions& self, const char* text, Range window,
                                        std::uint32_t& start, Buffer<Range>& words) {
    // Each block begins a byte early, to see what lies before its first cut.
    constexpr std::uint32_t kStride = simd::kBlock - 4;
    std::uint64_t wide_before = 0;
    for (std::uint32_t base = window.begin - 1; base + 1 < window.end; base += kStride) {
      const char* bytes = text + base;
      const Block block(bytes);
      const std::uint64_t inside =
          low_bits(std::min(window.end - base, kStride + 1)) & ~std::uint64_t{1};
      const std::uint64_t letters = block.in(self.letters_), spaces = block.equal(' ');
      const std::uint64_t wide = block.in(self.wide_leads_);

      // Trying every byte would cost more than the shorter words save.
      std::uint64_t cuts = ((letters ^ letters << 1) | spaces) & ~(spaces << 1) & inside;
      for (std::uint64_t left = cuts; left != 0; left &= left - 1) {
        const unsigned at = lowest_bit(left);
        cuts ^= std::uint64_t{self.bytes_[load<std::uint16_t>(bytes + at - 1)] & 1U} << at;
      }
      const std::uint64_t wide_pairs =
          self.cuts_wide_ ? wide & (wide << 3 | wide_before) & inside : 0;
      for (std::uint64_t left = wide_pairs; left != 0; left &= left - 1) {
        const unsigned at = lowest_bit(left);
        const std::size_t bit = wide_bit(bytes + at - 3, self.wide_.size());
        cuts |= (~self.wide_[bit / 64] >> bit % 64 & 1) << at;
      }
      wide_before = wide >> (kStride - 3);
      cut_words<Block>(words, start, base, cuts);
    }
  }

 private:
  // "Wide" characters are those of three bytes from U+3000 on. Their scripts are written without
  // spaces and with many characters, so their pairs are kept whole, in a Bloom filter.
  static constexpr std::uint8_t kFirstWideLead = 0xE3, kLastWideLead = 0xEF;

  static bool is_wide(char lead) {
    return byte_of(lead) >= kFirstWideLead && byte_of(lead) <= kLastWideLead;
  }
  static std::size_t wide_bit(const char* pair, std::size_t word_count) {
    return scale_hash((load<std::uint64_t>(pair) << 16) * 0x9E3779B97F4A7C15, word_count * 64);
  }

  TOKLOAD_NOINLINE static Buffer<std::uint8_t> make_bytes(const Strings& forms, Ties ties) {
    Buffer<std::uint8_t> bytes(256 * 256, 0);
    std::uint8_t* const table = bytes.data();
    // Eight pairs at a time, repeating the last, since a loop's varying end is the dearer.
    for (std::size_t id = 0; id < forms.size(); ++id) {
      const std::string_view form = forms[id];
      for (std::size_t first = 0; first + 1 < form.size(); first += 8) {
        TOKLOAD_UNROLL
        for (std::size_t i = 0; i < 8; ++i)
          table[load<std::uint16_t>(&form[lesser(first + i, form.size() - 2)])] = 1;
      }
    }
    const std::string_view sticky = ties.sticky_token;
    for (std::size_t right = 0; right < 256; ++right) {
      if (right == ' ') continue;
      if (!sticky.empty()) bytes[right << 8 | byte_of(sticky.back())] = 1;
      if (ties.unknown_runs || (!sticky.empty() && right == byte_of(sticky.front()))) {
        std::fill_n(&bytes[right << 8], 256, std::uint8_t{1});
      }
    }
    return bytes;
  }

  TOKLOAD_NOINLINE static Buffer<std::uint64_t> make_wide(const Strings& forms, Ties ties,
                                                          const ByteSet& leads) {
    const auto non_ascii = [](char byte) { return byte_of(byte) >= 0x80; };
    if (ties.unknown_runs || ties.partial_characters ||
        std::any_of(ties.sticky_token.begin(), ties.sticky_token.end(), non_ascii)) {
      return {1, ~std::uint64_t{0}};
    }
    Buffer<std::uint64_t> wide(forms.size() / 8 + 1024, 0);
    // Pairs that lie across two neighbouring tokens get in too, which is only cautious.
    const std::string_view all(forms.bytes.data(), forms.offsets[forms.size()]);
    for (std::size_t at = 0; (at = simd::find(all, at, leads)) < all.size(); at += 3) {
      for (; at + 6 <= all.size() && is_wide(all[at + 3]); at += 3) {
        const std::size_t bit = wide_bit(&all[at], wide.size());
        wide[bit / 64] |= std::uint64_t{1} << bit % 64;
      }
    }
    return wide;
  }

  Table<std::uint8_t> bytes_;  ///< By two bytes read as one number: 1 if a token may join them.
  Table<std::uint64_t> wide_;
  ByteSet letters_, wide_leads_;
  bool cuts_wide_;
};

}  // namespace tokload::TOKLOAD_DETAIL
