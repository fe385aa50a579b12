#pragma once

#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Drops white space at the ends of the text.
class Strip final : public Normalizer {
 public:
  explicit Strip(spec::Strip sides) : sides_(sides) {}

  Status apply(Rewriter& text, bool continues) const override {
    const std::string_view input = text.input().bytes;
    std::size_t begin = 0, end = input.size();
    while (sides_.left && !continues && begin < end) {
      const utf8::Char first = utf8::decode(&input[begin]);
      if (!unicode::is_white_space(first.code)) break;
      begin += first.size;
    }
    while (sides_.right && begin < end) {
      const utf8::Char last = utf8::decode_before(input, end);
      if (!unicode::is_white_space(last.code)) break;
      end -= last.size;
    }
    if (begin != 0) text.remove(0, begin);
    if (end != input.size()) text.remove(end, input.size());
    return {};
  }

 private:
  spec::Strip sides_;
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
