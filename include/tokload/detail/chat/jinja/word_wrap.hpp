// The `wordwrap` filter, which breaks lines where Python's textwrap does.
#pragma once

#include <vector>

#include "tokload/detail/chat/jinja/string_methods.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// One line of the input. Positions count characters.
class WordWrapper {
 public:
  struct Options {
    std::size_t width;
    bool breaks_words, breaks_at_hyphens;
  };

  WordWrapper(Context& context, const String& text, Options options)
      : context_(context), text_(text), options_(options) {
    context.affords(std::uint64_t{text.size} * 8);
    std::uint32_t at = 0;
    while (at < text.size && context.spend(4)) {
      const auto [code, size] = char_at(text.view(), at);
      codes_.push_back(code);
      offsets_.push_back(at);
      at += to_u32(size);
    }
    offsets_.push_back(at);
  }

  void append_to(String& out, const String& separator) {
    bool is_first = true;
    for (chunk_end_ = end_of_chunk(0); at_ < codes_.size() && context_.spend();) {
      if (!is_first && is_blank(at_, chunk_end_)) take_chunk();
      const std::size_t begin = at_, end = take_line();
      if (begin == end) continue;
      if (!std::exchange(is_first, false)) context_.append(out, separator);
      context_.append(out, text_.slice(offsets_[begin], offsets_[end]));
    }
  }

 private:
  /// 0 outside the text, also before its start.
  [[nodiscard]] char32_t code(std::size_t at) const { return at < codes_.size() ? codes_[at] : 0; }
  [[nodiscard]] bool is_among(std::size_t at, std::string_view set) const {
    return code(at) < 0x80 && set.find(static_cast<char>(code(at))) != kNowhere;
  }
  [[nodiscard]] bool is_gap(std::size_t at) const { return is_among(at, " \t"); }
  [[nodiscard]] bool is_word(std::size_t at) const {
    return code(at) == '_' || is_in_class(code(at), kAlphanumeric);
  }
  [[nodiscard]] bool is_letter(std::size_t at) const {
    return is_word(at) && !is_in_class(code(at), kDecimal);
  }
  bool is_blank(std::size_t begin, std::size_t end) {
    while (begin < end && is_space(code(begin)) && context_.spend()) ++begin;
    return begin == end;
  }

  /// The end of a dash of several hyphens that starts at `at` between two words, or else `at`.
  [[nodiscard]] std::size_t end_of_dash(std::size_t at) const {
    if (code(at) != '-' || !(is_word(at - 1) || is_among(at - 1, "!\"'&.,?"))) return at;
    std::size_t end = at;
    while (code(end) == '-') ++end;
    return end - at >= 2 && is_word(end) ? end : at;
  }

  /// Whether `at` is a hyphen with at least two letters on each side.
  [[nodiscard]] bool joins_words(std::size_t at) const {
    return code(at) == '-' && is_letter(at - 1) && is_letter(at - (code(at - 2) == '-' ? 3 : 2)) &&
           is_letter(at + 1) && is_letter(at + (code(at + 2) == '-' ? 3 : 2));
  }

  /// A chunk is a gap, a dash, or a word up to a hyphen at which it may be broken.
  [[nodiscard]] std::size_t end_of_chunk(std::size_t begin) const {
    if (begin == codes_.size()) return begin;
    const bool splits = options_.breaks_at_hyphens;
    if (splits && end_of_dash(begin) != begin) return end_of_dash(begin);
    std::size_t end = begin + 1;
    for (; end < codes_.size() && is_gap(end) == is_gap(begin); ++end) {
      if (splits && joins_words(end)) return end + 1;
      if (splits && end_of_dash(end) != end) break;
    }
    return end;
  }

  void take_chunk() { chunk_end_ = end_of_chunk(at_ = chunk_end_); }

  /// Gives the line's end, which is before its last chunk if that is blank.
  std::size_t take_line() {
    const std::size_t begin = at_, limit = begin + options_.width;
    std::size_t last = at_;
    while (at_ < codes_.size() && chunk_end_ <= limit) {
      last = at_;
      take_chunk();
    }
    if (chunk_end_ - at_ > options_.width && (options_.breaks_words || at_ == begin)) {
      last = at_;
      options_.breaks_words ? void(at_ = break_before(limit)) : take_chunk();
    }
    return is_blank(last, at_) ? last : at_;
  }

  /// Where to break a chunk that no line can hold.
  [[nodiscard]] std::size_t break_before(std::size_t limit) const {
    if (!options_.breaks_at_hyphens) return limit;
    std::size_t letter = at_, end = limit;
    while (letter < limit && code(letter) == '-') ++letter;
    while (end > letter && code(end - 1) != '-') --end;
    return end > letter ? end : limit;
  }

  Context& context_;
  String text_;
  Options options_;
  std::vector<char32_t> codes_;
  std::vector<std::uint32_t> offsets_;
  std::size_t at_ = 0, chunk_end_ = 0;
};

/// The arguments are width, break_long_words, wrapstring and break_on_hyphens.
inline Value word_wrap(const Call& call) {
  if (!call.self.is(Kind::String)) return call.reject(call.self);
  const std::int64_t width = std::min<std::int64_t>(call.integer(0, 79), call.self.size() + 1);
  if (width <= 0) return call.context.fail({"wordwrap: the width has to be positive"});
  const WordWrapper::Options options{static_cast<std::size_t>(width),
                                     !call[1].is_given() || is_true(call[1]),
                                     !call[3].is_given() || is_true(call[3])};
  const String separator = call[2].is_set() ? call.string(2) : "\n";
  String text;
  const List lines = str::lines_of(call.context, call.self.string(), false);
  for (const Value& line : lines) {
    if (&line != lines.begin()) call.context.append(text, separator);
    WordWrapper(call.context, line.string(), options).append_to(text, separator);
  }
  return text;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
