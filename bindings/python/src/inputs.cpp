#include "inputs.hpp"

#include <string>

#include "arguments.hpp"

namespace tokload::python {

std::string_view InputReader::text(nb::handle object, std::string_view what) {
  constexpr std::size_t kCostOfAText = 16;
  const std::string_view view = view_of_text(object, what);
  (PyBytes_Check(object.ptr()) ? has_bytes_ : has_str_) = true;
  bytes_ += view.size() + kCostOfAText;
  return view;
}

const nb::tuple& InputReader::hold(nb::handle iterable, std::string_view what) {
  return held_.emplace_back(items_of(iterable, what));
}

std::vector<std::string_view> InputReader::texts(nb::handle iterable, std::string_view what) {
  const nb::tuple& items = hold(iterable, what);
  const std::string each = "each of the " + std::string(what);
  std::vector<std::string_view> views;
  views.reserve(items.size());
  for (const nb::handle item : items) views.push_back(text(item, each));
  return views;
}

WordList InputReader::words(nb::handle iterable) {
  return WordList(words_.emplace_back(texts(iterable, "words")));
}

std::vector<Segment> InputReader::segments(nb::handle iterable) {
  constexpr std::string_view kExpected = "str, bytes or a list of Segment";
  if (!PyList_Check(iterable.ptr()) && !PyTuple_Check(iterable.ptr()))
    raise_wrong_type("text", kExpected, iterable);
  std::vector<Segment> segments;
  for (const nb::handle item : hold(iterable, "text")) {
    if (!PyTuple_Check(item.ptr()) || size_of_tuple(item) != 2) {
      raise(PyExc_TypeError,
            "text must be " + std::string(kExpected) + "; encode_batch takes a list of texts");
    }
    Segment& segment = segments.emplace_back();
    segment.text = text(PyTuple_GET_ITEM(item.ptr(), 0), "a segment's text");
    convert(PyTuple_GET_ITEM(item.ptr(), 1), "trusted", segment.trusted);
  }
  return segments;
}

TextPair InputReader::pair(nb::handle first, nb::handle second) {
  const bool is_alone = !second.is_valid() || second.is_none();
  if (pretokenized_)
    return is_alone ? TextPair(words(first)) : TextPair{words(first), words(second)};
  constexpr std::string_view kWhat = "a text, unless pretokenized is set,";
  return is_alone ? TextPair(text(first, kWhat))
                  : TextPair{text(first, kWhat), text(second, kWhat)};
}

std::vector<TextPair> InputReader::pairs(nb::handle iterable) {
  const nb::tuple& inputs = hold(iterable, "inputs");
  std::vector<TextPair> pairs;
  pairs.reserve(inputs.size());
  for (const nb::handle input : inputs) {
    if (!pretokenized_ && is_text(input)) {
      pairs.push_back(pair(input, {}));
      continue;
    }
    const nb::tuple& parts = hold(input, pretokenized_ ? "words" : "an input that is no text");
    const bool is_words = pretokenized_ && (parts.empty() || is_text(parts[0]));
    if (!is_words && parts.size() != 2) {
      raise(PyExc_TypeError,
            "a pair has two parts, not " + std::to_string(parts.size()) +
                (pretokenized_ ? "" : "; for a text that is cut into words, set pretokenized"));
    }
    pairs.push_back(is_words ? pair(parts, {}) : pair(parts[0], parts[1]));
  }
  return pairs;
}

OffsetUnit InputReader::offset_unit() const {
  if (has_str_ && has_bytes_) raise(PyExc_TypeError, "str and bytes cannot be mixed in this call");
  return has_bytes_ ? OffsetUnit::Bytes : OffsetUnit::CodePoints;
}

}  // namespace tokload::python
