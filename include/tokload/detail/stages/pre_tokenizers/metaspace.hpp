#pragma once

#include <string>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/pre_tokenizers/pre_tokenizer.hpp"
#include "tokload/detail/support/cut_words.hpp"
#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/unicode/edition.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Turns each `source` into `mark`, starts pieces with a mark, and cuts before marks. ByteLevel's
/// prefix space is this too.
class Metaspace final : public PreTokenizer {
 public:
  struct Options {
    std::string source;  ///< One character, or none.
    std::string mark;
    spec::Metaspace::Prepend prepend;
    bool split;
    /// The stage before dropped the spaces, and the mark is a space.
    bool follows_whitespace_split;
    Edition edition = Edition::Tokenizers0;
  };

  explicit Metaspace(Options options) : options_(std::move(options)) {
    if (options_.source == options_.mark) options_.source.clear();
  }

  Status split(Pieces& pieces, Buffer<Range>& out) const override {
    const bool holds_marks = mark(pieces, out);
    if (!options_.split || !holds_marks) return {};
    pieces.ranges.swap(out);
    out.clear();
    simd::run<Metaspace>(options_.mark, pieces, out);
    return {};
  }

  /// Cuts before each mark.
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(std::string_view mark, const Pieces& pieces,
                                        Buffer<Range>& out) {
    const char* const text = pieces.text.bytes.data();
    for (const Range piece : pieces.ranges) {
      std::uint32_t start = piece.begin;
      for (std::uint32_t base = start + 1; base < piece.end; base += simd::kBlock) {
        std::uint64_t marks = low_bits(piece.end - base);
        for (std::size_t i = 0; i < mark.size(); ++i)
          marks &= Block(text + base + i).equal(byte_of(mark[i]));
        if (marks != 0) cut_words<Block>(out, start, base, marks);
      }
      out.push_back({start, piece.end});
    }
  }

 private:
  using Prepend = spec::Metaspace::Prepend;

  /// Returns whether a piece may now have a mark after its start.
  bool mark(Pieces& pieces, Buffer<Range>& out) const {
    const std::string_view text = pieces.text.bytes, mark = options_.mark;
    const std::size_t source_size = options_.source.size();
    const bool borrows = options_.follows_whitespace_split && options_.prepend == Prepend::Always &&
                         !pieces.tracks_origins;
    Rewriter marked = pieces.rewrite();
    std::size_t source = next_source(text, 0);
    const bool holds_marks = !options_.follows_whitespace_split || source != std::string_view::npos;
    std::uint32_t shift = 0;  // How far the output is ahead of the input, modulo 2^32.
    Range* next = out.room(pieces.ranges.size());
    for (const Range piece : pieces.ranges) {
      // The space that was dropped before a word can serve as its mark, which spares a copy.
      if (borrows && piece.end <= source && piece.begin != 0 && text[piece.begin - 1] == ' ') {
        *next++ = {piece.begin - 1 + shift, piece.end + shift};
        continue;
      }
      if (source < piece.begin) source = next_source(text, piece.begin);
      next->begin = piece.begin + shift;
      if (source != piece.begin && needs_mark(pieces, piece)) {
        marked.remove(piece.begin, piece.begin);
        marked.write(mark, piece.begin);
        shift += to_u32(mark.size());
      }
      for (; source < piece.end; source = next_source(text, source + source_size)) {
        marked.remove(source, source + source_size);
        marked.write(mark, source);
        shift += to_u32(mark.size() - source_size);
      }
      (next++)->end = piece.end + shift;
    }
    out.set_end(next);
    pieces.text = marked.finish();
    return holds_marks;
  }

  [[nodiscard]] bool needs_mark(const Pieces& pieces, Range piece) const {
    if (options_.prepend == Prepend::Never || (pieces.continues && piece.begin == 0)) return false;
    if (starts_with(pieces.text[piece], options_.mark)) return false;
    if (options_.prepend == Prepend::Always) return true;
    if (pieces.continues) return false;
    // To `tokenizers` 0.23, a piece is not the first if a normalizer took text from before it.
    return options_.edition == Edition::Tokenizers0 ? pieces.text.origin(piece.begin).begin == 0
                                                    : pieces.opens_input && piece.begin == 0;
  }

  [[nodiscard]] std::size_t next_source(std::string_view text, std::size_t from) const {
    return options_.source.empty() ? std::string_view::npos : text.find(options_.source, from);
  }

  Options options_;
};

}  // namespace tokload::TOKLOAD_DETAIL
