// Helpers for the tests of check, repair and convert.
#pragma once

#include "load/loading.hpp"
#include "tokload/mend.hpp"

namespace testing {

/// The ids of a source's problems and then, after a '?', of its remarks.
inline std::string findings_in(const fs::path& source, const tokload::LoadOptions& options = {}) {
  std::string ids;
  for (const tokload::Finding& finding : tokload::check(source, options).value()) {
    CHECK_FALSE(finding.consequence.empty());
    CHECK_FALSE(contains(finding.what + finding.remedy, " --"));  // Flags are the command's.
    ids += (ids.empty() ? "" : " ") +
           std::string(finding.severity == tokload::Finding::Severity::Remark ? "?" : "") +
           finding.id;
  }
  return ids;
}

inline void check_error(const tokload::Result<tokload::Written>& result, std::string_view words) {
  const std::string message = result ? "(it succeeds)" : result.error().what();
  INFO(message << "\nshould hold: " << words);
  CHECK(contains(message, words));
}

}  // namespace testing
