// Writes a Unigram score so that it is read back to the last bit.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "tokload/detail/load/tokenizer_json/vocabulary.hpp"
#include "tokload/detail/support/json_builder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The shortest digits that `tokenizers`, which rounds twice, reads as exactly `score`; or, if
/// there are none, as a neighbour of it.
inline JsonText json_score(double score) {
  if (score == 0) return JsonText::raw("0.0");
  constexpr double kMostDigits = 1.8e19;  // Of those that fit 64 bits.
  const double size = std::abs(score);
  const auto first = static_cast<int>(-std::floor(std::log10(size)));
  JsonNumber best;
  for (int places = std::abs(first) < 15 ? std::max(first, 0) : first;
       score_as_tokenizers_reads(best) != size; ++places) {
    const double scaled = size * std::pow(10.0, places / 2) * std::pow(10.0, places - places / 2);
    if (scaled >= kMostDigits) break;
    const double step = std::max(1.0, std::nextafter(scaled, kMostDigits) - scaled);
    for (const double steps : {2, -2, 1, -1, 0}) {
      JsonNumber number;
      number.significand =
          static_cast<std::uint64_t>(std::max(0.0, std::round(scaled) + steps * step));
      number.exponent = -places;
      if (score_as_tokenizers_reads(best) != size) best = number;
    }
  }
  std::string text = std::to_string(best.significand);
  const std::int64_t whole_digits = static_cast<std::int64_t>(text.size()) + best.exponent;
  if (best.exponent < 0 && whole_digits > 0) {
    text.insert(static_cast<std::size_t>(whole_digits), ".");
  } else {
    text += best.exponent == 0 && size < 1e14 ? ".0" : concat({"e", best.exponent});
  }
  return JsonText::raw(score < 0 ? "-" + text : text);
}

}  // namespace tokload::TOKLOAD_DETAIL
