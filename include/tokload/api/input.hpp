// What callers pass to a Tokenizer, and what they get back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tokload/api/decode_options.hpp"
#include "tokload/api/encode_options.hpp"
#include "tokload/api/encoding.hpp"
#include "tokload/api/span.hpp"

namespace tokload {

/// A part of a text. Unless it is trusted, it cannot become a special token, or an added token
/// that the chat template or the roles use as markup.
struct Segment {
  std::string_view text;
  bool trusted = false;
};

/// What to encode: a text, which is trusted, or segments, which are read as one text. A view.
class Input {
 public:
  template <class String,
            std::enable_if_t<std::is_convertible_v<const String&, std::string_view>, int> = 0>
  Input(const String& text) : text_(text) {}
  template <class Segments,
            std::enable_if_t<std::is_convertible_v<const Segments&, Span<const Segment>>, int> = 0>
  Input(const Segments& segments) : segments_(segments) {}
  Input(std::initializer_list<Segment> segments) : segments_(segments) {}

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Span<const Segment> segments() const { return segments_; }

 private:
  std::string_view text_;
  Span<const Segment> segments_;
};

/// One text, or two that a model reads together. A view.
struct TextPair {
  template <class String,
            std::enable_if_t<std::is_convertible_v<const String&, std::string_view>, int> = 0>
  TextPair(const String& only) : first(only) {}
  TextPair(std::string_view first_text, std::string_view second_text)
      : first(first_text), second(second_text) {}

  std::string_view first;
  std::optional<std::string_view> second;
};

struct StreamOptions {
  bool skip_special = false;
  /// Text that may be the start of one of these is held back, and the stream ends at a match.
  std::vector<std::string> stop_strings;
};

}  // namespace tokload
