#pragma once

#include "tokload/detail/stages/normalizers/candidates.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/unicode/normalization.hpp"

namespace tokload::TOKLOAD_DETAIL::normalizers {

/// Drops all marks, without decomposing first.
class StripAccents final : public Normalizer {
 public:
  Status apply(Rewriter& text, bool /*continues*/) const override {
    const std::string_view input = text.input().bytes;
    Candidates candidates(input, filter_);
    for (std::size_t at = 0; candidates.next(at);) {
      const utf8::Char next = utf8::decode(&input[at]);
      if ((unicode::flags_of(next.code) & unicode::kMark) != 0) text.remove(at, at + next.size);
    }
    return {};
  }

 private:
  Filter filter_{unicode::lead_bytes(unicode::kMark)};
};

}  // namespace tokload::TOKLOAD_DETAIL::normalizers
