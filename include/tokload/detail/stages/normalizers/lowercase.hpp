#pragma once

#include "tokload/detail/stages/normalizers/ascii_map.hpp"
#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/unicode/normalization.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Lowercases each character on its own, so there is no final sigma.
class Lowercase final : public Normalizer {
 public:
  explicit Lowercase(Edition edition) : edition_(edition) { ascii_.add_lowercase(); }

  Status apply(Rewriter& text, bool /*continues*/) const override {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    for (std::size_t at = 0; candidates.next(at);) {
      const utf8::Char next = utf8::decode(&input[at]);
      if ((unicode::flags_of(next.code, edition_) & unicode::kHasLowercase) == 0) continue;
      text.remove(at, at + next.size);
      text.write(unicode::lowercase(next.code), at);
    }
    ascii_.apply(text.flush().bytes);
    return {};
  }

 private:
  Edition edition_;
  Filter filter_{unicode::lead_bytes(unicode::kHasLowercase)};
  AsciiMap ascii_;
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
