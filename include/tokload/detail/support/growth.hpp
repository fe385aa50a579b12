// Stages can multiply a text's length, and a chain of them would do so without end.
#pragma once

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The most bytes that stages of one kind may make of `bytes`.
constexpr std::size_t most_grown(std::size_t bytes) {
  using namespace limits;
  const bool is_large = bytes >= kTextBytes / kGrowth - kGrowthAllowance;
  return is_large ? kTextBytes : (bytes + kGrowthAllowance) * kGrowth;
}

TOKLOAD_COLD TOKLOAD_NOINLINE inline Error text_grew_too_much(const char* how) {
  return fail(ErrorCode::LimitExceeded,
              {"the ", how, " text is longer than ", limits::kGrowth, " times its source, or than ",
               limits::kTextBytes, " bytes"});
}

}  // namespace tokload::TOKLOAD_DETAIL
