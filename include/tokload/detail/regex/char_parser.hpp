// The part of a pattern's syntax that stands for single characters: escapes and classes.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/unicode/case_folding.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL::regex {

enum class Syntax : std::uint8_t {
  Oniguruma,  ///< As `tokenizers` uses it.
  Tiktoken,   ///< That of Rust's fancy-regex.
  /// What fancy-regex makes of Oniguruma's: its own syntax, but for counts, anchors and words.
  FancyOniguruma,
};

/// The first error is kept and ends the input, so callers need not check after each step.
class CharParser {
 protected:
  CharParser(std::string_view pattern, Syntax syntax)
      : rest_(pattern),
        is_oniguruma_(syntax == Syntax::Oniguruma),
        is_like_oniguruma_(syntax != Syntax::Tiktoken) {}

  [[nodiscard]] bool next_is_one_of(std::string_view chars) const {
    return !rest_.empty() && chars.find(rest_[0]) != std::string_view::npos;
  }
  TOKLOAD_NOINLINE bool take(std::string_view text) {
    if (!starts_with(rest_, text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  char32_t take_char() {
    if (rest_.empty()) return malformed("the pattern ends too early"), 0;
    const utf8::Char next = utf8::decode_checked(rest_);
    if (next.code == utf8::kInvalid) return malformed("the pattern is not valid UTF-8"), 0;
    rest_.remove_prefix(next.size);
    return next.code;
  }
  /// What comes before the next `closer`, which is taken too.
  TOKLOAD_COLD std::string_view take_until(std::string_view closer) {
    const std::string_view text = rest_.substr(0, rest_.find(closer));
    rest_.remove_prefix(text.size());
    if (!take(closer)) refuse(ErrorCode::Malformed, {"a closing ", closer, " is missing"});
    return text;
  }
  /// Takes up to `most` digits. Values past the last code point saturate.
  std::optional<std::uint32_t> take_number(std::uint32_t base, std::size_t most) {
    std::optional<std::uint32_t> number;
    for (; most > 0 && !rest_.empty(); --most, rest_.remove_prefix(1)) {
      const std::uint32_t byte = byte_of(rest_[0]);
      const std::uint32_t digit = byte <= '9' ? byte - '0' : byte < 'A' ? base : (byte | 32) - 87;
      if (digit >= base) break;
      number = std::min<std::uint32_t>(number.value_or(0) * base + digit, utf8::kLastCode + 1);
    }
    return number;
  }

  TOKLOAD_NOINLINE void refuse(ErrorCode code, std::initializer_list<MessagePart> parts) {
    if (status_) status_ = fail(code, parts);
    rest_ = {};
  }
  void malformed(std::string_view why) { refuse(ErrorCode::Malformed, {why}); }
  void unsupported(std::string_view what, std::string_view spelling) {
    refuse(ErrorCode::Unsupported, {what, " ", quote(spelling), " is not supported"});
  }
  TOKLOAD_COLD void check_depth(std::size_t depth) {
    if (depth <= limits::kNesting) return;
    refuse(ErrorCode::LimitExceeded, {"nesting is deeper than ", limits::kNesting});
  }
  /// Counts towards the limit on expansion, which bounds both time and memory.
  void spend(std::size_t ranges) {
    if ((spent_ += ranges) <= limits::kPatternRanges) return;
    refuse(ErrorCode::LimitExceeded, {"classes have over ", limits::kPatternRanges, " ranges"});
  }

  /// Outside brackets, Oniguruma takes six superscripts and fractions of Latin-1 for letters.
  CharSet word_chars(bool in_class) {
    if (!is_like_oniguruma_) return unicode::word_chars();
    return property("word") |
           CharSet::of(in_class ? "" : "\xC2\xB2\xC2\xB3\xC2\xB9\xC2\xBC\xC2\xBD\xC2\xBE");
  }

  /// After a backslash: a class such as \s or \p{L}, if one is next.
  TOKLOAD_COLD std::optional<CharSet> take_class_escape(bool in_class) {
    if (!next_is_one_of("dDsSwWhHpP")) return std::nullopt;
    const char letter = static_cast<char>(rest_[0] | 32);
    const bool has_braces = starts_with(rest_.substr(1), "{");
    if (letter == 'p' && is_oniguruma_ && !has_braces) return std::nullopt;
    bool negated = take_char() < 'a';

    CharSet set;
    if (letter == 'p') {
      std::string_view name = rest_.substr(0, 1);
      take_char();
      if (has_braces) {
        negated ^= take("^");
        name = take_until("}");
      }
      set = property(name);
      if (!in_class && set.contains(U'_') && set == property("word"))
        set = is_oniguruma_ ? word_chars(in_class) : unicode::word_chars();
      if (!is_oniguruma_ && ignores_case_) set = with_all_cases(set);
    } else if (letter == 'w') {
      set = word_chars(in_class);
    } else {
      set = property(letter == 'd' ? "digit" : letter == 's' ? "space" : "xdigit");
    }
    spend(set.ranges().size());
    return negated ? ~set : std::move(set);
  }

  /// After a backslash: one character.
  TOKLOAD_COLD char32_t take_char_escape() {
    constexpr std::string_view kLetters = "abefnrtv", kControls = "\a\b\x1B\f\n\r\t\v";
    if (next_is_one_of(kLetters)) {
      return byte_of(kControls[kLetters.find(static_cast<char>(take_char()))]);
    }
    if (next_is_one_of("cCM")) return unsupported("the control escape", rest_.substr(0, 3)), 0;
    if (next_is_one_of("01234567")) return take_bytes(8, 3);
    if (take("x{") || (!is_oniguruma_ && (take("u{") || take("U{")))) return take_code(16, 0);
    if (take("o{")) return take_code(8, 0);
    if (take("x")) return is_oniguruma_ ? take_bytes(16, 2) : take_code(16, 2);
    if (take("u")) return take_code(16, 4);
    if (!is_oniguruma_ && take("U")) return take_code(16, 8);
    return take_char();
  }

  /// After "[". Returns the members, and whether they are negated: cases are folded before that.
  TOKLOAD_COLD std::pair<CharSet, bool> take_class(std::size_t depth) {
    check_depth(depth);
    const bool negated = take("^");
    CharSet set = take_union(depth, true);
    while (take("&&")) {
      set = set & take_union(depth, false);
      spend(set.ranges().size());
    }
    if (!take("]")) malformed("a closing ] is missing");
    return {std::move(set), negated};
  }

  CharSet with_all_cases(const CharSet& set) {
    spend(std::size(unicode::kCaseSteps));
    return unicode::with_all_cases(set);
  }

  std::string_view rest_;
  Status status_;
  bool is_oniguruma_;
  bool is_like_oniguruma_;  ///< True for FancyOniguruma as well.
  bool ignores_case_ = false;

 private:
  TOKLOAD_COLD CharSet property(std::string_view name) {
    for (const auto& [known, set] : properties_) {
      if (known == name) return set;
    }
    std::optional<CharSet> set = unicode::property(name);
    if (!set) return unsupported("the property", name), CharSet();
    return properties_.emplace_back(name, *std::move(set)).second;
  }

  /// A code point of exactly `digits` digits, or if that is 0, of all up to a closing brace.
  char32_t take_code(std::uint32_t base, std::size_t digits) {
    const std::size_t before = rest_.size();
    const std::uint32_t code =
        take_number(base, digits == 0 ? 11 : digits).value_or(utf8::kInvalid);
    const bool is_whole = digits == 0 ? take("}") : before - rest_.size() == digits;
    if (!is_whole || code > utf8::kLastCode) return malformed("an escape is not a code point"), 0;
    return code;
  }

  /// Oniguruma's \xHH and \OOO are bytes, of which several spell a character that is not ASCII.
  TOKLOAD_COLD char32_t take_bytes(std::uint32_t base, std::size_t digits) {
    std::string bytes;
    do {
      const std::uint32_t byte = take_number(base, digits).value_or(0x100);
      bytes += static_cast<char>(std::min(byte, 0xFFU));
    } while (bytes.size() < utf8::char_size(bytes[0]) && take(base == 16 ? "\\x" : "\\"));
    const char32_t code = utf8::decode_checked(bytes).code;
    if (code == utf8::kInvalid) return malformed("escaped bytes are not valid UTF-8"), 0;
    return code;
  }

  /// In a class: a nested, POSIX or escaped class, if one is next.
  TOKLOAD_COLD std::optional<CharSet> take_inner_class(std::size_t depth) {
    const std::string_view start = rest_;
    if (take("[:")) {
      const bool negated = take("^");
      const std::string_view name = rest_.substr(0, rest_.find_first_of(":]"));
      rest_.remove_prefix(name.size());
      if (!name.empty() && take(":]")) {
        CharSet set = property(name == "punct" ? "posixpunct" : name);
        if (!is_oniguruma_) set = set & CharSet(0, 0x7F);
        return negated ? ~set : std::move(set);
      }
      rest_ = start;
    }
    if (take("[")) {
      const auto [set, negated] = take_class(depth + 1);
      return negated ? ~set : set;
    }
    if (take("\\")) {
      if (auto set = take_class_escape(true)) return set;
      rest_ = start;
    }
    return std::nullopt;
  }

  /// The items of a class up to its end or to "&&".
  TOKLOAD_COLD CharSet take_union(std::size_t depth, bool is_first) {
    const auto at_end = [this] { return starts_with(rest_, "]") || starts_with(rest_, "&&"); };
    const auto take_dash = [&] {
      const std::string_view start = rest_;
      if (take("-") && !at_end()) return true;
      rest_ = start;
      return false;
    };
    CharSet classes;
    std::vector<CharRange> ranges;
    for (bool bracket_is_literal = is_first && starts_with(rest_, "]");
         !rest_.empty() && (bracket_is_literal || !at_end()); bracket_is_literal = false) {
      if (!is_oniguruma_ && (starts_with(rest_, "--") || starts_with(rest_, "~~"))) {
        unsupported("the class operator", rest_.substr(0, 2));
      } else if (std::optional<CharSet> inner = take_inner_class(depth)) {
        classes = classes.empty() ? *std::move(inner) : classes | *inner;
        spend(classes.ranges().size());
        if (is_oniguruma_ && take_dash()) malformed("a range starts with a class");
      } else {
        const char32_t first = take("\\") ? take_char_escape() : take_char();
        char32_t last = first;
        if (!(!is_oniguruma_ && starts_with(rest_, "--")) && take_dash()) {
          if (take_inner_class(depth)) malformed("a range ends with a class");
          last = take("\\") ? take_char_escape() : take_char();
          if (last < first) malformed("a range ends before it starts");
        }
        ranges.push_back({first, std::max(first, last)});
      }
    }
    if (ranges.empty()) return classes;
    return classes | CharSet::of(std::move(ranges));
  }

  std::vector<std::pair<std::string_view, CharSet>> properties_;
  std::size_t spent_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL::regex
