#pragma once

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/normalizers/ascii_map.hpp"
#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/stages/normalizers/scratch.hpp"
#include "tokload/detail/stages/normalizers/unicode_form.hpp"
#include "tokload/detail/support/thread_state.hpp"
#include "tokload/detail/unicode/normalization.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Cleans, pads Chinese characters with spaces, decomposes, drops accents and lowercases. All five
/// are done to one character at a time: the marks that NFD would reorder are nearly all dropped.
class BertNormalizer final : public Normalizer {
 public:
  BertNormalizer(const spec::BertNormalizer& options, Edition edition) : edition_(edition) {
    if (options.clean_text) steps_ |= unicode::kBertControl | unicode::kBertSpace;
    if (options.handle_chinese_chars) steps_ |= unicode::kBertChinese;
    if (options.strip_accents) steps_ |= kDecomposing | unicode::kBertAccent;
    if (options.lowercase) steps_ |= unicode::kHasLowercase;
    if (options.clean_text) ascii_.add("\t\n\r", "   ");
    if (options.lowercase) ascii_.add_lowercase();
    filter_.bytes = unicode::lead_bytes(steps_);
    for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
      if ((unicode::flags_of(byte) & steps_ & unicode::kBertControl) != 0) filter_.bytes.add(byte);
    }
  }

  Status apply(Rewriter& text, bool continues) const override {
    if (!rewrite(text, steps_)) return apply_in_stages(text, continues);
    ascii_.apply(text.flush().bytes);
    return {};
  }

  [[nodiscard]] bool is_tied(std::string_view text, std::string_view next) const override {
    return nfd_.is_tied(text, next);
  }

 private:
  static constexpr unicode::Flags kDecomposing = unicode::kNotNfd | unicode::kBertKeepsMark;
  static constexpr unicode::Flags kAfterNfd = unicode::kBertAccent | unicode::kHasLowercase;

  /// Does what the flags in `steps` call for, but for what `ascii_` does. Gives up at a mark whose
  /// place depends on its neighbours.
  TOKLOAD_NOINLINE bool rewrite(Rewriter& text, unicode::Flags steps) const {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    for (std::size_t at = 0; candidates.next(at);) {
      const utf8::Char next = utf8::decode(&input[at]);
      const unicode::Flags flags = unicode::flags_of(next.code, edition_) & steps;
      if (flags == 0) continue;
      if ((flags & unicode::kBertKeepsMark) != 0) return false;
      text.remove(at, at + next.size);
      if (flags == unicode::kBertChinese && next.size == 3) {
        const std::size_t end = pad_run(input, at, steps, text.output().bytes);
        if (text.tracks_origins()) add_origins_of_run(text.input(), at, text.output());
        text.remove_up_to(end);
        candidates.skip_to(end);
      } else if ((flags & (unicode::kBertControl | unicode::kBertAccent)) == 0) {
        write_char(text, at, next.code, flags, steps);
      }
    }
    return true;
  }

  /// Writes a run of three-byte characters that need at most padding, and returns its end. Telling
  /// ideographs from kana and punctuation takes no branch.
  std::size_t pad_run(std::string_view input, std::size_t at, unicode::Flags steps,
                      Buffer<char>& out) const {
    char* to = out.room(2 * (input.size() - at));
    for (; at < input.size() && (byte_of(input[at]) & 0xF0) == 0xE0; at += 3) {
      const unicode::Flags flags =
          unicode::flags_of(utf8::decode(&input[at]).code, edition_) & steps;
      if ((flags & ~unicode::kBertChinese) != 0) break;
      const std::size_t padding = flags / unicode::kBertChinese;
      store(to, in_each_byte(' '));
      std::memcpy(to + padding, &input[at], 3);
      to += 3 + 2 * padding;
    }
    out.set_end(to);
    return at;
  }

  static void add_origins_of_run(const Text& input, std::size_t at, TextBuffer& out) {
    std::size_t done = out.origins.size();
    out.origins.resize(out.bytes.size());
    for (; done < out.bytes.size(); at += 3) {
      std::fill_n(&out.origins[done], 5, input.origin(at));  // Two may go into the padding.
      done += out.bytes[done] == ' ' ? 5U : 3U;
    }
  }

  void write_char(Rewriter& text, std::size_t at, char32_t code, unicode::Flags flags,
                  unicode::Flags steps) const {
    if ((flags & unicode::kBertSpace) != 0) return text.write(" ", at);
    unicode::Spelling room;
    const std::string_view parts =
        (flags & unicode::kNotNfd) != 0
            ? unicode::decompose(code, /*compatibly=*/false, edition_, room)
            : std::string_view(room, utf8::encode(code, room));
    if ((flags & unicode::kBertChinese) != 0) text.write(" ", at);
    for (std::size_t done = 0; done < parts.size();) {
      const utf8::Char part = utf8::decode(&parts[done]);
      const unicode::Flags part_flags = unicode::flags_of(part.code, edition_) & steps & kAfterNfd;
      if (part_flags == 0) text.write(parts.substr(done, part.size), at);
      if (part_flags == unicode::kHasLowercase) text.write(unicode::lowercase(part.code), at);
      done += part.size;
    }
    if ((flags & unicode::kBertChinese) != 0) text.write(" ", at);
  }

  /// With a real NFD in the middle.
  TOKLOAD_COLD Status apply_in_stages(Rewriter& text, bool continues) const {
    const Borrowed<TextCopies> copies;
    auto& [cleaned, decomposed] = *copies;
    Rewriter cleaning(text.input(), cleaned, text.tracks_origins());
    rewrite(cleaning, steps_ & static_cast<unicode::Flags>(~(kDecomposing | kAfterNfd)));
    Rewriter decomposing(cleaning.finish(), decomposed, text.tracks_origins());
    TOKLOAD_TRY(nfd_.apply(decomposing, continues));
    text.restart(decomposing.finish());
    rewrite(text, steps_ & kAfterNfd);
    ascii_.apply(text.flush().bytes);
    return {};
  }

  Edition edition_;
  unicode::Flags steps_ = 0;
  Filter filter_;
  AsciiMap ascii_;
  UnicodeForm nfd_{spec::UnicodeForm::Nfd, edition_};
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
