// The texts that callers pass to a Tokenizer.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "tokload/api/span.hpp"
#include "tokload/api/text_list.hpp"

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

/// A text that is already cut into words. Each is encoded as a text of its own, its tokens have its
/// index as their word id, and their offsets count from its start. A view.
class WordList : public TextList {
 public:
  WordList() : TextList(nullptr, 0, nullptr) {}
  explicit WordList(TextList words) : TextList(words) {}
  explicit WordList(std::initializer_list<std::string_view> words) : TextList(words) {}
};

/// One text, or two that a model reads together. A view.
struct TextPair {
  template <class String,
            std::enable_if_t<std::is_convertible_v<const String&, std::string_view>, int> = 0>
  TextPair(const String& only) : first(only) {}
  TextPair(std::string_view first_text, std::string_view second_text)
      : first(first_text), second(second_text) {}
  TextPair(WordList only) : first_words(only) {}
  TextPair(WordList first_text, WordList second_text)
      : second(""), first_words(first_text), second_words(second_text) {}

  std::string_view first;
  std::optional<std::string_view> second;
  WordList first_words, second_words;  ///< Where there are any, they take the place of that text.
};

/// A view of a batch: an array of texts, of TextPair, or of arrays of words. As a function
/// argument, also a braced list.
class InputList {
  template <class T>
  using IfInput = std::enable_if_t<
      std::is_convertible_v<const T&, TextPair> || std::is_convertible_v<const T&, TextList>, int>;

 public:
  using Read = TextPair (*)(const void* inputs, std::size_t at);

  InputList(const void* inputs, std::size_t size, Read read)
      : inputs_(inputs), size_(size), read_(read) {}
  template <class T, IfInput<T> = 0>
  InputList(const T* inputs, std::size_t size) : InputList(inputs, size, &read_as<T>) {}
  template <class Array,
            class T = std::remove_pointer_t<decltype(std::data(std::declval<const Array&>()))>,
            IfInput<T> = 0>
  InputList(const Array& inputs) : InputList(std::data(inputs), std::size(inputs)) {}
  InputList(std::initializer_list<TextPair> inputs) : InputList(inputs.begin(), inputs.size()) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  TextPair operator[](std::size_t at) const { return read_(inputs_, at); }

 private:
  template <class T>
  static TextPair read_as(const void* inputs, std::size_t at) {
    const T& input = static_cast<const T*>(inputs)[at];
    if constexpr (std::is_convertible_v<const T&, TextPair>) {
      return input;
    } else {
      return WordList(TextList(input));
    }
  }

  const void* inputs_;
  std::size_t size_;
  Read read_;
};

TOKLOAD_END_NAMESPACE
