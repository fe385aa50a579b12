#pragma once

#include "tokload/detail/chat/reply/literal_reader.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Follows the strings and brackets of a literal as it is written, to tell where it can end.
/// Each call gives the text from the literal's start, and no less of it than the last.
class LiteralScanner {
 public:
  explicit LiteralScanner(const Dialect& dialect) : dialect_(&dialect) {}

  bool ends_inside_string(std::string_view text) {
    while (at_ < text.size() && advance(text.substr(at_))) {
    }
    return place_ != Place::Outside;
  }

  /// The size of the literal, once its first bracket is closed.
  std::optional<std::size_t> find_end(std::string_view text) {
    while (!is_closed_ && at_ < text.size() && advance(text.substr(at_))) {
    }
    return is_closed_ ? std::optional(at_) : std::nullopt;
  }

 private:
  enum class Place : std::uint8_t { Outside, InString, AfterBackslash, AfterQuote, InRawString };

  static bool is_among(std::string_view chars, char c) { return chars.find(c) != chars.npos; }

  /// False if `rest` is too short to tell whether it starts with one of the dialect's quotes.
  bool advance(std::string_view rest) {
    const char next = rest[0];
    switch (place_) {
      case Place::Outside: return advance_outside(rest);
      case Place::InRawString:
        if (starts_with(rest, raw_close_)) return pass(raw_close_.size(), Place::Outside);
        return !starts_with(raw_close_, rest) && pass(1, place_);
      case Place::AfterBackslash: return pass(1, Place::InString);
      case Place::AfterQuote:
        if (skip_json_space(rest.substr(0, 1)).empty()) return pass(1, place_);
        return pass(0, is_among(Dialect::kAfterString, next) ? Place::Outside : Place::InString);
      case Place::InString: break;
    }
    if (next == quote_) return pass(1, dialect_->is_python ? Place::AfterQuote : Place::Outside);
    return pass(1, next == '\\' ? Place::AfterBackslash : place_);
  }

  bool advance_outside(std::string_view rest) {
    for (const Dialect::Quotes& quotes : dialect_->quotes) {
      raw_close_ = quotes.close;
      if (starts_with(rest, quotes.open)) return pass(quotes.open.size(), Place::InRawString);
      if (starts_with(quotes.open, rest)) return false;
    }
    const char next = quote_ = rest[0];
    if (next == '"' || (next == '\'' && dialect_->is_python)) return pass(1, Place::InString);
    if (is_among("([{", next)) ++depth_;
    if (is_among(")]}", next) && --depth_ <= 0) is_closed_ = true;
    return pass(1, place_);
  }

  bool pass(std::size_t size, Place to) {
    at_ += size;
    place_ = to;
    return true;
  }

  const Dialect* dialect_;
  std::size_t at_ = 0;
  std::ptrdiff_t depth_ = 0;
  std::string_view raw_close_;
  Place place_ = Place::Outside;
  char quote_ = '"';
  bool is_closed_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
