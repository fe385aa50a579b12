// What the review of a GGUF has found, and what it has done about each finding.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/mend/findings.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

struct Review {
  Findings findings;
  std::vector<std::string> changes;
  std::vector<std::string> obstacles;  ///< Problems that cannot be mended, and why.
  Advice advice;                       ///< The option that would remove some of those.
  std::vector<std::string> inputs;
  /// The mended file is `header`, and then the original from `data_start`. Not with obstacles.
  std::string header;
  std::uint64_t data_start = 0;

  /// These three settle the last finding.
  void mended(Findings::Parts change) {
    findings.list.back().remedy = changes.emplace_back(concat(change));
  }
  void unproven(std::string_view remedy) {
    Finding& finding = findings.list.back();
    obstacles.push_back(concat({finding.what, " ", finding.remedy = remedy}));
  }
  void unproven(Advice option) {
    Finding& finding = findings.list.back();
    finding.remedy = as_sentence(option.words);
    finding.needs = option.remedy;
    obstacles.push_back(finding.what);
    advice = option;
  }
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf
