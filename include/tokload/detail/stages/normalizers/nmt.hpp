#pragma once

#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Turns line ends and invisible characters into spaces, and drops other controls.
class Nmt final : public Normalizer {
 public:
  Nmt() { filter_.bytes.add(0x01, 0x1F); }

  Status apply(Rewriter& text, bool /*continues*/) const override {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    for (std::size_t at = 0; candidates.next(at);) {
      const utf8::Char next = utf8::decode(&input[at]);
      if (becomes_space(next.code)) {
        text.remove(at, at + next.size);
        text.write(" ", at);
      } else if (next.code < 0x80 || next.code == 0x8F || next.code == 0x9F) {
        text.remove(at, at + next.size);
      }
    }
    return {};
  }

 private:
  static constexpr bool becomes_space(char32_t code) {
    return code == '\t' || code == '\n' || code == '\f' || code == '\r' || code == 0x1680 ||
           (code >= 0x200B && code <= 0x200F) || code == 0x2028 || code == 0x2029 ||
           code == 0x2581 || code == 0xFEFF || code == 0xFFFD;
  }

  Filter filter_{ByteSet("\x7F\xC2\xE1\xE2\xEF")};
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
