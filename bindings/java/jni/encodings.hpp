// DJL's `encode`: its settings as FullOptions, and its results as one array of numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tokload/tokload.hpp"

namespace tokload::jni {

/// How to truncate and pad. Settings.java gives these fields as an int[], in this order.
struct Settings {
  enum : std::int32_t { kDoNotTruncate = 3 };  // The others are those of Truncation::Strategy.
  enum : std::int32_t { kLongest, kMaxLength, kDoNotPad };

  std::int32_t truncation, padding;
  std::int32_t max_length;  ///< -1 for none.
  std::int32_t stride, pad_to_multiple_of;
};

inline FullOptions full_options(const Settings& settings, const Info& info) {
  FullOptions options;
  options.offset_unit = OffsetUnit::Utf16;
  const auto max_length = static_cast<std::size_t>(settings.max_length);
  if (settings.truncation != Settings::kDoNotTruncate && settings.max_length >= 0) {
    options.truncation = {max_length, static_cast<std::size_t>(settings.stride),
                          static_cast<Truncation::Strategy>(settings.truncation),
                          info.truncation_side};
  }
  if (settings.padding != Settings::kDoNotPad) {
    Padding& padding = options.padding.emplace(info.padding.value_or(Padding{}));
    padding.length = settings.padding == Settings::kMaxLength ? max_length : 0;
    padding.multiple_of = static_cast<std::size_t>(settings.pad_to_multiple_of);
    padding.side = info.padding_side;
    // DJL pads every batch, also for a model that has no pad token.
    if (padding.id == kNoToken && info.roles.pad == kNoToken)
      padding.id = std::max(info.roles.eos, 0);
  }
  return options;
}

/// Encodings end to end, as the constructor in Encoding.java reads them. Each has its length,
/// whether it was cut, its arrays, the number of its overflowing windows, and those in the same
/// form.
class PackedEncodings {
 public:
  void add(const Encoding& encoding) {
    add_number(encoding.ids.size());
    add_number(encoding.truncated ? 1 : 0);
    add_array(encoding.ids);
    add_array(encoding.type_ids);
    add_array(encoding.word_ids);
    add_array(encoding.sequence_ids);
    add_array(encoding.attention_mask);
    add_array(encoding.special_tokens_mask);
    for (const Offset offset : encoding.offsets) {
      add_number(offset.begin);
      add_number(offset.end);
    }
    add_number(encoding.overflowing.size());
    for (const Encoding& window : encoding.overflowing) add(window);
  }

  [[nodiscard]] const std::vector<std::int32_t>& numbers() const { return numbers_; }

 private:
  void add_number(std::size_t number) { numbers_.push_back(static_cast<std::int32_t>(number)); }
  template <class Number>
  void add_array(const std::vector<Number>& array) {
    numbers_.insert(numbers_.end(), array.begin(), array.end());
  }

  std::vector<std::int32_t> numbers_;
};

}  // namespace tokload::jni
