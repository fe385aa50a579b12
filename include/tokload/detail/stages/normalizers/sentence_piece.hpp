#pragma once

#include <array>
#include <optional>
#include <utility>

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/charsmap.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/support/lazy.hpp"
#include "tokload/detail/support/trie.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Reads the text as `sentencepiece` does, in units: the longest verbatim piece, or else the
/// longest rule, or else one character. Only the units that may change are visited.
class SentencePiece final : public Normalizer {
 public:
  SentencePiece(const spec::SentencePieceNormalizer& options, Charsmap map)
      : map_(std::move(map)),
        starts_(map_, RuleStarts::Of::AllRules),
        adds_prefix_(options.add_dummy_prefix && !options.whitespace_as_suffix),
        adds_suffix_(options.add_dummy_prefix && options.whitespace_as_suffix),
        squeezes_(options.remove_extra_whitespaces),
        strips_marks_(options.spaces_get_escaped) {
    filter_.bytes = starts_.leads();
    if (squeezes_) {
      filter_.first = filter_.last = ' ';
      filter_.distance = 1;
    }
    if (!map_.empty()) watch_ascii_rules();
    if (rewrites() && !options.verbatim.empty()) watch_verbatim(options.verbatim);
    if (squeezes_) find_plain_spaces();
  }

  Status apply(Rewriter& text, bool continues) const override {
    const std::string_view input = text.input().bytes;
    std::size_t begin = 0;
    if (squeezes_ && !continues) {
      begin = leading_spaces(input);
      text.remove(0, begin);
      if (begin == input.size()) return {};
    }
    if (adds_prefix_ && !continues) {
      text.remove(begin, begin);
      text.write(" ", begin);
    }
    if (rewrites()) TOKLOAD_TRY(rewrite(text, begin, squeezes_ && !continues));
    if (squeezes_ || adds_suffix_ || text.tracks_origins()) finish(text);
    return {};
  }

  /// Rules and verbatim pieces can be of any length. So a character may only start rules, none of
  /// which `next` continues, and be in no piece that would change its fate or take in `next`.
  [[nodiscard]] bool is_tied(std::string_view text, std::string_view next) const override {
    const ByteSet& later =
        later_bytes_.get([this] { return map_.empty() ? ByteSet() : map_.later_bytes(); });
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      const std::string_view one = text.substr(at, size = utf8::char_size(text[at]));
      Charsmap::Node node = map_.root();
      for (const char byte : one) node = map_.child(node, byte_of(byte));
      const auto goes_on = [&](char byte) {
        return static_cast<bool>(map_.child(node, byte_of(byte)));
      };
      if (later.contains(byte_of(one[0])) || std::any_of(next.begin(), next.end(), goes_on))
        return true;
      for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
        if (pieces_[piece].find(one) == one.npos) continue;
        if (node.ends_rule || pieces_[piece].find_first_of(next) != one.npos) return true;
      }
    }
    return false;
  }

 private:
  using Rule = Charsmap::Rule;

  [[nodiscard]] bool rewrites() const { return squeezes_ || !map_.empty(); }

  /// Most ASCII letters start rules, but only with an accent next: those are found by the accent.
  TOKLOAD_COLD void watch_ascii_rules() {
    for (std::uint8_t first = 1; first < 0x80; ++first) {
      const Charsmap::Node node = map_.child(map_.root(), first);
      if (node.ends_rule) filter_.bytes.add(first);
      for (std::uint8_t second = 1; node && second <= 0xF4; ++second) {
        if (second == 0x80) second = 0xC2;
        if (!map_.child(node, second)) continue;
        filter_.bytes.add(second < 0x80 ? first : second);
        if (second >= 0x80) after_ascii_.add(second);
      }
    }
  }

  TOKLOAD_COLD void watch_verbatim(const std::vector<std::string>& pieces) {
    StringsBuilder strings;
    for (const std::string& piece : pieces) {
      if (piece.empty()) continue;
      strings.push_back(piece);
      filter_.bytes.add(byte_of(piece[0]));
      starts_.add(utf8::decode(piece.data()).code);
    }
    pieces_ = std::move(strings).finish();
    verbatim_.emplace(pieces_, [](std::size_t) { return true; });
  }

  TOKLOAD_COLD void find_plain_spaces() {
    for (const char byte : {' ', '\t', '\n', '\r'}) {
      const bool has_rules = static_cast<bool>(map_.child(map_.root(), byte_of(byte)));
      if (has_rules ? map_.sole_replacement(byte) != ' ' : byte != ' ') continue;
      Trie::Node node = verbatim_ ? verbatim_->root() : Trie::Node{};
      plain_spaces_[byte_of(byte)] = !verbatim_ || !verbatim_->step(node, byte);
    }
  }

  /// The verbatim piece, the rule or the space that `rest` starts with, if any.
  [[nodiscard]] Rule match(std::string_view rest) const {
    if (const std::size_t size = verbatim_ ? verbatim_->longest(rest).size : 0; size != 0) {
      return Rule{size, rest.substr(0, size)};
    }
    if (rest[0] == ' ' && map_.longest(rest).size == 0) return {1, " "};
    return map_.longest(rest);
  }

  [[nodiscard]] std::size_t leading_spaces(std::string_view input) const {
    std::size_t at = 0;
    while (at < input.size()) {
      const Rule rule = match(input.substr(at));
      if (rule.replacement != " ") break;
      at += rule.size;
    }
    return at;
  }

  /// Whether a rule takes in the character at `at` with an ASCII one before it.
  [[nodiscard]] bool ends_ascii_rule(std::string_view input, std::size_t at) const {
    if (!after_ascii_.contains(byte_of(input[at])) || byte_of(input[at - 1]) >= 0x80) return false;
    return map_.longest(input.substr(at - 1)).size > 1;
  }

  /// Rewrites from `done` on. While `drops_spaces`, the output is empty or ends in a space.
  TOKLOAD_NOINLINE Status rewrite(Rewriter& text, std::size_t done, bool drops_spaces) const {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    candidates.skip_to(done);
    for (std::size_t at = done; done < input.size();) {
      if (drops_spaces && input[done] == ' ') {
        at = done;
      } else if (!candidates.next(at)) {
        break;
      } else if (at > done && ends_ascii_rule(input, at)) {
        --at;
      } else if (!starts_.contains(utf8::decode(&input[at]).code)) {
        continue;
      }

      std::size_t size = 0;
      std::string_view replacement = " ";
      while (at + size < input.size() && plain_spaces_[byte_of(input[at + size])]) ++size;
      if (size == 0) {
        const Rule rule = match(input.substr(at));
        if (rule.size == 0) continue;
        if (rule.size == Charsmap::kEndless) return Charsmap::rule_too_long();
        size = rule.size;
        replacement = rule.replacement;
      }

      if (at > done) drops_spaces = squeezes_ && input[at - 1] == ' ';
      while (drops_spaces && !replacement.empty() && replacement[0] == ' ') {
        replacement.remove_prefix(1);
      }
      if (!replacement.empty()) drops_spaces = squeezes_ && replacement.back() == ' ';
      done = at + size;
      candidates.skip_to(done);
      text.remove(at, done);
      text.write(replacement, at);
      if (text.size() > most_grown(text.input().size())) return normalized_text_too_long();
    }
    return {};
  }

  /// Drops trailing spaces and adds the suffix. Each character's origin is then made to end where
  /// the next one's begins, as `sentencepiece` keeps only beginnings.
  void finish(Rewriter& text) const {
    TextBuffer& output = text.flush();
    std::string_view kept = view(output.bytes);
    while (squeezes_ &&
           (ends_with(kept, " ") || (strips_marks_ && ends_with(kept, utf8::kSpaceMark)))) {
      kept.remove_suffix(kept.back() == ' ' ? 1 : utf8::kSpaceMark.size());
    }
    std::uint32_t end = 0;
    if (text.tracks_origins()) {
      end = kept.size() < output.origins.size() ? output.origins[kept.size()].begin
                                                : text.input().origin(text.input().size() - 1).end;
      output.origins.resize(kept.size());
    }
    output.bytes.resize(kept.size());
    if (adds_suffix_) text.write(" ", Range{end, end});
    for (std::size_t at = output.origins.size(); at-- > 0;) {
      output.origins[at].end = end;
      if (!utf8::is_continuation(output.bytes[at])) end = output.origins[at].begin;
    }
  }

  Charsmap map_;
  RuleStarts starts_;
  Filter filter_;
  ByteSet after_ascii_;  ///< Lead bytes that are second in a rule that starts with ASCII.
  Lazy<ByteSet> later_bytes_;
  Strings pieces_;  ///< The verbatim ones.
  std::optional<Trie> verbatim_;
  bool adds_prefix_, adds_suffix_, squeezes_, strips_marks_;
  /// Bytes that always become one space, so that a run of them is squeezed at a stroke.
  std::array<bool, 256> plain_spaces_{};
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
