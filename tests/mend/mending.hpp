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

/// A model whose one tensor is the embeddings, with `data` for its bytes.
inline std::string with_embeddings(const Gguf& pairs, std::uint64_t rows, const std::string& data,
                                   std::size_t alignment = 32) {
  std::string file = pairs.bytes(3, 1) + Gguf::string("token_embd.weight") +
                     Gguf::raw<std::uint32_t>(2) + Gguf::raw<std::uint64_t>(8) + Gguf::raw(rows) +
                     Gguf::raw<std::uint32_t>(0) + Gguf::raw<std::uint64_t>(0);
  return file.append((0 - file.size()) % alignment, '\0') + data;
}

}  // namespace testing
