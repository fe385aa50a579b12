// Characters as Python's str sees them. Text may be any bytes: ill-formed ones are passed along.
#pragma once

#include <algorithm>
#include <iterator>

#include "tokload/detail/chat/jinja/matching.hpp"
#include "tokload/detail/unicode/properties.hpp"
#include "tokload/detail/unicode/python_data.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

enum CharClass : std::uint32_t {
  kPrintable = 1,
  kAlpha = 2,
  kDigit = 4,
  kAlphanumeric = 8,
  kUpper = 16,
  kLower = 32,
  kDecimal = 64,
  kNumeric = 128,
  kCased = kUpper | kLower,
};

/// Whether `code` is in any of `classes`.
TOKLOAD_NOINLINE inline bool is_in_class(char32_t code, std::uint32_t classes) {
  const auto& runs = unicode::kPythonClassRuns;
  const std::uint32_t key = std::uint32_t{code} << 8 | 0xFF;
  return (std::upper_bound(std::begin(runs), std::end(runs), key)[-1] & classes) != 0;
}

constexpr bool is_space(char32_t code) {
  return unicode::is_white_space(code) || (code >= 0x1C && code <= 0x1F);
}

/// The character at `at`, which is inside `text`.
inline utf8::Char char_at(std::string_view text, std::size_t at) {
  return utf8::decode_checked(text.substr(at));
}

/// The character that ends at `end`, which is not 0.
inline utf8::Char char_before(std::string_view text, std::size_t end) {
  std::size_t start = end - 1;
  while (start > 0 && end - start < 4 && utf8::is_continuation(text[start])) --start;
  const utf8::Char last = char_at(text, start);
  return start + last.size == end ? last : utf8::Char{utf8::kInvalid, 1};
}

inline std::size_t char_count(Context& context, std::string_view text) {
  return context.spend(text.size() / 8) ? utf8::count_chars(text) : 0;
}

/// Where the character numbered `index` starts, or the end of the text.
inline std::size_t offset_of_char(Context& context, std::string_view text, std::size_t index) {
  std::size_t at = 0;
  while (at < text.size() && (utf8::is_continuation(text[at]) || index-- != 0)) ++at;
  context.spend(at / 8);
  return at;
}

enum Ends : std::uint8_t { kLeft = 1, kRight = 2, kBothEnds = 3 };

/// `text` without the characters at its ends that `strips` accepts.
template <class Strips>
String strip_if(String text, Ends ends, const Strips& strips) {
  while ((ends & kLeft) != 0 && text.size != 0) {
    const utf8::Char first = char_at(text.view(), 0);
    if (!strips(first.code, text.view().substr(0, first.size))) break;
    text = text.from(first.size);
  }
  while ((ends & kRight) != 0 && text.size != 0) {
    const utf8::Char last = char_before(text.view(), text.size);
    if (!strips(last.code, text.view().substr(text.size - last.size))) break;
    text = text.slice(0, text.size - last.size);
  }
  return text;
}

TOKLOAD_NOINLINE inline String strip_spaces(const String& text, Ends ends = kBothEnds) {
  return strip_if(text, ends, [](char32_t code, std::string_view) { return is_space(code); });
}

inline constexpr char32_t kNoChar = utf8::kLastCode + 1;

enum class Case : std::uint8_t { Lower, Upper, Title, Fold };

inline bool append_image(std::string& out, char32_t code, Span<const unicode::PythonCaseRun> runs) {
  const auto* run = std::partition_point(runs.begin(), runs.end(),
                                         [code](const auto& r) { return r.last < code; });
  if (run == runs.end() || code < run->first || (code - run->first) % run->step != 0) return false;
  utf8::append(out, run->image[0] + (code - run->first));
  for (std::size_t at = 1; at < 3 && run->image[at] != 0; ++at) utf8::append(out, run->image[at]);
  return true;
}

/// Gives each character the case that `choose` picks, from it and the one before (or kNoChar).
TOKLOAD_NOINLINE inline String change_case(Context& context, const String& text,
                                           Case (*choose)(char32_t code, char32_t before)) {
  constexpr char32_t kSigma = 0x3A3, kFinalSigma = 0x3C2;
  String changed;
  std::string image;
  char32_t before = kNoChar;
  for (std::size_t at = 0; at < text.size && context.ok();) {
    const auto [code, size] = char_at(text.view(), at);
    const Case wanted = choose(code, before);
    image.clear();
    if (wanted == Case::Fold) {
      if (!append_image(image, code, unicode::kPythonFold))
        append_image(image, code, unicode::kPythonLower);
    } else if (wanted != Case::Lower) {
      if (wanted != Case::Title || !append_image(image, code, unicode::kPythonTitle)) {
        append_image(image, code, unicode::kPythonUpper);
      }
    } else if (code == kSigma && is_in_class(before, kCased) &&
               (at + size == text.size ||
                !is_in_class(char_at(text.view(), at + size).code, kCased))) {
      utf8::append(image, kFinalSigma);
    } else {
      append_image(image, code, unicode::kPythonLower);
    }
    context.append(changed,
                   image.empty() ? text.slice(at, at + size) : String(image, text.origin_at(at)));
    before = code;
    at += size;
  }
  return changed;
}

inline String to_lower(Context& context, const String& text) {
  return change_case(context, text, [](char32_t, char32_t) { return Case::Lower; });
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
