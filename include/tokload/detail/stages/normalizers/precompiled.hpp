#pragma once

#include <utility>

#include "tokload/detail/stages/normalizers/ascii_map.hpp"
#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/charsmap.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/stages/normalizers/scratch.hpp"
#include "tokload/detail/unicode/graphemes.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// A charsmap as `tokenizers` applies it: a grapheme under 6 bytes is replaced whole by the
/// shortest rule that it starts with, and failing that each character is looked up alone. So
/// graphemes matter only beside the few characters that join their neighbours.
class Precompiled final : public Normalizer {
 public:
  explicit Precompiled(Charsmap map)
      : map_(std::move(map)), starts_(map_, RuleStarts::Of::SingleCharacters) {
    const std::string_view replacements = map_.replacements();
    const ByteSet joining = unicode::lead_bytes(unicode::kJoinsGrapheme);
    for (std::uint8_t byte = 1; byte <= 0xF4; ++byte) {
      // A line end or a tab is a grapheme of its own, so one pass over the output can map them
      // all, unless rules put some there.
      if (const char c = static_cast<char>(byte); c == '\n' || c == '\t') {
        const char replacement = map_.sole_replacement(c);
        if (replacement != 0 && replacements.find(c) == replacements.npos) {
          controls_.add({&c, 1}, {&replacement, 1});
          continue;
        }
      }
      const Charsmap::Node node = map_.child(map_.root(), byte);
      const bool starts_rule =
          byte < 0x80 ? node.ends_rule || (node && byte == '\r') : starts_.leads().contains(byte);
      if (starts_rule || joining.contains(byte)) filter_.bytes.add(byte);
    }
  }

  Status apply(Rewriter& text, bool /*continues*/) const override {
    if (!text.tracks_origins()) return rewrite(text);
    std::size_t deleted = 0;
    while (const std::size_t more = deleted_at(text.input().bytes, deleted)) deleted += more;
    if (deleted == 0) return rewrite(text);

    // The reference loses count of what it deletes before its first output, so every later
    // character gets the origin of the one that many characters earlier.
    const Text input = text.input();
    const Borrowed<RangeList> borrowed;
    Buffer<Range>& origins = *borrowed;
    origins.assign(input.size(), input.origin(0));
    for (std::size_t at = deleted, source = 0; at < input.size();) {
      const std::size_t size = utf8::char_size(input.bytes[at]);
      std::fill_n(&origins[at], size, input.origin(source));
      at += size;
      source += utf8::char_size(input.bytes[source]);
    }
    text.restart({input.bytes, origins.data(), input.base});
    return rewrite(text);
  }

  /// The classes that are left out join only graphemes that are too long to be looked up whole.
  [[nodiscard]] bool is_tied(std::string_view text, std::string_view /*next*/) const override {
    using G = unicode::Grapheme;
    const G kind = unicode::traits_of(utf8::decode(text.data()).code).grapheme;
    return kind != G::Other && kind != G::Lv && kind != G::Lvt && kind != G::Consonant;
  }

 private:
  static constexpr std::size_t kLongestWhole = 5;

  static bool joins(char32_t code) {
    return (unicode::flags_of(code) & unicode::kJoinsGrapheme) != 0;
  }

  TOKLOAD_NOINLINE Status rewrite(Rewriter& text) const {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    std::size_t done = 0;
    for (std::size_t at = 0; candidates.next(at);) {
      const utf8::Char next = utf8::decode(&input[at]);
      if (!starts_.contains(next.code) && !joins(next.code)) continue;

      Charsmap::Rule rule;
      if (at > done && joins(next.code)) {
        const std::size_t previous = utf8::char_start(input, at - 1);
        if (at + next.size - previous <= kLongestWhole) rule = rule_for_cluster(input, previous);
        if (rule.size != 0) at = previous;
      }
      if (rule.size == 0) rule = rule_at(input, at);
      if (rule.size == 0) continue;

      done = at + rule.size;
      candidates.skip_to(done);
      if (text.tracks_origins()) {
        replace_with_origins(text, at, done, rule.replacement);
      } else {
        text.remove(at, done);
        text.write(rule.replacement, at);
      }
      if (text.size() > most_grown(text.input().size())) return normalized_text_too_long();
    }
    controls_.apply(text.flush().bytes);
    return {};
  }

  /// The rule for a short grapheme of several characters, if one starts at `at`.
  [[nodiscard]] TOKLOAD_NOINLINE Charsmap::Rule rule_for_cluster(std::string_view input,
                                                                 std::size_t at) const {
    const std::size_t second = at + utf8::char_size(input[at]);
    std::size_t end = second;
    while (!unicode::is_grapheme_boundary(input, end)) {
      end += utf8::char_size(input[end]);
      if (end - at > kLongestWhole) return {};
    }
    if (end == second || !unicode::is_grapheme_boundary(input, at)) return {};
    return rule_for(input.substr(at, end - at));
  }

  [[nodiscard]] Charsmap::Rule rule_for(std::string_view whole) const {
    Charsmap::Rule rule = map_.shortest(whole);
    if (rule.size != 0) rule.size = whole.size();
    return rule;
  }

  /// The rule for the grapheme or the character at `at`.
  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Charsmap::Rule rule_at(std::string_view input,
                                                             std::size_t at) const {
    const utf8::Char first = utf8::decode(&input[at]);
    const std::size_t second = at + first.size;
    if (second < input.size() && first.size + utf8::char_size(input[second]) <= kLongestWhole &&
        (first.code == '\r' || joins(first.code) || joins(utf8::decode(&input[second]).code))) {
      if (const Charsmap::Rule rule = rule_for_cluster(input, at); rule.size != 0) return rule;
    }
    return rule_for({&input[at], first.size});
  }

  /// The size of what a rule deletes at `at`, or 0.
  [[nodiscard]] TOKLOAD_NOINLINE std::size_t deleted_at(std::string_view input,
                                                        std::size_t at) const {
    const Charsmap::Rule rule = at < input.size() ? rule_at(input, at) : Charsmap::Rule();
    return rule.replacement.empty() ? rule.size : 0;
  }

  /// Characters take the origins of those they replace, in turn, and any extra ones share the
  /// last; but the last extra one takes the origin of a deleted character that follows.
  TOKLOAD_NOINLINE void replace_with_origins(Rewriter& text, std::size_t at, std::size_t end,
                                             std::string_view replacement) const {
    const std::string_view input = text.input().bytes;
    text.remove(at, end);
    while (!replacement.empty()) {
      const std::string_view next = replacement.substr(0, utf8::char_size(replacement[0]));
      replacement.remove_prefix(next.size());
      if (at < end) {
        text.write(next, at);
        at += utf8::char_size(input[at]);
      } else {
        text.write(next, replacement.empty() && deleted_at(input, end) != 0 ? end : end - 1);
      }
    }
  }

  Charsmap map_;
  RuleStarts starts_;
  Filter filter_;
  AsciiMap controls_;
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
