// Python's texts as the library's inputs.
#pragma once

#include <cstddef>
#include <deque>
#include <string_view>
#include <vector>

#include "tokload/api/input.hpp"
#include "tokload/api/offset_unit.hpp"
#include "values.hpp"

namespace tokload::python {

/// Makes views of str and bytes, and keeps what they point to alive, whatever other threads do to
/// the caller's lists. The objects that it is handed must outlive it.
class InputReader {
 public:
  /// With `pretokenized`, a pair's texts are lists of words.
  explicit InputReader(bool pretokenized = false) : pretokenized_(pretokenized) {}

  std::vector<std::string_view> texts(nb::handle iterable, std::string_view what = "texts");
  std::vector<Segment> segments(nb::handle iterable);
  /// `second` may be null or None.
  TextPair pair(nb::handle first, nb::handle second);
  /// Each is one text, or a tuple or a list of two.
  std::vector<TextPair> pairs(nb::handle iterable);

  /// How much work all that was read will be, in bytes of text.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// That in which Python indexes what was read.
  [[nodiscard]] OffsetUnit offset_unit() const;

 private:
  std::string_view text(nb::handle object, std::string_view what);
  WordList words(nb::handle iterable);
  const nb::tuple& hold(nb::handle iterable, std::string_view what);

  bool pretokenized_;
  bool has_str_ = false, has_bytes_ = false;
  std::size_t bytes_ = 0;
  std::deque<nb::tuple> held_;
  std::deque<std::vector<std::string_view>> words_;
};

}  // namespace tokload::python
