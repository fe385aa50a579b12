// The texts that callers pass to a Tokenizer.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "tokload/api/span.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// A part of a text. Unless it is trusted, it cannot become a special token or any other markup,
/// such as an added token that has a role, names a speaker or occurs in the chat template.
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

TOKLOAD_END_NAMESPACE
